package metricsql

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dcgen/dcgen/internal/access/metricsql/plan"
	"github.com/dcgen/dcgen/internal/sql/fragment"
	"github.com/dcgen/dcgen/internal/sql/query"
	"github.com/dcgen/dcgen/runtime/contract"
)

// task is a question to one measure, resolved.
type task struct {
	*scope
	question
	keys []field
	// own are the filters of the measure's own metric. An offset moves the rows that pass them.
	own []filter
}

// value answers a question to the measure.
func (s *scope) value(own []filter, q question) (value, error) {
	keys, err := s.keys(q.groups)
	if err != nil {
		return value{}, err
	}
	t := task{scope: s, question: q, keys: keys, own: own}
	if isOffset(q.offset) && s.followsMetricFlow() {
		// In MetricFlow, a metric's own filter on time is about the time that is shown too.
		t.filters, t.own = slices.Concat(q.filters, own), nil
	}
	var v value
	switch {
	case s.measure.Window != nil:
		return t.cumulative()
	case isOffset(q.offset):
		v, err = t.offsetMeasure()
	default:
		v, err = t.plain()
	}
	if err != nil {
		return value{}, err
	}
	return t.finish(v)
}

func (t task) plain() (value, error) {
	r, err := t.newRows()
	if err != nil {
		return value{}, err
	}
	if err := r.narrow(t.needed); err != nil {
		return value{}, err
	}
	return t.aggregate(r, slices.Concat(t.filters, t.own))
}

// finish gives the periods that have no rows one, if the measure asks for that, and fills what is NULL.
func (t task) finish(v value) (_ value, err error) {
	fill := t.measure.Fill
	if t.isCount() && !t.followsMetricFlow() {
		fill = cmp.Or(fill, "0")
	}
	everyPeriod := t.measure.EveryPeriod && slices.ContainsFunc(t.keys, t.isOwnTime)
	if everyPeriod {
		if v, err = t.everyPeriod(v); err != nil {
			return value{}, err
		}
	}
	if everyPeriod || t.measure.Fill != "" {
		v.sql = filled(v.sql, fill)
	}
	v.fill, v.counts = fill, t.isCount() && !everyPeriod
	return v, nil
}

func (s *scope) isCount() bool {
	template, err := s.template(s.measure.SQL, true)
	if err != nil || s.measure.Window != nil {
		return false
	}
	call, ok := template.Expr.(*query.Call)
	return ok && strings.HasPrefix(strings.ToLower(call.Name), "count")
}

// groupsOnly lists the groups of the measure's rows, whatever its own filters.
func (s *scope) groupsOnly(q question) (*plan.Step, error) {
	fields, err := s.keys(q.groups)
	if err != nil {
		return nil, err
	}
	r, err := s.newRows()
	if err != nil {
		return nil, err
	}
	keys, err := r.expressions(fields)
	if err != nil {
		return nil, err
	}
	err = r.filter(q.filters, q.groups)
	return r.step(plan.Aggregate, keyColumns(keys), len(keys)), err
}

// aggregate groups the rows that pass some filters. Where only some of them count, they are ranked first.
func (t task) aggregate(r *rows, filters []filter) (value, error) {
	keys, err := r.expressions(t.keys)
	if err != nil {
		return value{}, err
	}
	if err := r.filter(filters, t.groups); err != nil {
		return value{}, err
	}
	if t.followsMetricFlow() {
		fields := t.fieldsWith(filters)
		if err := t.checkMiddleTables(fields); err != nil {
			return value{}, err
		}
		t.cautionOfPartitions(fields)
	}
	template, err := t.template(t.measure.SQL, true)
	if err != nil {
		return value{}, err
	}
	forGroups := r.repeating
	r.repeating = nil
	sql, err := template.Fill(r.measureHole)
	if err != nil {
		return value{}, err
	}
	forMeasure := r.repeating
	extra := slices.DeleteFunc(forGroups, func(h *hop) bool {
		return slices.ContainsFunc(forMeasure, func(own *hop) bool { return own.id == h.id })
	})
	if len(forMeasure) > 0 && t.model() == nil {
		return value{}, t.fanOut(forMeasure[0])
	}
	if len(extra) == 0 && t.measure.Snapshot == nil && t.measure.Percentile == nil {
		return value{groups: r.step(plan.Aggregate, keyColumns(keys), len(keys)), sql: sql}, nil
	}

	picked := &carrier{alias: "picked"}
	outer := plan.Step{Kind: plan.Aggregate, Columns: keyColumns(picked.carryAll(keys)), Groups: len(keys)}
	if t.measure.Percentile != nil {
		sql = percentile(*t.measure.Percentile, picked, "("+sql+")", keys)
	} else {
		sql, _ = template.Fill(r.carriedBy(picked))
	}
	if len(extra) > 0 {
		number, err := t.numberCopies(r, keys, extra[len(extra)-1], forMeasure)
		if err != nil {
			return value{}, err
		}
		outer.Where = append(outer.Where, picked.carry(number)+" = 1")
	}
	if t.measure.Snapshot != nil {
		at, chosen, err := t.snapshotTimes(r, keys)
		if err != nil {
			return value{}, err
		}
		outer.Where = append(outer.Where, picked.carry(at)+" = "+picked.carry(chosen))
	}
	outer.From = plan.Of(r.step(plan.Window, picked.columns, 0), picked.alias)
	return value{groups: t.plan.Add(outer), sql: sql}, nil
}

