package metricsql

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dcgen/dcgen/internal/access/metricsql/plan"
	"github.com/dcgen/dcgen/runtime/contract"
)

// An offset is applied in one of two ways. Rows can be shown under a later time before they are grouped.
// Or each period can take the value of an earlier one, which is all that a formula or a running total allows.

func (t task) needsTime(what string) error {
	return mistake("%s %s, so group it by metric_time, or set time_grain", t.metric, what)
}

func (t task) offsetMeasure() (value, error) {
	if len(t.ownKeys()) == 0 {
		return value{}, t.needsTime("is compared with another period")
	}
	filters, err := t.sort(t.filters)
	if err != nil {
		return value{}, err
	}
	if t.offset.OffsetTo != "" && slices.ContainsFunc(t.ownKeys(), func(i int) bool { return !isGrain(t.keys[i].grain) }) && t.finestOwn(t.keys) != t.tick() {
		return value{}, mistake("%s is taken from the start of the %s, so group it by day, week, month, quarter or year", t.metric, t.offset.OffsetTo)
	}
	if t.movesValues(filters) {
		return t.moved(filters, task.plain)
	}
	r, err := t.newRows()
	if err != nil {
		return value{}, err
	}
	if err := cmp.Or(r.filter(t.own, t.groups), r.narrow(t.source(t.shownSpan(filters.onTime)))); err != nil {
		return value{}, err
	}
	switch offset := t.offset.Offset; {
	case offset.Count != 0 && !isGrain(offset.Grain):
		err = t.showInCustomPeriod(r)
	case offset.Count != 0 && !t.followsMetricFlow():
		// Each row goes to one day, so no day of a short month counts twice.
		r.shown, err = r.ownTimeBy("")
		r.shown = t.grammar.Calendar.Shift(r.shown, offset.Count, offset.Grain)
	default:
		t.cautionOfUnevenMonths()
		err = t.showOnTimeline(r, filters)
	}
	if err != nil {
		return value{}, err
	}
	return t.aggregate(r, t.filters)
}

// movesValues chooses the way, as MetricFlow does for its measures.
func (t task) movesValues(filters sorted) bool {
	grain, unit := t.finestOwn(t.keys), t.offset.Offset.Grain
	wanted, _ := t.spanOf(filters.onTime, t.groups)
	inWholePeriods := wanted == wanted.cover(grain) || t.followsMetricFlow()
	nests := !slices.ContainsFunc(t.ownKeys(), func(i int) bool { return t.keys[i].grain != grain && (grain == "week" || !isGrain(t.keys[i].grain)) })
	switch {
	case grain == "", filters.mixed, !inWholePeriods, !nests:
		return false
	case t.offset.OffsetTo != "":
		return grain == t.offset.OffsetTo || t.followsMetricFlow() && grain != "week" && rank(grain) < rank(t.offset.OffsetTo)
	case t.followsMetricFlow():
		return rank(grain) <= rank(unit)
	}
	return rank(grain) <= rank("day") && months[unit] > 0
}

// source is the times that the offset takes the values of a span from.
func (t task) source(shown span) span {
	if t.offset.OffsetTo != "" {
		shown.since = span{since: shown.since}.cover(t.offset.OffsetTo).since
	}
	return shown.earlier(t.offset.Offset)
}

// back writes the time that a shown one takes its value from.
func (t task) back(shown string) string {
	if t.offset.OffsetTo != "" {
		return t.truncate(t.offset.OffsetTo, shown)
	}
	return t.grammar.Calendar.Shift(shown, -t.offset.Offset.Count, t.offset.Offset.Grain)
}

// forth writes a time that is not before the last one to take its value from a given one.
func (t task) forth(source string) string {
	if t.offset.OffsetTo != "" {
		return t.grammar.Calendar.Shift(source, 1, t.offset.OffsetTo)
	}
	// 31 March takes its value from 28 February.
	return t.grammar.Calendar.Shift(t.grammar.Calendar.Shift(source, t.offset.Offset.Count, t.offset.Offset.Grain), 3, "day")
}

func (t task) showOnTimeline(r *rows, filters sorted) error {
	grain := t.finestOwn(t.keys)
	tick, wanted := t.tick(grain, t.offset.Offset.Grain, t.offset.OffsetTo), t.shownSpan(filters.onTime)
	if own, _ := t.ownTime(); t.offset.OffsetTo != "" && own.ownGrain != "" {
		tick = own.ownGrain
	}
	line, err := t.timeline(tick, extent{wanted: wanted, data: t.storedTimes(slices.Concat(t.own, filters.rest), t.source(wanted)), beyond: t.forth})
	if err != nil {
		return err
	}
	stored, err := r.ownTimeBy(tick)
	alias := r.joinStep(line, "timeline", true, func(alias string) []string { return []string{t.back(alias+"."+periodColumn) + " = " + stored} })
	r.shown = alias + "." + periodColumn
	if t.offset.OffsetTo != "" && grain != "" && grain != tick {
		// Every day of a week has the value from the start of the month, and only one of them may count.
		r.where = append(r.where, t.truncate(grain, r.shown)+" = "+r.shown)
	}
	return err
}

