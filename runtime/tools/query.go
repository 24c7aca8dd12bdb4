package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/access/metricsql"
	"github.com/dcgen/dcgen/internal/access/planned"
	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
)

// MetricQuery holds the arguments of query_metric. A Selection makes one from typed names.
type MetricQuery struct {
	Metrics   []string    `json:"metrics,omitempty" jsonschema:"Names from list_metrics."`
	GroupBy   []string    `json:"group_by,omitempty" jsonschema:"Names from lookup_metric, or table.column. A time may end in a grain or a part: metric_time__month, metric_time__extract_dow."`
	TimeGrain Grain       `json:"time_grain,omitempty" jsonschema:"second, minute, hour, day, week, month, quarter or year, for the times in group_by or else the metric's own."`
	Where     []Condition `json:"where,omitempty"`
	OrderBy   []string    `json:"order_by,omitempty" jsonschema:"Metrics or groups, each alone or followed by asc or desc."`
	Limit     int         `json:"limit,omitempty"`
	// Having keeps the groups in which a metric's value meets a condition.
	Having []Condition `json:"having,omitempty"`
	// SavedQuery gives what the other fields leave out. Its conditions always apply.
	SavedQuery string `json:"saved_query,omitempty" jsonschema:"From list_metrics, in place of metrics."`
	ValuesOf   string `json:"values_of,omitempty" jsonschema:"With one metric: list the values that this group has among its rows."`
}

// Condition narrows the rows that metrics are computed over.
type Condition struct {
	Column string `json:"column" jsonschema:"As in group_by. metric_time is the metric's own time."`
	Op     string `json:"op" jsonschema:"One of =, !=, <, <=, >, >=, in, not in, between, like, not like, is null or is not null."`
	// Value is a string, number, bool or time.Time, or a slice of them. It is never read as SQL.
	Value any `json:"value,omitempty" jsonschema:"A plain value, never SQL. A time is 2025-01-31, 2025-01 or 2025."`
}

// metricQueryArgs is a MetricQuery as a model writes it.
type metricQueryArgs struct {
	MetricQuery
	Where  []conditionArgs `json:"where,omitempty" jsonschema:"All must hold. The metric's and the caller's own filters are added for you."`
	Having []havingArgs    `json:"having,omitempty" jsonschema:"Conditions on a metric's value."`
}

// havingArgs is conditionArgs without the descriptions, which would be said twice.
type havingArgs struct {
	Column string `json:"column"`
	Op     string `json:"op"`
	Value  any    `json:"value,omitempty"`
	Values []any  `json:"values,omitempty"`
}

// conditionArgs has two fields for a Condition's Value, because Gemini refuses a property of more than one type.
// The schema says text. A number, a boolean, or a list in Value, is taken too.
type conditionArgs struct {
	Condition
	Values []any `json:"values,omitempty" jsonschema:"For in, not in and between."`
}

func (k *Kit) queryMetricArgs(ctx context.Context, args metricQueryArgs) (*Rows, error) {
	query, conditions := args.MetricQuery, slices.Clone(args.Where)
	for _, h := range args.Having {
		conditions = append(conditions, conditionArgs{Condition{h.Column, h.Op, h.Value}, h.Values})
	}
	for i, condition := range conditions {
		if len(condition.Values) > 0 {
			if condition.Value != nil && condition.Value != "" {
				return call(ctx, k, "query_metric", args, func(*turn, context.Context, metricQueryArgs) (*Rows, error) {
					return nil, badArgument("the condition on %.100s has both value and values; give one", condition.Column)
				})
			}
			condition.Value = condition.Values
		}
		if i < len(args.Where) {
			query.Where = append(query.Where, condition.Condition)
		} else {
			query.Having = append(query.Having, condition.Condition)
		}
	}
	return k.QueryMetric(ctx, query)
}

// Grain is a period to group times by. Weeks start on Monday.
type Grain string