// percentile weighs the one or two rows whose ranks are nearest to the wanted one.
func percentile(p contract.Percentile, c *carrier, argument string, keys []string) string {
	x := c.carry(argument)
	rank := c.carry(window("ROW_NUMBER()", keys, []string{argument + " IS NULL", argument}))
	count := c.carry(window("COUNT("+argument+")", keys, nil))
	fraction := strconv.FormatFloat(p.Fraction, 'f', -1, 64)
	if p.Discrete {
		return fmt.Sprintf("MIN(CASE WHEN %s >= %s * %s THEN %s END)", rank, fraction, count, x)
	}
	distance := fmt.Sprintf("ABS(%s - 1 - %s * (%s - 1))", rank, fraction, count)
	return fmt.Sprintf("SUM(CASE WHEN %s < 1 THEN %s * (1 - %[1]s) END)", distance, x)
}

// carriedBy writes the holes of the measure's SQL for a query outside the rows.
func (r *rows) carriedBy(c *carrier) func(fragment.Hole) (string, error) {
	return func(hole fragment.Hole) (string, error) {
		sql, err := r.measureHole(hole)
		return c.carry(sql), err
	}
}

func window(function string, partition, order []string) string {
	var clauses []string
	if len(partition) > 0 {
		clauses = append(clauses, "PARTITION BY "+strings.Join(partition, ", "))
	}
	if len(order) > 0 {
		clauses = append(clauses, "ORDER BY "+strings.Join(order, ", "))
	}
	return function + " OVER (" + strings.Join(clauses, " ") + ")"
}

// numberCopies numbers the copies that a join has made of a row within each group, so that it counts there once.
// Where the measure's own SQL reads across such joins, their rows are what it counts.
func (t task) numberCopies(r *rows, keys []string, cause *hop, counted []*hop) (string, error) {
	var identity []string
	for _, h := range slices.Concat(t.roots[:1], counted) {
		key, err := r.primaryKey(h)
		if err != nil {
			return "", err
		}
		if len(key) == 0 {
			return "", t.fanOut(cause)
		}
		identity = append(identity, key...)
	}
	return window("ROW_NUMBER()", slices.Concat(keys, identity), identity[:1]), nil
}

func (t task) fanOut(cause *hop) error {
	names := []string{cause.table.Name}
	for _, g := range t.groups {
		names = append(names, g.name)
	}
	for _, f := range t.filters {
		if f.condition != nil {
			names = append(names, f.condition.Column)
		}
	}
	name := names[0]
	for _, written := range names[1:] {
		if f, err := t.find(written); err == nil && strings.HasPrefix(f.hop.id, cause.id) {
			name = written
		}
	}
	return FanOut(fmt.Sprintf("%s cannot be split or filtered by %s: a row of %s can match several of %s, and would be counted for each; use a metric of %[4]s, or run_query",
		t.metric, name, cause.parent.table, cause.table))
}

// primaryKey is empty if the semantic source declares none.
func (r *rows) primaryKey(h *hop) (key []string, err error) {
	var fields []field
	if h.model != nil {
		for _, sql := range h.model.PrimaryKey {
			fields = append(fields, field{hop: h, sql: sql})
		}
	}
	if table, _ := r.tableOf(h); len(fields) == 0 && table != nil && h.written == "" {
		for _, name := range table.PrimaryKey {
			fields = append(fields, field{hop: h, name: name})
		}
	}
	return r.expressions(fields)
}

// snapshotTimes writes a row's time, and the first or last time among the rows of its period.
func (t task) snapshotTimes(r *rows, keys []string) (at, chosen string, err error) {
	snapshot := t.measure.Snapshot
	var partition []string
	for i, key := range t.keys {
		if t.isOwnTime(key) {
			partition = append(partition, keys[i])
		}
	}
	for _, name := range snapshot.Per {
		sql, err := r.named(name)
		if err != nil {
			return "", "", err
		}
		partition = append(partition, sql)
		if t.followsMetricFlow() {
			r.where = append(r.where, sql+" IS NOT NULL")
		}
	}
	shown := r.shown
	r.shown = ""
	at, err = r.named(snapshot.Time)
	r.shown = shown
	extreme := "MIN("
	if snapshot.Last {
		extreme = "MAX("
	}
	return at, window(extreme+at+")", partition, nil), err
}

// named writes a name from the measure's definition, which is its model's before it is a column's.
func (r *rows) named(name string) (string, error) {
	f, ok := modelField(r.roots[0], name)
	if ok {
		return r.expression(f)
	}
	f, err := r.find(name)
	if err != nil {
		// Without a catalog, the compiler knows a column only by its table's name.
		var own error
		if f, own = r.find(r.roots[0].table.Name + "." + name); own != nil {
			return "", err
		}
	}
	return r.expression(f)
}

// ownKeys lists the places of the keys that are the own time.
func (t task) ownKeys() (places []int) {
	for i, key := range t.keys {
		if t.isOwnTime(key) {
			places = append(places, i)
		}
	}
	return places
}

// finestOwn is the shortest of the usual grains by which the keys have the own time, or empty.
func (s *scope) finestOwn(keys []field) (grain string) {
	for _, key := range keys {
		if s.isOwnTime(key) && key.part == "" {
			grain = finest(grain, cmp.Or(key.grain, key.ownGrain))
		}
	}
	return grain
}

// tick is the grain of a timeline that can tell these grains apart: a day, unless one of them is shorter, or the own time's is longer.
func (s *scope) tick(grains ...string) string {
	own, _ := s.ownTime()
	return coarser(finest(append(grains, "day")...), own.ownGrain)
}

// shownSpan holds all the times that the question's filters leave, in whole periods of its keys.
func (t task) shownSpan(onTime []filter) span {
	s, _ := t.spanOf(onTime, t.groups)
	s = s.and(t.needed)
	for _, i := range t.ownKeys() {
		s = s.cover(t.keys[i].grain)
	}
	return s
}

func isOffset(input contract.Input) bool { return input.Offset.Count != 0 || input.OffsetTo != "" }
