package check

import (
	"slices"
	"strings"

	"github.com/dcgen/dcgen/compiler/internal/spec"
	"github.com/dcgen/dcgen/internal/diag"
	"github.com/dcgen/dcgen/internal/yamlfile"
	"github.com/dcgen/dcgen/runtime/contract"
)

func (c *checker) relationships() {
	for _, src := range c.files.Model.Relationships {
		from, fromColumns := c.joinKey(src.From)
		to, toColumns := c.joinKey(src.To)
		c.joinFilter(src.RequiredFilter, from, to)
		if from == nil || to == nil {
			continue
		}
		if len(fromColumns) != len(toColumns) {
			c.diags.Add(src.To.Pos, diag.BadValue, `"from" and "to" must have as many columns, not %d and %d`, len(fromColumns), len(toColumns))
		}
		c.Contract.Relationships = append(c.Contract.Relationships, contract.Relationship{
			From:        contract.Key{Table: from.Name, Columns: fromColumns},
			To:          contract.Key{Table: to.Name, Columns: toColumns},
			Type:        contract.Cardinality(src.Type.Or(string(contract.ManyToOne))),
			Description: src.Description, RequiredFilter: strings.TrimSpace(src.RequiredFilter.V), Preferred: src.Preferred,
		})
	}
}

// joinKey resolves one end of a relationship. The table is nil if it is unusable.
func (c *checker) joinKey(src yamlfile.Value[spec.Names]) (*table, []string) {
	if src.IsSet() && len(src.V) == 0 {
		c.diags.Add(src.Pos, diag.BadValue, "a key needs at least one column")
	}
	var on *table
	var columns []string
	for _, written := range src.V {
		parts := splitName(written.V)
		column := parts[len(parts)-1]
		name, ok := tableName(parts[:len(parts)-1])
		if !ok || column == "" {
			c.diags.Add(written.Pos, diag.BadValue, "%q is not a column's name; write schema.table.column", written.V)
			return nil, nil
		}
		t := c.allowed(name, written.Pos)
		if t == nil {
			if c.files.Contract.Semantic.AllowedTables.IsSet() {
				c.diags.Add(written.Pos, diag.UnusedRelationship, "the relationship is left out: table %q is not in allowed_tables%s",
					name.String(), c.diags.Hint(name.String(), tableNames(c.scope.tables)))
			}
			return nil, nil
		}
		if on != nil && t != on {
			c.diags.Add(written.Pos, diag.BadValue, "the columns of a key must be of one table, and the first is of %s", on.Name)
			return nil, nil
		}
		stored, found := c.findColumn(t, column)
		if !found && t.Complete {
			c.unknownColumn(t, column, written.Within(strings.LastIndex(written.V, column), len(written.V)))
		}
		on, columns = t, append(columns, stored)
	}
	return on, columns
}

// joinFilter checks that a filter parses, and that its columns are of either table.
func (c *checker) joinFilter(sql yamlfile.String, from, to *table) {
	if strings.TrimSpace(sql.V) == "" {
		return
	}
	f := c.filter(sql)
	if f == nil || f.Subquery || from == nil || to == nil {
		return
	}
	for _, use := range columnUses(sql, f) {
		owners := []*table{from, to}
		if i := slices.IndexFunc(owners, func(t *table) bool { return len(use.Qualifier) > 0 && c.namesTable(use.Qualifier, t) }); i >= 0 {
			owners = owners[i : i+1]
		}
		mayHave := func(t *table) bool {
			_, found := c.findColumn(t, use.Name)
			if !found && len(use.Qualifier) > 0 {
				_, found = c.findColumn(t, use.Qualifier[0])
			}
			return found || !t.Complete
		}
		switch {
		case slices.ContainsFunc(owners, mayHave):
		case len(owners) == 1:
			c.unknownColumn(owners[0], use.Name, use.pos())
		default:
			names := slices.AppendSeq(slices.Collect(from.columnNames()), to.columnNames())
			c.diags.Add(use.pos(), diag.UnknownColumn, "neither %s nor %s has a column %q%s",
				from.Name, to.Name, use.Name, c.diags.Hint(use.Name, slices.Values(names)))
		}
	}
}