// The grains.
const (
	Second  Grain = "second"
	Minute  Grain = "minute"
	Hour    Grain = "hour"
	Day     Grain = "day"
	Week    Grain = "week"
	Month   Grain = "month"
	Quarter Grain = "quarter"
	Year    Grain = "year"
)

// QueryMetric writes the SQL for some metrics from their definitions, and runs
// it as RunQuery would. A join that would count a row twice is a *BlockedError.
func (k *Kit) QueryMetric(ctx context.Context, query MetricQuery) (*Rows, error) {
	return call(ctx, k, "query_metric", query, (*turn).queryMetric)
}

func (t *turn) queryMetric(ctx context.Context, args MetricQuery) (*Rows, error) {
	if t.policy.DB == nil {
		return nil, ErrNoDatabase
	}
	request, err := t.request(args)
	if err != nil {
		return nil, err
	}
	query, err := metricsql.Write(ctx, t.policy, t.view.Caller, request)
	if err != nil {
		return nil, t.unwritten(ctx, err)
	}
	rows, err := t.run(planned.With(ctx, query.Query), query.SQL, true)
	if err != nil {
		return nil, err
	}
	rows.SQL, rows.Note = query.SQL, strings.Join(query.Cautions, " ")
	if len(args.Where) > 0 && args.ValuesOf == "" && isBlank(rows.Rows, len(request.Metrics)) {
		rows.Note = "If you expected more, check the conditions: text may have to match in case, and each metric keeps its own filters. " +
			"values_of lists a column's values, and lookup_metric a metric's filters."
	}
	return rows, nil
}

// isBlank reports that no metric has a value but NULL or a count of 0, which is also what a misspelt condition gives.
func isBlank(rows [][]any, metrics int) bool {
	for _, row := range rows {
		if slices.ContainsFunc(row[max(0, len(row)-metrics):], func(cell any) bool { return cell != nil && cell != int64(0) }) {
			return false
		}
	}
	return true
}

func (t *turn) request(args MetricQuery) (metricsql.Request, error) {
	r := metricsql.Request{GroupBy: args.GroupBy, Grain: string(args.TimeGrain), OrderBy: args.OrderBy, Limit: args.Limit, ValuesOf: args.ValuesOf}
	if args.SavedQuery != "" {
		all := t.view.SavedQueries()
		i := slices.IndexFunc(all, func(q contract.SavedQuery) bool { return q.Name == args.SavedQuery })
		if i < 0 {
			return r, badArgument("there is no saved query %.100q; call list_metrics", args.SavedQuery)
		}
		saved := all[i]
		if len(args.Metrics)+len(args.GroupBy)+len(args.OrderBy) == 0 {
			r.OrderBy = saved.OrderBy
		}
		if len(args.Metrics) == 0 {
			args.Metrics = saved.Metrics
		}
		if len(args.GroupBy) == 0 && args.ValuesOf == "" {
			r.GroupBy = saved.GroupBy
		}
		r.Filters, r.Limit = saved.Filters, cmp.Or(r.Limit, saved.Limit)
	}
	for _, name := range args.Metrics {
		metric := t.view.Metric(name)
		if metric == nil {
			return r, t.unknownMetric(name)
		}
		r.Metrics = append(r.Metrics, metric)
	}
	for _, condition := range args.Where {
		r.Where = append(r.Where, metricsql.Condition(condition))
	}
	for _, condition := range args.Having {
		r.Having = append(r.Having, metricsql.Condition(condition))
	}
	return r, nil
}

// unwritten sorts the reasons for which a metric has no SQL.
func (t *turn) unwritten(ctx context.Context, err error) error {
	check := guard.CheckTable
	switch {
	case errors.As(err, new(metricsql.Mistake)):
		return &ArgumentError{Message: err.Error()}
	case errors.As(err, new(metricsql.FanOut)):
		check = guard.CheckFanOut
	case !errors.As(err, new(policy.Refusal)):
		return t.failed(ctx, err, true)
	}
	t.Findings = []guard.Finding{{Check: check, Level: contract.Block, Message: err.Error()}}
	return t.blocked(ctx)
}
