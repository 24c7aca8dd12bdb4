package gate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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

// Dir is a Store that keeps one JSON file for each scenario in a folder.
type Dir string

var slashes = strings.NewReplacer("/", "_", `\`, "_")

func baselineName(scenarioID string) string { return slashes.Replace(scenarioID) + ".json" }

// Load implements Store.
func (d Dir) Load(_ context.Context, scenarioID string) (*Baseline, error) {
	path := filepath.Join(string(d), baselineName(scenarioID))
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoBaseline
	}
	if err != nil {
		return nil, fmt.Errorf("reading a baseline: %w", err)
	}
	b, err := decodeBaseline(data, scenarioID)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s cannot be used: %w; restore it or save a new one", path, err)
	}
	return b, nil
}

// Save implements Store.
func (d Dir) Save(_ context.Context, b *Baseline) error {
	data, err := encodeBaseline(b)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(d), 0o755); err != nil {
		return err
	}
	path := filepath.Join(string(d), baselineName(b.ScenarioID))
	_, missing := os.Stat(path)
	if err := atomic.WriteFile(path, bytes.NewReader(data)); err != nil || missing == nil {
		return err
	}
	return os.Chmod(path, 0o644) // a new file starts as a private temporary one
}

// baselineFormat is the newest format_version. ContractOps' files have none.
const baselineFormat = 1

type baselineFile struct {
	FormatVersion  int       `json:"format_version"`
	SavedAt        time.Time `json:"saved_at"`
	Input          string    `json:"input"`
	Principal      string    `json:"principal,omitempty"`
	ContractDigest string    `json:"contract_digest,omitempty"`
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
		Input: b.Input, Principal: b.Principal, ContractDigest: b.ContractDigest,
		Run: savedRun{
			ScenarioID: b.ScenarioID, Executor: b.Executor, Output: &b.Output,
			LatencyMS: b.Latency.Milliseconds(), ToolCalls: append([]string{}, b.ToolCalls...),
		},
	})
	return data.Bytes(), err
}

func decodeBaseline(data []byte, scenarioID string) (*Baseline, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	var f baselineFile
	err = json.Unmarshal(data, &f)
	switch {
	case f.FormatVersion > baselineFormat:
		return nil, fmt.Errorf("its format_version is %d, which needs a newer dcgen", f.FormatVersion)
	case err != nil:
		return nil, err
	case f.Run.Output == nil:
		return nil, errors.New("it has no run_result.output")
	case f.Run.ScenarioID != "" && !sameText(f.Run.ScenarioID, scenarioID):
		return nil, fmt.Errorf("it belongs to the scenario %q", f.Run.ScenarioID)
	}
	return &Baseline{
		ScenarioID: scenarioID, Executor: f.Run.Executor, SavedAt: f.SavedAt,
		Input: f.Input, Principal: f.Principal, ContractDigest: f.ContractDigest,
		Output: *f.Run.Output, Latency: time.Duration(f.Run.LatencyMS) * time.Millisecond, ToolCalls: f.Run.ToolCalls,
	}, nil
}
