package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/compiler/internal/spec"
	"github.com/dcgen/dcgen/internal/base/diag"
	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/runtime/contract"
)

// describeTables lays the imported descriptions over the catalog's, and those
// in the YAML form over both.
func (c *checker) describeTables() {
	described := map[*table]diag.Pos{}
	var ignored []spec.Table
	for _, imported := range []bool{true, false} {
		for _, src := range c.files.Model.Tables {
			if src.Imported != imported || !src.Table.IsSet() || !imported && !src.Schema.IsSet() {
				continue
			}
			name := contract.TableName{Database: src.Database.V, Schema: src.Schema.V, Name: src.Table.V}
			if imported {
				name = c.importedName(name)
			}
			t := c.allowed(name, src.Table.Pos)
			if t == nil {
				if !imported {
					ignored = append(ignored, src)
				}
				continue
			}
			if first, repeated := described[t]; repeated {
				c.repeated(Table, t.Name.String(), src.Table.Pos, first)
				continue
			}
			if !imported {
				described[t] = src.Table.Pos
			}
			t.Description = cmp.Or(src.Description, t.Description)
			c.describeColumns(t, src)
			c.addDimensions(t, src)
			c.primaryKey(t, src)
		}
	}
	for _, src := range ignored {
		c.warnOfMisspeltTable(src, described)
	}
}

// warnOfMisspeltTable says nothing of a table that may well exist, since one semantic file can serve several contracts.
func (c *checker) warnOfMisspeltTable(src spec.Table, described map[*table]diag.Pos) {
	name := c.storedName(contract.TableName{Database: src.Database.V, Schema: src.Schema.V, Name: src.Table.V})
	key := c.key(name)
	if c.catalog.tables[key] != nil {
		return
	}
	if len(c.catalog.bySchema[key.schema()]) > 0 {
		c.diags.Add(src.Table.Pos, diag.MisspeltTable, "this entry is ignored: the catalog has no table %q%s",
			name.String(), c.diags.Hint(name.String(), tableNames(c.scope.tables))).About(name.String())
		return
	}
	for _, t := range c.scope.byName[key.Name] {
		if _, isDescribed := described[t]; !isDescribed && fuzzy.OneSlip(SchemaName(name), SchemaName(t.Name)) {
			c.diags.Add(src.Schema.Pos, diag.MisspeltTable, "this entry is ignored: table %q is not in allowed_tables (did you mean %q?)",
				name.String(), t.Name.String()).About(name.String())
			return
		}
	}
}

func (c *checker) primaryKey(t *table, from spec.Table) {
	var key []string
	sound := c.keep(from.Imported, "the primary key of "+t.Name.String(), func() {
		for _, written := range from.PrimaryKey {
			key = append(key, c.column(t, written))
		}
	})
	if sound && key != nil {
		t.PrimaryKey = key
	}
}

func (c *checker) describeColumns(t *table, from spec.Table) {
	described := map[string]diag.Pos{}
	for _, src := range from.Columns {
		if !src.Name.IsSet() {
			continue
		}
		name, found := c.findColumn(t, src.Name.V)
		if !found && t.Complete {
			c.keep(from.Imported, "a column's description", func() { c.unknownColumn(t, src.Name.V, src.Name.Pos) })
		}
		if first, repeated := described[name]; repeated && !from.Imported {
			c.repeated(Column, name, src.Name.Pos, first)
			continue
		}
		described[name] = src.Name.Pos
		if i, known := t.columns[c.grammar.ColumnKey(name)]; known {
			column := &t.Columns[i]
			column.Type, column.Description = cmp.Or(column.Type, src.Type), cmp.Or(src.Description, column.Description)
		} else if !t.Complete {
			c.addColumn(t, contract.Column{Name: name, Type: src.Type, Description: src.Description}, src.Name.Pos)
		}
	}
}

// addDimensions lets the YAML form replace an imported dimension.
func (c *checker) addDimensions(t *table, from spec.Table) {
	written := map[int]diag.Pos{}
	for _, src := range from.Dimensions {
		if !src.Name.IsSet() {
			continue
		}
		d := contract.Dimension{Name: src.Name.V, Description: src.Description, Time: src.Time}
		if !c.keep(from.Imported, "dimension "+d.Name, func() { d.SQL = c.dimensionSQL(t, src) }) {
			continue
		}
		i := c.findDimension(t, d.Name)
		switch first, repeated := written[i]; {
		case i < 0:
			i, t.Dimensions = len(t.Dimensions), append(t.Dimensions, d)
		case from.Imported:
			if t.Dimensions[i].SQL != d.SQL {
				c.diags.Add(src.Name.Pos, diag.NotImported, "dimension %s is left out: %s has another of that name", d.Name, t.Name).
					About("dimension " + t.Name.String() + "." + d.Name)
			}
			continue
		case repeated:
			c.repeated(Dimension, d.Name, src.Name.Pos, first)
		default:
			t.Dimensions[i], t.redefined[strings.ToLower(d.Name)] = d, true
		}
		written[i] = src.Name.Pos
		// In Go, a table's dimensions stand among its columns.
		c.Declared[Name{Column, t.Name.String() + "." + d.Name}] = src.Name.Pos
	}
}

func (c *checker) findDimension(t *table, name string) int {
	return slices.IndexFunc(t.Dimensions, func(d contract.Dimension) bool { return strings.EqualFold(d.Name, name) })
}

func (c *checker) dimensionSQL(t *table, src spec.Dimension) string {
	sql := src.SQL
	if strings.TrimSpace(sql.V) == "" {
		return c.grammar.QuoteName(c.column(t, src.Name))
	}
	switch f, err := c.parse(sql.V); {
	case err != nil:
		c.diags.Add(sql.Within(err.Span.Start, err.Span.End), diag.BadValue, "the dimension's sql does not parse: %s", err.Message)
	case f.Aggregates || f.Subquery:
		c.diags.Add(sql.Pos, diag.BadValue, "a dimension is a value of one row, so it cannot aggregate or hold a subquery")
	default:
		for _, use := range columnUses(sql, f) {
			first := append(slices.Clone(use.Qualifier), use.Name)[0]
			switch _, found := c.findColumn(t, first); {
			case found:
			case len(use.Qualifier) > 0:
				c.diags.Add(use.pos(), diag.BadValue, "%s is not a known column of %s; a dimension's columns take no qualifier", first, t.Name)
			case t.Complete:
				c.unknownColumn(t, first, use.pos())
			}
		}
	}
	return strings.TrimSpace(sql.V)
}
