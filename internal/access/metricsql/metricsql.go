package metricsql

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dcgen/dcgen/internal/access/metricsql/plan"
	"github.com/dcgen/dcgen/internal/access/planned"
	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/runtime/contract"
)

// Request is what to compute.
type Request struct {
	Metrics []*contract.Metric
	GroupBy []string
	Grain   string
	// Where narrows the rows, and Having the result, by a metric's value.
	Where, Having []Condition
	// Filters are a saved query's. They are SQL, and so never an agent's.
	Filters []string
	// OrderBy holds metrics and keys of GroupBy, each followed by "asc" or "desc" or by nothing.
	OrderBy []string
	Limit   int
	// ValuesOf asks for the values that a group has among the first metric's rows, and for no metric.
	ValuesOf string
	// Shadow puts its SELECT in the place of its table.
	Shadow *contract.Sensitivity
}

// Query is one SELECT, whose columns are the groups and then the metrics.
type Query struct {
	planned.Query
	Plan *plan.Step
	// Cautions say how a number counts, where its reader would not expect it.
	Cautions []string
}

// Mistake is a request that must be changed.
type Mistake string

func (m Mistake) Error() string { return string(m) }

func mistake(format string, args ...any) error { return Mistake(fmt.Sprintf(format, args...)) }

// FanOut is a request that would count a row more than once.
type FanOut string

func (f FanOut) Error() string { return string(f) }

// maxTerms bounds each list of a request.
const maxTerms = 50

// Write plans a request. The error is a Mistake, a FanOut, a policy.Refusal or the database's.
func Write(ctx context.Context, p *policy.Policy, caller contract.Caller, r Request) (Query, error) {
	r.Grain = strings.ToLower(strings.TrimSpace(r.Grain))
	b := newBuilder(ctx, p, caller)
	b.shadow = r.Shadow
	if err := b.validate(r); err != nil {
		return Query{}, err
	}
	if err := b.readZone(); err != nil {
		return Query{}, err
	}
	asked, err := b.read(r)
	if err != nil {
		return Query{}, err
	}
	order, err := asked.order(r.OrderBy, b.grammar)
	if err != nil {
		return Query{}, err
	}
	root, err := b.answer(asked)
	if err != nil {
		return Query{}, err
	}
	// One row over the cap shows that the result was cut short, and satisfies require_limit.
	limit := p.Contract.Limits.ResultRows + 1
	if limit == 1 {
		limit += contract.DefaultResultRows
	}
	if r.Limit > 0 {
		limit = min(limit, r.Limit)
	}
	sql := fmt.Sprintf("%s%s\nLIMIT %d", plan.SQL(root), order, limit)
	return Query{planned.Query{SQL: sql, Joins: asked.joins}, root, b.cautions}, nil
}

// builder holds the state of one plan.
type builder struct {
	policy  *policy.Policy
	view    policy.View
	grammar *grammar.Grammar
	// table resolves a table for the caller.
	table func(contract.TableName) (*policy.Table, error)
	plan  plan.Plan

	shadow *contract.Sensitivity
	// zone is nil if times are taken as they are stored.
	zone *time.Location
	// defaultGrain is that of a dbt metric's metric_time, if the request names none.
	defaultGrain string

	formulas map[*contract.Metric]*contract.Formula
	scopes   map[*contract.Measure]*scope
	values   map[valueKey]value
	// depth counts the metrics being planned, each an input of the one before.
	depth int
	// reads gathers the columns of each table that are used. It is nil unless they were asked for.
	reads    map[contract.TableName][]string
	cautions []string
}

func newBuilder(ctx context.Context, p *policy.Policy, caller contract.Caller) *builder {
	b := &builder{
		policy: p, view: p.For(caller), grammar: p.Grammar,
		formulas: map[*contract.Metric]*contract.Formula{}, scopes: map[*contract.Measure]*scope{}, values: map[valueKey]value{},
	}
	tables := map[contract.TableName]*policy.Table{}
	b.table = func(name contract.TableName) (table *policy.Table, err error) {
		if tables[name] == nil {
			tables[name], err = p.Resolve(ctx, policy.Parts(name), b.view)
		}
		return tables[name], err
	}
	return b
}

func (b *builder) validate(r Request) error {
	_, _, custom := b.customGrain(r.Grain)
	switch {
	case len(r.Metrics) == 0 && r.ValuesOf != "":
		return Mistake("values_of looks among a metric's rows, so name one in metrics too")
	case len(r.Metrics) == 0:
		return Mistake("name at least one metric")
	case max(len(r.Metrics), len(r.GroupBy), len(r.Where), len(r.Having), len(r.OrderBy)) > maxTerms:
		return mistake("metrics, group_by, where, having and order_by take at most %d entries each", maxTerms)
	case r.Limit < 0:
		return Mistake("limit must be 1 or more")
	case r.Grain != "" && !custom && !isGrain(r.Grain):
		return mistake("time_grain must be one of %s", strings.Join(slices.Concat(grammar.Grains, b.customGrains()), ", "))
	case r.ValuesOf != "" && len(r.GroupBy)+len(r.Having) > 0:
		return Mistake("values_of takes no group_by and no having")
	}
	for i, metric := range r.Metrics {
		if slices.Contains(r.Metrics[:i], metric) {
			return mistake("the metric %s is named twice", metric.Name)
		}
	}
	return nil
}

func (b *builder) readZone() error {
	name := b.policy.Layer().TimeZone
	if attribute, ofCaller := strings.CutPrefix(name, "caller."); ofCaller {
		value, err := b.view.Attribute(attribute)
		if err != nil {
			return policy.Refusal("metrics have no time zone for you: " + err.Error())
		}
		name = "UTC"
		if len(value.Items) > 0 {
			name = value.Items[0]
		}
	}
	if name == "" {
		return nil
	}
	var err error
	if b.zone, err = LoadZone(name); err != nil {
		return policy.Refusal(err.Error())
	}
	return nil
}

// LoadZone finds a zone by its IANA name.
func LoadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	// Local is whatever the machine is set to.
	if err != nil || name == "Local" || name == "" {
		return nil, fmt.Errorf("%.60q is not the name of a time zone, such as Europe/Oslo", name)
	}
	return zone, nil
}
