package splice

import (
	"cmp"

	"github.com/dcgen/dcgen/internal/sql/query"
)

const oneRow = Prefix + "one"

// joinLookups gives a second table to each subquery of IN, ANY or ALL that has only one (grammar.Fence.DropsLookupFilters):
//
//	id NOT IN (SELECT * FROM t WHERE n > 0)
//	id NOT IN (SELECT `t`.* FROM (SELECT 1 AS dcgen__one) AS dcgen__one, t WHERE n > 0)
func (s *Splicer) joinLookups() {
	query.Visitor{Expr: func(e query.Expr) {
		op, ok := e.(*query.Op)
		if !ok || op.Name != "in" && !op.Quantifies() {
			return
		}
		if subquery, ok := op.Args[len(op.Args)-1].(*query.Subquery); ok {
			s.joinLookup(subquery.Query)
		}
	}}.VisitQuery(s.tree)
}

func (s *Splicer) joinLookup(q *query.Query) {
	switch body := q.Body.(type) {
	case *query.Query:
		s.joinLookup(body)
	case *query.Select:
		if name, ok := onlyTable(body.From); ok {
			s.joinOneRow(body, name)
		}
	}
}

// onlyTable gives the name of a FROM clause's table, if it has just one. TABLE t has no filter to lose.
func onlyTable(from query.Table) (name string, ok bool) {
	switch from := from.(type) {
	case *query.Derived:
		return from.Alias.Name, true
	case *query.Named:
		return cmp.Or(from.Alias.Name, from.Parts[len(from.Parts)-1]), from.Form == query.InFrom
	}
	return "", false
}

func (s *Splicer) joinOneRow(block *query.Select, table string) {
	text := s.textOf(block)
	if text == nil || text.From == 0 {
		s.unplaced = true
		return
	}
	for _, item := range block.Items {
		if star, ok := item.Expr.(*query.Star); ok && len(star.Qualifier) == 0 {
			s.edits = append(s.edits, Insert(star.Start, " "+s.grammar.QuoteName(table)+"."))
			star.Qualifier = []string{table}
		}
	}
	s.edits = append(s.edits, Insert(text.From, " (SELECT 1 AS "+oneRow+") AS "+oneRow+", "))
	one := &query.Select{Items: []query.Item{{Expr: &query.Literal{Kind: query.Number, Text: "1"}, Alias: oneRow}}}
	block.From = query.Comma(&query.Derived{Query: &query.Query{Body: one}, Alias: query.Alias{Name: oneRow}}, block.From)
}
