package query

// OptionalSubqueries finds the subqueries that a planner may make part of an outer join's optional side: those in its ON,
// and those in the conditions of whatever is merged into that side.
func OptionalSubqueries(tree *Query) map[*Query]bool {
	sides := optionalSides{map[string][]*CTE{}, map[Table]bool{}, map[*Query]bool{}}
	Visitor{Query: func(q *Query) {
		for _, cte := range q.With {
			sides.ctes[cte.Name] = append(sides.ctes[cte.Name], cte)
		}
	}}.VisitQuery(tree)
	Visitor{Table: sides.addOuterJoin}.VisitQuery(tree)
	return sides.subqueries
}

type optionalSides struct {
	// ctes are by name alone. Taking one for another only finds a subquery too many.
	ctes       map[string][]*CTE
	seen       map[Table]bool
	subqueries map[*Query]bool
}

func (o optionalSides) addOuterJoin(table Table) {
	join, ok := table.(*Join)
	if !ok || join.Kind == Inner {
		return
	}
	o.addCondition(join.On)
	if join.Kind != Left {
		o.addTable(join.Left)
	}
	if join.Kind != Right {
		o.addTable(join.Right)
	}
}

func (o optionalSides) addTable(table Table) {
	if o.seen[table] {
		return
	}
	o.seen[table] = true
	switch table := table.(type) {
	case *Join:
		o.addCondition(table.On)
		o.addTable(table.Left)
		o.addTable(table.Right)
	case *Derived:
		o.addMerged(table.Query)
	case *Named:
		for _, cte := range o.ctes[table.Parts[0]] {
			o.addMerged(cte.Query)
		}
	}
}

// addMerged passes over a query that is computed apart, as a fenced view is.
func (o optionalSides) addMerged(q *Query) {
	if q.Limit != nil {
		return
	}
	switch body := q.Body.(type) {
	case *Query:
		o.addMerged(body)
	case *Select:
		if !body.Distinct && !body.Grouped {
			o.addCondition(body.Where)
			o.addTable(body.From)
		}
	}
}

func (o optionalSides) addCondition(condition Expr) {
	Visitor{Expr: func(e Expr) {
		if subquery, ok := e.(*Subquery); ok {
			o.subqueries[subquery.Query] = true
		}
	}}.VisitExprs(condition)
}
