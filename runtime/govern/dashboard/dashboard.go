// Package dashboard sums up an audit log: how gates went, which scenarios are at risk, and which
// rules block most. A Dashboard encodes as JSON, with ContractOps' keys, or writes itself as a page.
//
// Rates and variances have four decimals, and scores two.
package dashboard

import "github.com/dcgen/dcgen/runtime/govern/audit"

// Dashboard is the views of one log. A run is one gate decision on one scenario.
type Dashboard struct {
	Summary Summary `json:"executive_summary"`
	// Risks and Hotspots have the highest first, and then go by id.
	Risks    []Risk    `json:"scenario_risk_scores"`
	Hotspots []Hotspot `json:"drift_hotspots"`
	Trend    []Window  `json:"reliability_trend"`
	Coverage Coverage  `json:"policy_coverage"`
	Blocking Blocking  `json:"blocking_rules"`
	// Chain says whether the log can be trusted.
	Chain audit.Verification `json:"audit_chain"`
	// Skipped counts the lines and decisions that could not be read, which no figure includes.
	Skipped int `json:"skipped_lines"`
}

// Summary covers every run.
type Summary struct {
	Runs      int     `json:"total_gates"`
	PassRate  float64 `json:"pass_rate"`
	MeanScore float64 `json:"mean_score"`
	Failures  int     `json:"incidents_prevented"`
	// BypassRate is always 0, since a gate that is skipped logs nothing. Scripts expect the key.
	BypassRate float64 `json:"gate_bypass_rate"`
}

// Risk is one scenario's record.
type Risk struct {
	ScenarioID    string  `json:"scenario_id"`
	Runs          int     `json:"total_runs"`
	Failures      int     `json:"failure_count"`
	FailureRate   float64 `json:"failure_rate"`
	MeanScore     float64 `json:"mean_score"`
	ScoreVariance float64 `json:"score_variance"`
	// Score is up to 60 for failures, 30 for low scores and 10 for their spread.
	Score float64 `json:"risk_score"`
}

// Hotspot is a scenario whose answers have drifted from its baseline.
type Hotspot struct {
	ScenarioID string  `json:"scenario_id"`
	DriftRate  float64 `json:"drift_rate"`
	Runs       int     `json:"total_checks"`
}

// Window is some consecutive runs. Its times are written as in the log.
type Window struct {
	Start     string  `json:"window_start"`
	End       string  `json:"window_end"`
	Runs      int     `json:"events"`
	PassRate  float64 `json:"pass_rate"`
	MeanScore float64 `json:"mean_score"`
}

// Coverage is the scenarios that have been run, by id.
type Coverage struct {
	Count     int      `json:"unique_scenarios_tested"`
	Runs      int      `json:"total_gate_runs"`
	Scenarios []string `json:"scenarios"`
	// Failing are those whose latest run failed.
	Failing []string `json:"failing_scenarios"`
}

// Blocking keeps real callers' queries apart from those that gates provoked. Rules that block most come first.
type Blocking struct {
	ServedQueries  int    `json:"served_queries"`
	BlockedQueries int    `json:"blocked_queries"`
	Served         []Rule `json:"served"`
	Gates          []Rule `json:"gates"`
}

// Rule is a contract's rule, or a check that is always on, and how many queries it blocked.
type Rule struct {
	Name   string `json:"rule"`
	Blocks int    `json:"blocks"`
}
