package metricsql

import (
	"fmt"
	"slices"

	"github.com/dcgen/dcgen/runtime/contract"
)

// MetricFlow's answer to these questions is an accident of its SQL. To give that number would be wrong,
// and to give another would not match the team's own, so they are refused.

// checkMiddleTables refuses a field of a table on the way to a second one, if that is joined on the first table's partition or
// time. MetricFlow makes the middle table's fields NULL for each row that has no partner in the second.
func (t task) checkMiddleTables(fields []field) error {
	for _, far := range fields {
		if far.hop.entity == "" || far.hop.depth() < 2 || !t.isJoinedPastParent(far.hop) {
			continue
		}
		if i := slices.IndexFunc(fields, func(f field) bool { return f.hop.id == far.hop.parent.id }); i >= 0 {
			return mistake("%s cannot use both %s and %s: MetricFlow drops %[2]s wherever %[4]s has no row for the time; ask for them apart, or use run_query",
				t.metric, fields[i].name, far.name, far.hop.table)
		}
	}
	return nil
}

// fieldsWith lists the groups, and what the filters name.
func (t task) fieldsWith(filters []filter) []field {
	fields := slices.Clone(t.keys)
	for _, f := range filters {
		named, _, _ := t.fieldsOf(f)
		fields = append(fields, named...)
	}
	return fields
}

func (b *builder) isJoinedPastParent(h *hop) bool {
	return slices.ContainsFunc(h.model.Fields, func(f contract.Field) bool {
		ours, shared := b.partition(h, f.Name)
		return f.ValidFrom || f.Partition && shared && ours.hop != h.parent
	})
}

// checkOneGroupEach refuses to group conversions by a table that has a row in each of its partitions, when nothing says which is meant.
func (t task) checkOneGroupEach() error {
	for _, key := range t.keys {
		if key.hop.entity == "" {
			continue
		}
		for _, f := range key.hop.model.Fields {
			if _, shared := t.partition(key.hop, f.Name); f.Partition && !shared {
				return mistake("%s cannot be split by %s: %s has a row for each %s, so a conversion would belong to several groups; use run_query",
					t.metric, key.name, key.hop.table, f.Name)
			}
		}
	}
	return nil
}

// These questions get MetricFlow's number, which is the team's own, with a note of how it counts.

func (b *builder) caution(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(b.cautions, text) {
		b.cautions = append(b.cautions, text)
	}
}

// cautionOfPartitions is for a join to every partition of a table, when no group or filter names one.
func (t task) cautionOfPartitions(fields []field) {
	for _, used := range fields {
		if used.hop.entity == "" {
			continue
		}
		for _, f := range used.hop.model.Fields {
			if !f.Partition {
				continue
			}
			_, shared := t.partition(used.hop, f.Name)
			named := slices.ContainsFunc(fields, func(other field) bool { return other.hop.id == used.hop.id && other.name == f.Name })
			if !shared && !named && t.view.HasSQL(used.hop.table, f.SQL) {
				t.caution("%s has a row for each %s, and %s counts its own rows once for each of those, as MetricFlow does. Filter by one %[2]s to count them once.",
					used.hop.table, f.Name, t.metric)
			}
		}
	}
}

// cautionOfUnevenMonths is for an offset by months that is made day by day.
func (t task) cautionOfUnevenMonths() {
	if offset := t.offset.Offset; months[offset.Grain] > 0 && t.tick() == "day" && months[t.finestOwn(t.keys)] > 0 {
		t.caution("%s is moved day by day, as in MetricFlow, so the last days of a month can count several times or not at all. Group by %s for whole periods.",
			t.metric, offset.Grain)
	}
}
