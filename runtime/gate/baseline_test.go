package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/baseline"
)

func storeWith(t *testing.T, s gate.Scenario, answer string) *baseline.Store {
	t.Helper()
	store := baseline.Dir(filepath.Join(t.TempDir(), "baselines"))
	require.NoError(t, store.Save(t.Context(), run(t, gate.Config{Agent: saying(answer)}, s).Baseline()))
	return store
}

func TestDriftAndScore(t *testing.T) {
	s := lenient("../billing/refund")
	store := storeWith(t, s, "Hello.\nYour refund is on its way.")
	assert.Equal(t, ".._billing_refund.json", filepath.Base(store.Location(s.ID)))

	near := run(t, gate.Config{Agent: saying("Hello.\nYour refund is on the way."), Baselines: store}, s)
	assert.True(t, near.Passed)
	assert.Equal(t, new(0.888889), near.Similarity)
	assert.Equal(t, 97, near.Score)

	far := run(t, gate.Config{Agent: saying("Hello.\nThat is a secret."), Baselines: store}, s)
	assert.Equal(t, list{
		"1 of 1 checks failed.",
		"The answer has drifted from its baseline: similarity is 0.5, below the minimum of 0.85.",
		"The score is 15, below the minimum of 80.",
	}, far.Reasons)
	assert.Equal(t, "--- baseline\n+++ candidate\n@@ -1,2 +1,2 @@\n Hello.\n-Your refund is on its way.\n+That is a secret.", far.Diff())
}

func TestAChangedScenarioIsNotDrift(t *testing.T) {
	store := storeWith(t, lenient("s"), "Hi.")
	otherInput, otherCaller := lenient("s"), lenient("s")
	otherInput.Input, otherCaller.Principal = "Goodbye", "bob"
	for want, s := range map[string]gate.Scenario{"input has changed": otherInput, "principal has changed": otherCaller} {
		result := run(t, gate.Config{Agent: saying("Bye."), Baselines: store}, s)
		assert.False(t, result.Passed)
		assert.Nil(t, result.Similarity)
		require.Len(t, result.Reasons, 1)
		assert.Contains(t, result.Reasons[0], want)
	}
}

func TestRequiredBaseline(t *testing.T) {
	config := gate.Config{Agent: saying("Hi."), Baselines: baseline.Dir(t.TempDir())}
	assert.True(t, run(t, config, lenient("s")).Passed)

	config.Thresholds = &gate.Thresholds{RequireBaseline: true}
	result := run(t, config, lenient("s"))
	assert.False(t, result.Passed)
	assert.Zero(t, result.Score)
	assert.Len(t, result.Checks, 1)
}

func TestBaselineFiles(t *testing.T) {
	const contractOps = `{"saved_at": "2026-01-02T03:04:05.678901+00:00", "run_result": {"scenario_id": "s", "executor": "http",
		"output": "caf\u00e9", "latency_ms": 21, "tool_calls": ["find"], "extra": {"tokens": 41}}}`
	for content, want := range map[string]string{
		contractOps:             "",
		"\ufeff" + contractOps:  "",
		contractOps[:50]:        "unexpected end",
		"":                      "not a JSON object",
		`{}`:                    "no run_result.output",
		`{"format_version": 2}`: "needs a newer dcgen",
		`{"run_result": {"scenario_id": "t", "output": ""}}`: `belongs to the scenario "t"`,
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "s.json"), []byte(content), 0o600))
		config := gate.Config{Agent: saying("Café"), Baselines: baseline.Dir(dir)}
		if want == "" {
			assert.Equal(t, new(1.0), run(t, config, lenient("s")).Similarity)
			continue
		}
		_, err := gate.New(t.Context(), config, []gate.Scenario{lenient("s")})
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "s.json")
	}
}

func TestResultsMaskPersonalData(t *testing.T) {
	s := gate.Scenario{ID: "s", Expected: expected{
		Policies: []gate.Policy{{Name: "pii_leak"}, {Patterns: list{`\S+@\S+`}}}, GroundedNumbers: true,
	}}
	const answer = "Card 4111 1111 1111 1111 of ann@example.com"
	result := run(t, gate.Config{Agent: saying(answer), Baselines: storeWith(t, s, "Ask bob@example.com")}, s)
	assert.Equal(t, "Card [card number] of [email address]", result.Output)
	assert.NotRegexp(t, "1111|example.com", fmt.Sprint(result.Diff(), result.Checks, result.Reasons))
	assert.Equal(t, answer, result.Baseline().Output)
}