// showInCustomPeriod shows the third day of a fiscal quarter as the third day of a later one. If there is no such day, its time is NULL.
func (t task) showInCustomPeriod(r *rows) error {
	offset := t.offset.Offset
	step, spineGrain, err := t.customPeriods(offset.Grain)
	if err != nil {
		return err
	}
	day, custom := step.Columns[0].SQL, step.Columns[1].SQL
	step.Columns = append(step.Columns,
		plan.Column{Name: "period_number", SQL: window("DENSE_RANK()", nil, []string{custom})},
		plan.Column{Name: "day_number", SQL: window("ROW_NUMBER()", []string{custom}, []string{day})})
	numbered := t.plan.Add(step)
	stored, err := r.ownTimeBy(spineGrain)
	from := r.joinStep(numbered, "source_day", true, func(alias string) []string { return []string{alias + "." + periodColumn + " = " + stored} })
	place := from + ".day_number"
	if !slices.ContainsFunc(t.ownKeys(), func(i int) bool { return t.keys[i].grain != offset.Grain }) {
		place = "1"
	}
	to := r.joinStep(numbered, "shown_day", false, func(alias string) []string {
		return []string{fmt.Sprintf("%s.period_number = %s.period_number + %d", alias, from, offset.Count), alias + ".day_number = " + place}
	})
	r.shown = to + "." + periodColumn
	return err
}

// moved computes values without the offset and the filters on time, and gives each period that of an earlier one.
func (t task) moved(filters sorted, compute func(task) (value, error)) (value, error) {
	at, grain := t.finestKey(), t.finestOwn(t.keys)
	if at < 0 || filters.mixed || t.offset.Offset.Count != 0 && !isGrain(t.offset.Offset.Grain) {
		return value{}, mistake("%s is offset in time, which takes a group by day, week, month, quarter or year, and filters on time that are on nothing else", t.metric)
	}
	wanted := t.shownSpan(filters.onTime)
	inner := t
	inner.offset, inner.filters, inner.needed = contract.Input{}, filters.rest, t.source(wanted).cover(grain)
	inner.keys, inner.groups = slices.Clone(t.keys), slices.Clone(t.groups)
	for _, i := range t.ownKeys() {
		inner.keys[i], inner.groups[i] = t.keys[at], t.groups[at]
	}
	v, err := compute(inner)
	if err != nil {
		return value{}, err
	}
	const alias = "earlier"
	earlier := t.relation(v.groups, v.sql)
	line, err := t.timeline(t.tick(grain), extent{wanted: wanted, data: func() (*plan.Step, error) { return earlier, nil }, key: at, beyond: t.forth})
	if err != nil {
		return value{}, err
	}
	periods, err := t.periods(line, filters.onTime)
	if err != nil {
		return value{}, err
	}
	keys := keysOf(alias, len(t.keys))
	join := plan.Join{Source: plan.Of(earlier, alias), Inner: true, On: []string{t.back("periods."+keyName(at)) + " = " + keys[at]}}
	for _, i := range t.ownKeys() {
		keys[i] = "periods." + keyName(i)
	}
	step := t.plan.Add(plan.Step{Kind: plan.Spine, From: plan.Of(periods, "periods"), Joins: []plan.Join{join}, Columns: keyColumns(keys)})
	return value{groups: step, sql: alias + "." + valueName(0)}, nil
}

// offsetWhole offsets a formula or a conversion.
func (b *builder) offsetWhole(metric *contract.Metric, q question) (value, error) {
	all, err := b.survey([]*contract.Metric{metric})
	if err != nil {
		return value{}, err
	}
	t := task{scope: all.scopes[0], question: q}
	if t.keys, err = t.scope.keys(q.groups); err != nil {
		return value{}, err
	}
	if len(t.ownKeys()) == 0 {
		return value{}, mistake("%s is compared with another period, so group it by metric_time, or set time_grain", metric.Name)
	}
	grain, unit := t.finestOwn(t.keys), cmp.Or(q.offset.OffsetTo, q.offset.Offset.Grain)
	if whole := rank(grain) <= rank(unit) && (grain != "week" || unit == "week"); !whole && !t.followsMetricFlow() {
		// MetricFlow gives the few periods that happen to line up.
		return value{}, mistake("%s is offset by the %s, which is no whole number of periods by the %s", metric.Name, unit, grain)
	}
	filters, err := t.sort(q.filters)
	if err != nil {
		return value{}, err
	}
	return t.moved(filters, func(inner task) (value, error) { return b.metric(metric, inner.question) })
}
