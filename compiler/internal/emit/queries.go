package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/dcgen/dcgen/internal/metricsql"
	"github.com/dcgen/dcgen/runtime/contract"
)

// joinGraph is every declared join, whoever may use it.
type joinGraph map[contract.TableName][]*contract.Relationship

func (g joinGraph) Joins(table contract.TableName) []*contract.Relationship { return g[table] }

// Key has nothing to fold, since the compiler has resolved every name.
func (joinGraph) Key(table contract.TableName) contract.TableName { return table }

// declareQueries lets each table's metrics be run, grouped by the columns that they reach and by no other.
func (p *Package) declareQueries(f *jen.File) {
	graph := joinGraph{}
	for i := range p.Contract.Relationships {
		join := &p.Contract.Relationships[i]
		graph[join.From.Table], graph[join.To.Table] = append(graph[join.From.Table], join), append(graph[join.To.Table], join)
	}
	typed := map[contract.TableName]bool{}
	for i := range p.Contract.Tables {
		typed[p.Contract.Tables[i].Name] = hasColumnType(&p.Contract.Tables[i])
	}
	done := map[contract.TableName]bool{}
	for _, metric := range p.Contract.Metrics {
		if metric.Untranslated != "" || done[metric.Table] {
			continue
		}
		done[metric.Table] = true
		reach, marker := p.Names.tableType("Reach", metric.Table), p.Names.tableType("reachedFrom", metric.Table)
		declare(f, fmt.Sprintf("%s is a column that the metrics of %q can be grouped and filtered by.", reach, metric.Table),
			jen.Type().Id(reach).Interface(jen.Id("Column"), jen.Id(marker).Params()))
		for _, route := range metricsql.From(graph, metric.Table) {
			if typed[route.Table] && !route.Ambiguous {
				f.Func().Params(jen.Id(p.Names.tableType("Column", route.Table))).Id(marker).Params().Block()
			}
		}
		declareEntryPoints(f, p.metricType(metric).name, reach)
	}
}

func declareEntryPoints(f *jen.File, metric, reach string) {
	selection := jen.Qual(toolsPath, "Selection").Types(jen.Id(metric), jen.Id(reach))
	receiver := func() *jen.Statement { return jen.Func().Params(jen.Id("n").Id(metric)) }
	declare(f, "By starts a query of the metric, grouped by any of the columns that it reaches.",
		receiver().Id("By").Params(jen.Id("columns").Op("...").Id(reach)).Add(selection).Block(
			jen.Return(selection.Clone().Values().Dot("With").Call(jen.Id("n")).Dot("By").Call(jen.Id("columns").Op("...")))))
	declare(f, "Query computes the metric over all the rows that the caller may see.",
		receiver().Id("Query").Params(jen.Id("ctx").Qual("context", "Context"), jen.Id("kit").Op("*").Qual(toolsPath, "Kit")).
			Params(jen.Op("*").Qual(toolsPath, "Rows"), jen.Error()).Block(
			jen.Return(jen.Id("n").Dot("By").Call().Dot("Query").Call(jen.Id("ctx"), jen.Id("kit")))))
}
