package splice

import (
	"github.com/dcgen/dcgen/internal/sql/query"
)

// optionalSides finds the subqueries that a planner may make part of an outer join's optional side: those in its ON,
// and those in the conditions of whatever is merged into that side.
type optionalSides struct {
	// ctes are by name alone. Taking one for another only finds a subquery too many.
	ctes       map[string][]*query.CTE
	seen       map[query.Table]bool
	subqueries map[*query.Query]bool
}

// hintOptionalSides keeps each such subquery from becoming a join (grammar.Fence.NoSemijoin):
//
//	a LEFT JOIN b ON b.id IN (SELECT /*+ NO_SEMIJOIN() */ id FROM t, u WHERE t.n > 0)
func (s *Splicer) hintOptionalSides() {
	sides := optionalSides{map[string][]*query.CTE{}, map[query.Table]bool{}, map[*query.Query]bool{}}
	query.Visitor{Query: func(q *query.Query) {
		for _, cte := range q.With {
			sides.ctes[cte.Name] = append(sides.ctes[cte.Name], cte)
		}
	}}.VisitQuery(s.tree)
	query.Visitor{Table: sides.addOuterJoin}.VisitQuery(s.tree)
	for subquery := range sides.subqueries {
		s.hint(subquery)
	}
}

func (o optionalSides) addOuterJoin(table query.Table) {
	join, ok := table.(*query.Join)
	if !ok || join.Kind == query.Inner {
		return
	}
	o.addCondition(join.On)
	if join.Kind != query.Left {
		o.addTable(join.Left)
	}
	if join.Kind != query.Right {
		o.addTable(join.Right)
	}
}

func (o optionalSides) addTable(table query.Table) {
	if o.seen[table] {
		return
	}
	o.seen[table] = true
	switch table := table.(type) {
	case *query.Join:
		o.addCondition(table.On)
		o.addTable(table.Left)
		o.addTable(table.Right)
	case *query.Derived:
		o.addMerged(table.Query)
	case *query.Named:
		for _, cte := range o.ctes[table.Parts[0]] {
			o.addMerged(cte.Query)
		}
	}
}

// addMerged passes over a query that is computed apart, as a fenced view is.
func (o optionalSides) addMerged(q *query.Query) {
	if q.Limit != nil {
		return
	}
	switch body := q.Body.(type) {
	case *query.Query:
		o.addMerged(body)
	case *query.Select:
		if !body.Distinct && !body.Grouped {
			o.addCondition(body.Where)
			o.addTable(body.From)
		}
	}
}

func (o optionalSides) addCondition(condition query.Expr) {
	query.Visitor{Expr: func(e query.Expr) {
		if subquery, ok := e.(*query.Subquery); ok {
			o.subqueries[subquery.Query] = true
		}
	}}.VisitExprs(condition)
}

// hint passes over a set operation, which never becomes a join, and over TABLE t, which has no filter to lose.
func (s *Splicer) hint(q *query.Query) {
	switch body := q.Body.(type) {
	case *query.Query:
		s.hint(body)
	case *query.Select:
		if named, ok := body.From.(*query.Named); body.From == nil || ok && named.Form != query.InFrom {
			return
		}
		text := s.textOf(body)
		if text == nil {
			s.unplaced = true
			return
		}
		s.hints = append(s.hints, Insert(text.Start+len("SELECT"), " "+s.grammar.Fence.NoSemijoin+" "))
	}
}
