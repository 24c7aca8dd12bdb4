package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/access/metricsql"
	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/runtime/contract"
)

// MetricFilter holds the arguments of list_metrics. Empty fields match everything.
type MetricFilter struct {
	Domain        string `json:"domain,omitempty"`
	Tier          string `json:"tier,omitempty"`
	IndicatorKind string `json:"indicator_kind,omitempty" jsonschema:"Such as leading or lagging."`
}

// MetricList is the answer of list_metrics.
type MetricList struct {
	Metrics      []MetricSummary `json:"metrics"`
	SavedQueries []SavedQuery    `json:"saved_queries,omitempty"`
}

// SavedQuery is a question that query_metric takes by its name.
type SavedQuery struct {
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	Metrics     []string `json:"metrics"`
	GroupBy     []string `json:"group_by,omitempty"`
}

// MetricSummary is a metric without its definition.
type MetricSummary struct {
	Name          string   `json:"name"`
	Description   string   `json:"description,omitempty"`
	SourceModel   string   `json:"source_model,omitempty"`
	Tier          []string `json:"tier,omitempty"`
	IndicatorKind string   `json:"indicator_kind,omitempty"`
	// Stale says that its last review was over 90 days ago, or never.
	Stale bool `json:"stale"`
	// CannotRun says that query_metric refuses it. lookup_metric says why.
	CannotRun bool `json:"cannot_run,omitempty"`
}

// ListMetrics lists the caller's metrics.
func (k *Kit) ListMetrics(ctx context.Context, filter MetricFilter) (*MetricList, error) {
	return call(ctx, k, "list_metrics", filter, (*turn).listMetrics)
}

func (t *turn) listMetrics(_ context.Context, filter MetricFilter) (*MetricList, error) {
	matches := func(wanted string, values ...string) bool {
		return wanted == "" || slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, wanted) })
	}
	list := &MetricList{Metrics: []MetricSummary{}}
	for _, m := range t.view.Metrics() {
		if matches(filter.Domain, m.Domains...) && matches(filter.Tier, m.Tier...) && matches(filter.IndicatorKind, m.IndicatorKind) {
			list.Metrics = append(list.Metrics, t.summarize(m))
		}
	}
	for _, q := range t.view.SavedQueries() {
		if filter == (MetricFilter{}) {
			list.SavedQueries = append(list.SavedQueries, SavedQuery{q.Name, q.Description, q.Metrics, q.GroupBy})
		}
	}
	return list, nil
}

func (t *turn) summarize(m *contract.Metric) MetricSummary {
	return MetricSummary{
		Name: m.Name, Description: m.Description, SourceModel: m.Table.String(), Tier: m.Tier, IndicatorKind: m.IndicatorKind,
		Stale: contract.IsStale(m.LastReviewed, t.session.Now(), contract.DefaultStaleDays), CannotRun: m.Untranslated != "",
	}
}

type metricArgs struct {
	MetricName string `json:"metric_name"`
}

// MetricLookup is the answer of lookup_metric: a definition, or else candidates.
type MetricLookup struct {
	ExactMatch bool        `json:"exact_match"`
	Candidates []Candidate `json:"candidates,omitzero"`

	Name             string   `json:"name,omitempty"`
	Description      string   `json:"description,omitempty"`
	SQLExpression    string   `json:"sql_expression,omitempty"`
	SourceModel      string   `json:"source_model,omitempty"`
	Filters          []string `json:"filters,omitempty"`
	TimeColumn       string   `json:"time_column,omitempty"`
	Untranslated     string   `json:"untranslated,omitempty"`
	Domains          []string `json:"domains,omitempty"`
	Tier             []string `json:"tier,omitempty"`
	IndicatorKind    string   `json:"indicator_kind,omitempty"`
	BusinessOwner    string   `json:"business_owner,omitempty"`
	OperationalOwner string   `json:"operational_owner,omitempty"`
	LastReviewed     string   `json:"last_reviewed,omitempty"`
	Stale            bool     `json:"stale,omitempty"`
	Impacts          []Edge   `json:"impacts,omitempty"`
	ImpactedBy       []Edge   `json:"impacted_by,omitempty"`

	// Formula states a metric that is no single expression. FromSQL is the FROM clause that SQLExpression is written against, if it has one.
	Formula string `json:"formula,omitempty"`
	FromSQL string `json:"from_sql,omitempty"`
	Grain   string `json:"grain,omitempty"`
	// GroupBy are names for query_metric, which also takes any column of GroupByTables.
	GroupBy       []string `json:"group_by,omitempty"`
	GroupByTables []string `json:"group_by_columns_of,omitempty"`
	// NeedsTime says that the metric has a window or an offset, and so is grouped by metric_time.
	NeedsTime      bool            `json:"needs_metric_time,omitempty"`
	Decompositions []Decomposition `json:"decompositions,omitempty"`
	DrillBy        []Drill         `json:"drill_by,omitempty"`
}

