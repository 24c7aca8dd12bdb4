package dashboard

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/govern/audit"
)

func run(id, details string) audit.Event {
	return audit.Event{Type: audit.GateDecision, ScenarioID: id, Details: []byte(details)}
}

func query(details string) audit.Event {
	return audit.Event{Type: audit.QueryDecision, Details: []byte(details)}
}

func logOf(t *testing.T, events ...audit.Event) *audit.Log {
	for i := range events {
		events[i].Time = time.Date(2026, 1, 2, 3, 4, i, 0, time.UTC)
	}
	log := &audit.Log{Dir: t.TempDir()}
	require.NoError(t, log.Append(t.Context(), events...))
	return log
}

func build(t *testing.T, log *audit.Log, window int) (*Dashboard, string) {
	d, err := Build(t.Context(), log, window)
	require.NoError(t, err)
	var page strings.Builder
	require.NoError(t, d.WriteHTML(&page))
	assert.NotRegexp(t, `NaN|Inf\b|ZgotmplZ|<script|https?:`, page.String())
	return d, page.String()
}

func TestFigures(t *testing.T) {
	d, page := build(t, logOf(t,
		run("b", `{"passed": true, "score": 100}`),
		run("b", `{"passed": false, "score": 40, "reasons": ["low SIMILARITY", "similarity"], "blocked_by": ["pii", "pii"]}`),
		run("a", `{"passed": true, "score": 90.0}`),
		run("a", `{"score": "high"}`),
		audit.Event{Type: audit.BaselineSave, ScenarioID: "c"},
		query(`{}`), query(`{"blocked_by": ["star", "budget"]}`), query(`{"blocked_by": ["star"]}`)), 2)
	assert.Equal(t, Summary{Runs: 3, PassRate: 0.6667, MeanScore: 76.67, Failures: 1}, d.Summary)
	assert.Equal(t, []Risk{{"b", 2, 1, 0.5, 70, 900, 40.5}, {"a", 1, 0, 0, 90, 0, 3}}, d.Risks)
	assert.Equal(t, []Hotspot{{"b", 0.5, 2}}, d.Hotspots)
	assert.Equal(t, []Window{
		{"2026-01-02T03:04:00+00:00", "2026-01-02T03:04:01+00:00", 2, 0.5, 70},
		{"2026-01-02T03:04:02+00:00", "2026-01-02T03:04:02+00:00", 1, 1, 90},
	}, d.Trend)
	assert.Equal(t, Coverage{2, 3, []string{"a", "b"}, []string{"b"}}, d.Coverage)
	assert.Equal(t, Blocking{3, 2, []Rule{{"star", 2}, {"budget", 1}}, []Rule{{"pii", 2}}}, d.Blocking)
	assert.Equal(t, 1, d.Skipped)
	assert.Contains(t, page, "1 of 2 scenarios failed when last run")
	assert.Contains(t, page, "The audit chain verifies")
}

func TestEmpty(t *testing.T) {
	log := &audit.Log{Dir: filepath.Join(t.TempDir(), "none")}
	d, page := build(t, log, 0)
	data, err := json.Marshal(d)
	require.NoError(t, err)
	assert.NotContains(t, string(data), "null")
	assert.Contains(t, page, "No gate has run yet")
	assert.NoDirExists(t, log.Dir)
}

func TestBrokenChainAndHostileText(t *testing.T) {
	log := logOf(t, run("<script>x</script>", `{"blocked_by": ["<script>"], "reasons": ["similarity"]}`))
	path := filepath.Join(log.Dir, "audit.jsonl")
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, append([]byte("{\"<script>\": 1}\n"), data...), 0o644))
	d, page := build(t, log, 0)
	assert.Equal(t, []int{1, 1}, []int{d.Skipped, d.Summary.Runs})
	assert.Contains(t, page, "does not verify")
	assert.Contains(t, page, "&lt;script&gt;x")
}

func TestLargeLogGivesABoundedPage(t *testing.T) {
	var events []audit.Event
	for i := range 3000 {
		events = append(events, run(fmt.Sprint("s", i%600), `{"passed": true, "score": 100}`))
	}
	d, page := build(t, logOf(t, events...), 0)
	assert.Len(t, d.Trend, 300)
	assert.Equal(t, mostPoints, strings.Count(page, "<g>"))
	assert.Contains(t, page, "Each point is 50 runs")
	assert.Contains(t, page, "The JSON has another 100.")
}

func TestSuite(t *testing.T) {
	var report gate.Report
	assert.Equal(t, KPIs{Failed: []string{}}, Suite(&report))
	for i := range 40 {
		report.Results = append(report.Results, &gate.Result{ScenarioID: fmt.Sprint(i), Passed: i > 0, Score: i, Latency: time.Duration(40-i) * time.Millisecond})
	}
	assert.Equal(t, KPIs{false, 40, 0.975, 19.5, 21, 39, 40, 0, []string{"0"}}, Suite(&report))
}
