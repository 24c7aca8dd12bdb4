package views

import (
	"slices"

	"github.com/dcgen/dcgen/internal/sql/bind"
	"github.com/dcgen/dcgen/internal/sql/query"
)

// refuseKnownFaults refuses the forms whose wrong answers follow the plan, and so hidden rows, even behind a fence.
func (w *writer) refuseKnownFaults() error {
	switch fence := w.grammar.Fence; {
	case fence == nil:
	case fence.RollupsFollowPlan && w.rollsUpInSubquery():
		return &query.Error{Message: "this engine may answer a ROLLUP inside a subquery wrongly; compute it in a WITH first"}
	case fence.LimitsBranches && w.limitsSetOpInSubquery():
		return &query.Error{Message: "this engine may answer a LIMIT on a UNION, INTERSECT or EXCEPT wrongly inside a subquery; " +
			"compute it in a WITH first, or take MIN or MAX of it"}
	case fence.MisreadsQuantifiedSets && w.quantifiesOverIntersection():
		return &query.Error{Message: "this engine may answer ANY or ALL over an INTERSECT or EXCEPT wrongly; compute it in a WITH first"}
	}
	return nil
}

// mergesWrongly reports that the engine may give a wrong answer if it merges a view into this query.
func (w *writer) mergesWrongly() bool {
	fence, blocks := w.grammar.Fence, w.Statement.Blocks
	if fence == nil || len(w.scans) == 0 {
		return false
	}
	return fence.MisordersRollups && slices.ContainsFunc(blocks, rollsUp) ||
		fence.MisreadsWindows && slices.ContainsFunc(blocks, hasWindow) ||
		fence.MisreadsGroupKeys && slices.ContainsFunc(blocks, groupsByEither)
}

func rollsUp(block *bind.Block) bool        { return len(block.Syntax.Rollup) > 0 }
func hasWindow(block *bind.Block) bool      { return block.Windowed }
func groupsByEither(block *bind.Block) bool { return block.GroupsByEither }

// rollsUpInSubquery looks in the subqueries of expressions. One in FROM is computed once, before it is used.
func (w *writer) rollsUpInSubquery() (found bool) {
	if !slices.ContainsFunc(w.Statement.Blocks, rollsUp) {
		return false
	}
	inside := query.Visitor{Query: func(q *query.Query) {
		block, ok := q.Body.(*query.Select)
		found = found || ok && len(block.Rollup) > 0
	}}
	query.Visitor{Expr: func(e query.Expr) {
		if subquery, ok := e.(*query.Subquery); ok && !found {
			inside.VisitQuery(subquery.Query)
		}
	}}.VisitQuery(w.Statement.Root.Syntax)
	return found
}

// limitsSetOpInSubquery finds a subquery that gives one value, and limits a set operation with a branch that sorts or groups.
func (w *writer) limitsSetOpInSubquery() (found bool) {
	query.Visitor{Expr: func(e query.Expr) {
		subquery, ok := e.(*query.Subquery)
		if !ok || subquery.Exists {
			return
		}
		limited := false
		for q := subquery.Query; q != nil; q, _ = q.Body.(*query.Query) {
			limited = limited || q.Limit != nil
			if setOp, ok := q.Body.(*query.SetOp); ok && limited {
				found = found || slices.ContainsFunc(setOp.Inputs, sortsOrGroups)
			}
		}
	}}.VisitQuery(w.Statement.Root.Syntax)
	return found
}

func sortsOrGroups(q *query.Query) bool {
	if len(q.OrderBy) > 0 {
		return true
	}
	switch body := q.Body.(type) {
	case *query.Select:
		return body.Distinct || body.Grouped
	case *query.SetOp:
		return slices.ContainsFunc(body.Inputs, sortsOrGroups)
	case *query.Query:
		return sortsOrGroups(body)
	}
	return false
}

func (w *writer) quantifiesOverIntersection() (found bool) {
	query.Visitor{Expr: func(e query.Expr) {
		if op, ok := e.(*query.Op); ok && op.Quantifies() {
			subquery, ok := op.Args[len(op.Args)-1].(*query.Subquery)
			found = found || ok && intersects(subquery.Query)
		}
	}}.VisitQuery(w.Statement.Root.Syntax)
	return found
}

func intersects(q *query.Query) bool {
	switch body := q.Body.(type) {
	case *query.SetOp:
		return body.Kind != query.Union || slices.ContainsFunc(body.Inputs, intersects)
	case *query.Query:
		return intersects(body)
	}
	return false
}
