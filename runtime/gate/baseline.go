package gate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// Baseline is a known good run of a scenario.
type Baseline struct {
	ScenarioID string
	Executor   string
	SavedAt    time.Time
	// Input, Principal and ContractDigest are empty in a baseline that ContractOps saved.
	Input          string
	Principal      string
	ContractDigest string
	Output         string
	Latency        time.Duration
	ToolCalls      []string
	// ResultDigest and ResultRows stand for the last query result, if there was one.
	ResultDigest string
	ResultRows   int
}

// Store keeps baselines. Its methods are safe for concurrent use.
type Store interface {
	// Load returns ErrNoBaseline only when it is sure that there is none.
	Load(ctx context.Context, scenarioID string) (*Baseline, error)
	// Save replaces the scenario's baseline, wholly or not at all.
	Save(ctx context.Context, b *Baseline) error
}

// ErrNoBaseline says that a scenario has no baseline.
var ErrNoBaseline = errors.New("no baseline")

// baselineFormat is the newest format_version. ContractOps' files have none.
const baselineFormat = 1

type baselineFile struct {
	FormatVersion  int       `json:"format_version"`
	SavedAt        time.Time `json:"saved_at"`
	Input          string    `json:"input"`
	Principal      string    `json:"principal,omitempty"`
	ContractDigest string    `json:"contract_digest,omitempty"`
	ResultDigest   string    `json:"result_digest,omitempty"`
	ResultRows     int       `json:"result_rows,omitempty"`
	Run            savedRun  `json:"run_result"`
}

type savedRun struct {
	ScenarioID string   `json:"scenario_id"`
	Executor   string   `json:"executor"`
	Output     *string  `json:"output"`
	LatencyMS  int64    `json:"latency_ms"`
	ToolCalls  []string `json:"tool_calls"`
	Extra      struct{} `json:"extra"`
}

func encodeBaseline(b *Baseline) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(baselineFile{
		FormatVersion: baselineFormat, SavedAt: b.SavedAt.Truncate(time.Second),
		Input: b.Input, Principal: b.Principal, ContractDigest: b.ContractDigest, ResultDigest: b.ResultDigest, ResultRows: b.ResultRows,
		Run: savedRun{
			ScenarioID: b.ScenarioID, Executor: b.Executor, Output: &b.Output,
			LatencyMS: b.Latency.Milliseconds(), ToolCalls: append([]string{}, b.ToolCalls...),
		},
	})
	return data.Bytes(), err
}

func decodeBaseline(data []byte, scenarioID string) (*Baseline, error) {
	var f baselineFile
	err := json.Unmarshal(data, &f)
	switch {
	case f.FormatVersion > baselineFormat:
		return nil, fmt.Errorf("its format_version is %d, which needs a newer dcgen", f.FormatVersion)
	case err != nil:
		return nil, err
	case f.Run.Output == nil:
		return nil, errors.New("it has no run_result.output")
	case scenarioID != "" && f.Run.ScenarioID != "" && !sameText(f.Run.ScenarioID, scenarioID):
		return nil, fmt.Errorf("it belongs to the scenario %q", f.Run.ScenarioID)
	}
	return &Baseline{
		ScenarioID: cmp.Or(scenarioID, f.Run.ScenarioID), Executor: f.Run.Executor, SavedAt: f.SavedAt,
		Input: f.Input, Principal: f.Principal, ContractDigest: f.ContractDigest, ResultDigest: f.ResultDigest, ResultRows: f.ResultRows,
		Output: *f.Run.Output, Latency: time.Duration(f.Run.LatencyMS) * time.Millisecond, ToolCalls: f.Run.ToolCalls,
	}, nil
}