// Decomposition says that a metric is exactly the sum, product, ratio or difference of others.
type Decomposition struct {
	Operator          string   `json:"operator"`
	Operands          []string `json:"operands"`
	Convention        string   `json:"convention,omitempty"`
	ConventionOperand string   `json:"convention_operand,omitempty"`
}

// Drill is a cut to try.
type Drill struct {
	Dimension string `json:"dimension"`
	Column    string `json:"column"`
}

// Candidate is a near match for a name.
type Candidate struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// CannotRun is as in a MetricSummary.
	CannotRun bool `json:"cannot_run,omitempty"`
}

// LookupMetric returns a metric's definition, or the metrics that come near the name.
func (k *Kit) LookupMetric(ctx context.Context, name string) (*MetricLookup, error) {
	return call(ctx, k, "lookup_metric", metricArgs{name}, (*turn).lookupMetric)
}

func (t *turn) lookupMetric(ctx context.Context, args metricArgs) (*MetricLookup, error) {
	m := t.view.Metric(args.MetricName)
	if m == nil {
		return &MetricLookup{Candidates: t.nearMetrics(args.MetricName)}, nil
	}
	timeColumn := m.TimeColumn
	if t.view.Hides(m.Table, timeColumn) {
		timeColumn = ""
	}
	answer := &MetricLookup{
		ExactMatch: true, Name: m.Name, Description: m.Description, SQLExpression: m.SQL, SourceModel: m.Table.String(),
		Filters: m.Filters, TimeColumn: timeColumn, Untranslated: m.Untranslated, Domains: m.Domains, Tier: m.Tier, IndicatorKind: m.IndicatorKind,
		BusinessOwner: m.BusinessOwner, OperationalOwner: m.OperationalOwner, LastReviewed: m.LastReviewed,
		Stale: t.summarize(m).Stale, Impacts: t.trace(m.Name, false, influence, 1), ImpactedBy: t.trace(m.Name, true, influence, 1),
		Formula: metricsql.Describe(t.policy.Grammar, m), Grain: m.Grain,
	}
	if m.Formula != nil && m.Formula.Measure != nil && m.Formula.Measure.From != "" {
		answer.SQLExpression, answer.FromSQL, answer.Filters = m.Formula.Measure.SQL, m.Formula.Measure.From, m.Formula.Measure.Filters
	}
	groups := metricsql.GroupsOf(ctx, t.policy, t.view.Caller, m)
	answer.GroupBy, answer.NeedsTime = groups.Names, groups.NeedsTime
	for _, table := range groups.Tables {
		answer.GroupByTables = append(answer.GroupByTables, table.String())
	}
	for _, d := range t.view.Decompositions(m) {
		answer.Decompositions = append(answer.Decompositions, Decomposition(d))
	}
	for _, drill := range t.view.Drills(m) {
		answer.DrillBy = append(answer.DrillBy, Drill(drill))
	}
	return answer, nil
}

func (t *turn) nearMetrics(name string) []Candidate {
	var all []Candidate
	for _, m := range t.view.Metrics() {
		all = append(all, Candidate{Name: m.Name, Description: m.Description, CannotRun: m.Untranslated != ""})
	}
	return nearest(name, all)
}

// unknownMetric is the error for an argument that names none of the caller's metrics.
func (t *turn) unknownMetric(name string) error {
	advice := "call list_metrics"
	if near := t.nearMetrics(name); len(near) > 0 {
		advice = "did you mean " + near[0].Name + "?"
	}
	if err := t.view.Lacks(); err != nil {
		return badArgument("there is no metric %.100q that you can use. A table and its metrics are closed: %v. For the others, %s", name, err, advice)
	}
	return badArgument("there is no metric %.100q; %s", name, advice)
}

// nearest returns the few candidates whose name or description comes near text, best first.
func nearest(text string, all []Candidate) []Candidate {
	const threshold, shown, longest = 50, 5, 200
	text = text[:min(len(text), longest)]
	scores := map[string]float64{}
	near := []Candidate{}
	for _, c := range all {
		byName := fuzzy.TokenSetRatio(text, c.Name)
		if score := max(byName, fuzzy.TokenSetRatio(text, c.Name+" "+c.Description)); score >= threshold {
			// The name settles ties between descriptions.
			scores[c.Name], near = score+byName/1000, append(near, c)
		}
	}
	slices.SortStableFunc(near, func(a, b Candidate) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	return near[:min(len(near), shown)]
}
