package report

import (
	"bufio"
	"encoding/json"
	"math"
	"strings"

	"github.com/dcgen/dcgen/runtime/gate"
)

// The keys are those of ContractOps' reports, which scripts read.
type jsonReport struct {
	Passed      bool           `json:"passed"`
	Total       int            `json:"total"`
	PassedCount int            `json:"passed_count"`
	FailedCount int            `json:"failed_count"`
	NotRunCount int            `json:"not_run_count,omitempty"`
	Score       float64        `json:"score"`
	PassRate    float64        `json:"pass_rate"`
	FlakyCount  int            `json:"flaky_count"`
	Scenarios   []jsonScenario `json:"scenarios"`
}

type jsonScenario struct {
	ID         string      `json:"scenario_id"`
	Passed     bool        `json:"passed"`
	Score      int         `json:"score"`
	PassRate   float64     `json:"contract_pass_rate"`
	Similarity *float64    `json:"similarity"`
	LatencyMS  int64       `json:"latency_ms"`
	Executor   string      `json:"executor"`
	Reasons    []string    `json:"reasons"`
	Checks     []jsonCheck `json:"checks"`
	// The rest is for a scenario that failed.
	Output        string `json:"candidate_output,omitempty"`
	DiffPreview   string `json:"diff_preview,omitempty"`
	DiffTruncated bool   `json:"diff_truncated,omitempty"`
}

type jsonCheck struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

const previewLines = 14

func writeJSON(w *bufio.Writer, r *gate.Report) error {
	total, passed := len(r.Results)+r.NotRun, len(r.Results)-r.Failed()
	out := jsonReport{
		Passed: r.Passed(), Total: total, PassedCount: passed, FailedCount: r.Failed(), NotRunCount: r.NotRun,
		Score: r.Score(), PassRate: float64(passed) / float64(max(total, 1)),
		Scenarios: make([]jsonScenario, len(r.Results)),
	}
	for i, result := range r.Results {
		out.Scenarios[i] = jsonScenarioOf(result)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(out)
}

func jsonScenarioOf(r *gate.Result) jsonScenario {
	s := jsonScenario{
		ID: r.ScenarioID, Passed: r.Passed, Score: r.Score, PassRate: math.RoundToEven(r.PassRate*1e4) / 1e4,
		Similarity: r.Similarity, LatencyMS: r.Latency.Milliseconds(), Executor: r.Executor,
		Reasons: append([]string{}, r.Reasons...), Checks: make([]jsonCheck, len(r.Checks)),
	}
	for i, check := range r.Checks {
		s.Checks[i] = jsonCheck(check)
	}
	if !r.Passed {
		lines := strings.SplitN(r.Diff, "\n", previewLines+1)
		s.Output, s.DiffTruncated = r.Output, len(lines) > previewLines
		s.DiffPreview = strings.Join(lines[:min(len(lines), previewLines)], "\n")
	}
	return s
}
