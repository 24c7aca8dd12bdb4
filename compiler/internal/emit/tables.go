package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/dcgen/dcgen/compiler/internal/check"
	"github.com/dcgen/dcgen/runtime/contract"
)

// schemaGroup is the tables of one schema.
type schemaGroup struct {
	goName, name, description string
	tables                    []*contract.Table
}

func (p *Package) schemaGroups() []*schemaGroup {
	descriptions := map[string]string{}
	for _, s := range p.Contract.Schemas {
		if name := check.SchemaName(contract.TableName{Database: s.Database, Schema: s.Name}); descriptions[name] == "" {
			descriptions[name] = s.Description
		}
	}
	var groups []*schemaGroup
	byName := map[string]*schemaGroup{}
	for i := range p.Contract.Tables {
		t := &p.Contract.Tables[i]
		name := check.SchemaName(t.Name)
		if byName[name] == nil {
			byName[name] = &schemaGroup{goName: p.Names.schema(t.Name), name: name, description: descriptions[name]}
			groups = append(groups, byName[name])
		}
		byName[name].tables = append(byName[name].tables, t)
	}
	return groups
}

func (p *Package) tablesFile() *jen.File {
	f := newFile(p.Name)
	groups := p.schemaGroups()
	p.declareTables(f, groups)
	p.declareColumns(f, groups)
	return f
}

func (p *Package) declareTables(f *jen.File, groups []*schemaGroup) {
	tableName := jen.Qual(contractPath, "TableName")
	all := &space{typeName: "TableNames"}
	for _, group := range groups {
		schema := &space{typeName: typeID(all.typeName, group.goName)}
		for _, t := range group.tables {
			name := p.Names.table(t.Name)
			schema.add(name, fmt.Sprintf("%s is %s. %s", name, t.Name, t.Description), tableName, literal(t.Name))
		}
		schema.declareType(f, fmt.Sprintf("the tables of %q", group.name))
		all.nest(group.goName, group.description, schema)
	}
	all.declareVar(f, "Tables", "the allowed tables, by schema")
	declare(f, "AllTables returns every allowed table, in the contract's order.",
		jen.Func().Id("AllTables").Params().Index().Add(tableName).Block(
			jen.Return(jen.Qual(genPath, "TableNames").Call(jen.Id(contractVar)))))
}

// declareColumns gives each table a column type of its own, so that a function
// can accept the columns of some tables and not of others.
func (p *Package) declareColumns(f *jen.File, groups []*schemaGroup) {
	declare(f, "Column is a column of any table. Each table's columns have their own type.", jen.Type().Id("Column").Interface(
		jen.Id("String").Params().String(),
		jen.Id("Table").Params().Qual(contractPath, "TableName"),
	))
	all := &space{typeName: "ColumnNames"}
	for _, group := range groups {
		schema := &space{typeName: typeID(all.typeName, group.goName)}
		for _, t := range group.tables {
			if hasColumnType(t) {
				schema.nest(p.Names.table(t.Name), "", p.declareColumnsOf(f, t))
			}
		}
		schema.declareType(f, fmt.Sprintf("the columns of %q, by table", group.name))
		all.nest(group.goName, "", schema)
	}
	all.declareVar(f, "Columns", "the known columns, by schema and table")
}

func hasColumnType(t *contract.Table) bool { return len(t.Columns)+len(t.Dimensions) > 0 }

// ownDimensions leaves out those that a column's Go name already stands for.
func ownDimensions(t *contract.Table) []contract.Dimension {
	return slices.DeleteFunc(slices.Clone(t.Dimensions), func(d contract.Dimension) bool {
		return slices.ContainsFunc(t.Columns, func(c contract.Column) bool { return strings.EqualFold(c.Name, d.Name) })
	})
}

func (p *Package) declareColumnsOf(f *jen.File, t *contract.Table) *space {
	table, typeName := t.Name.String(), p.Names.tableType("Column", t.Name)
	columns, typ := &space{typeName: p.Names.tableType("ColumnNames", t.Name)}, jen.Id(typeName)
	for _, column := range t.Columns {
		doc := column.Description
		if column.Type != "" {
			doc += " Type: " + column.Type + "."
		}
		columns.add(p.Names.of(check.Column, table+"."+column.Name), doc, typ, jen.Lit(column.Name))
	}
	for _, d := range ownDimensions(t) {
		columns.add(p.Names.of(check.Column, table+"."+d.Name), d.Description+" Dimension: "+d.SQL, typ, jen.Lit(d.Name))
	}
	columns.declareType(f, fmt.Sprintf("the columns of %q", table))
	declare(f, fmt.Sprintf("%s is a column or dimension of %q.", typeName, table), jen.Type().Id(typeName).String())
	declareString(f, typeName)
	declare(f, "Table returns the column's table.", method(typeName, "Table").Qual(contractPath, "TableName").Block(
		jen.Return(jen.Id("Tables").Dot(p.Names.schema(t.Name)).Dot(p.Names.table(t.Name)))))
	return columns
}
