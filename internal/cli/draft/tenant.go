package draft

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/access/condition"
	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/internal/sql/sqltype"
	"github.com/dcgen/dcgen/runtime/contract"
)

var notInAttribute = regexp.MustCompile(`[^a-z0-9_]+`)

// limitByColumn gives rows to each table that has the tenant column, and to the one that the column refers to.
func (d drafter) limitByColumn(tenant string) error {
	columns, names := map[*Entry]contract.Column{}, map[string]bool{}
	for _, e := range d.Entries {
		for _, column := range e.table.Columns {
			names[column.Name] = true
			if _, found := columns[e]; column.Name == tenant || !found && fuzzy.Squeeze(column.Name) == fuzzy.Squeeze(tenant) {
				columns[e] = column
			}
		}
	}
	if len(columns) == 0 {
		if near, ok := fuzzy.Nearest(tenant, maps.Keys(names)); ok {
			return fmt.Errorf("no table has a column %q (did you mean %q?)", tenant, near)
		}
		return fmt.Errorf("no table has a column %q", tenant)
	}
	maps.Copy(columns, d.tenantsTables(columns))
	d.declare(tenant, columns)
	for e, column := range columns {
		d.limit(e, column)
	}
	return nil
}

// tenantsTables finds orgs.id, where the tenant column org_id refers to it.
func (d drafter) tenantsTables(columns map[*Entry]contract.Column) map[*Entry]contract.Column {
	found := map[*Entry]contract.Column{}
	for _, e := range d.Entries {
		for _, key := range e.keys {
			i, target := slices.Index(key.Columns, columns[e].Name), d.entries[key.To.Table]
			if _, has := columns[target]; i < 0 || target == nil || has {
				continue
			}
			if j := slices.IndexFunc(target.table.Columns, func(c contract.Column) bool { return c.Name == key.To.Columns[i] }); j >= 0 {
				found[target] = target.table.Columns[j]
			}
		}
	}
	return found
}

func attributeType(column contract.Column) contract.AttributeType {
	switch sqltype.Of(column).Class {
	case sqltype.Number, sqltype.Float:
		return contract.IntegerAttribute
	case sqltype.UUID:
		return contract.UUIDAttribute
	case sqltype.Bool:
		return contract.BooleanAttribute
	}
	return contract.TextAttribute
}

var samples = map[contract.AttributeType]string{
	contract.IntegerAttribute: "-987654321", contract.TextAttribute: "no such tenant", contract.BooleanAttribute: "false",
	contract.UUIDAttribute: "0dc9e000-0000-4000-8000-000000000000",
}

// declare names the attribute after the column, and gives it the type that most tables do.
func (d drafter) declare(tenant string, columns map[*Entry]contract.Column) {
	d.Attribute = notInAttribute.ReplaceAllString(strings.ToLower(tenant), "_")
	if condition.CheckAttributeName(d.Attribute) != nil || strings.Trim(d.Attribute, "_") == "" {
		d.Attribute = "tenant"
	}
	counts := map[contract.AttributeType]int{}
	for _, column := range columns {
		counts[attributeType(column)]++
	}
	d.Type = slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b contract.AttributeType) int { return cmp.Compare(counts[a], counts[b]) })
	d.Sample = samples[d.Type]
	d.SampleIsNobody = d.Type != contract.BooleanAttribute
	for _, e := range d.Entries {
		if enum := columns[e].Enum; enum != nil && len(enum.Labels) > 0 && d.Type == contract.TextAttribute {
			d.Sample, d.SampleIsNobody = enum.Labels[0], false
		}
	}
}

func (d drafter) limit(e *Entry, column contract.Column) {
	g := d.db.Grammar
	name, own := spell(g, column.Name, false), attributeType(column)
	e.tenantColumn = column.Name
	e.Rows = name + " = caller." + d.Attribute
	if own != d.Type && (own != contract.TextAttribute || d.Type != contract.UUIDAttribute) {
		e.Rows = fmt.Sprintf("%s IS NOT NULL AND CONCAT(%[1]s) = CONCAT(caller.%s)", name, d.Attribute)
		if text := g.TypeNames[sqltype.Text]; text != "" {
			e.Rows = fmt.Sprintf("CAST(%s AS %s) = CAST(caller.%s AS %[2]s)", name, text, d.Attribute)
		}
		e.review("%s is of type %s here, unlike elsewhere, so it is compared as text.", column.Name, column.Type)
	}
	if !column.NotNull && !e.table.Kind.IsView() {
		e.review("a row whose %s is NULL shows to nobody.", column.Name)
	}
}
