package notify

import (
	"encoding/json"

	"github.com/dcgen/dcgen/runtime/gate"
)

// These have the keys of ContractOps' payloads, which receivers read.
type webhookVerdict struct {
	Event       string           `json:"event"`
	Passed      bool             `json:"passed"`
	Total       int              `json:"total"`
	PassedCount int              `json:"passed_count"`
	FailedCount int              `json:"failed_count"`
	Score       float64          `json:"score"`
	Context     string           `json:"context"`
	Failures    []webhookFailure `json:"failed_scenarios"`
}

type webhookFailure struct {
	ID      string   `json:"id"`
	Score   int      `json:"score"`
	Reasons []string `json:"reasons"`
}

type webhookEvent struct {
	Event      string          `json:"event"`
	ScenarioID string          `json:"scenario_id"`
	Actor      string          `json:"actor"`
	Message    string          `json:"message"`
	Details    json.RawMessage `json:"details"`
}

func newWebhookVerdict(report *gate.Report, about string) webhookVerdict {
	failures := []webhookFailure{}
	for _, result := range report.Results {
		if !result.Passed {
			failures = append(failures, webhookFailure{result.ScenarioID, result.Score, append([]string{}, result.Reasons...)})
		}
	}
	return webhookVerdict{
		Event: "gate_result", Passed: report.Passed(), Total: len(report.Results) + report.NotRun, PassedCount: len(report.Results) - len(failures),
		FailedCount: len(failures), Score: report.Score(), Context: about, Failures: failures,
	}
}

func newWebhookEvent(event Event) webhookEvent {
	if len(event.Details) == 0 {
		event.Details = json.RawMessage("{}")
	}
	return webhookEvent{event.Type, event.ScenarioID, event.Actor, event.Message, event.Details}
}
