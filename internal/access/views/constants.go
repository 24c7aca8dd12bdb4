package views

import (
	"fmt"
	"slices"

	"github.com/dcgen/dcgen/internal/sql/bind"
	"github.com/dcgen/dcgen/internal/sql/fragment"
	"github.com/dcgen/dcgen/internal/sql/query"
)

// disguiseConstants keeps the planner from learning that a view's column has only one value, if the query
// computes on that column and reads a second table (grammar.Fence.Disguise).
func (w *writer) disguiseConstants() {
	fence := w.grammar.Fence
	if fence == nil || fence.Disguise == "" || len(w.scans) == 0 || len(w.relations()) < 2 {
		return
	}
	computed := w.computedColumns()
	for _, s := range w.scans {
		constant := w.heldEqual(s)
		for i, c := range s.columns {
			// A mask may be a constant too.
			if computed[c.Key] && (constant[c.Key] || s.table.Mask(c.Name) != "") {
				s.columns[i].sql = fmt.Sprintf(fence.Disguise, c.sql)
			}
		}
	}
}

// computedColumns gives the keys of the columns that an operator, a function or an unwritten cast may be applied to.
func (w *writer) computedColumns() map[string]bool {
	plain := map[query.Expr]bool{}
	query.Visitor{
		Query: func(q *query.Query) {
			exprs := slices.Clone(q.OrderBy)
			if block, ok := q.Body.(*query.Select); ok {
				exprs = slices.Concat(exprs, block.GroupBy, block.Rollup)
				for _, item := range block.Items {
					exprs = append(exprs, item.Expr)
				}
			}
			for _, e := range exprs {
				plain[e] = true
			}
		},
		Expr: func(e query.Expr) {
			if compare, ok := e.(*query.Compare); ok && w.needsNoCast(compare) {
				plain[compare.Left], plain[compare.Right] = true, true
			}
		},
	}.VisitQuery(w.Statement.Root.Syntax)

	computed := map[string]bool{}
	for column, ref := range w.Statement.Columns() {
		switch {
		case plain[column]:
		case ref.Slot.Rel != nil:
			computed[ref.Slot.Origin().Key] = true
		default:
			computed[w.grammar.ColumnKey(column.Parts[len(column.Parts)-1])] = true
		}
	}
	return computed
}

// needsNoCast is true of a comparison with a literal, and of one between two stored columns of one type.
func (w *writer) needsNoCast(compare *query.Compare) bool {
	var origins []bind.Origin
	for _, side := range []query.Expr{compare.Left, compare.Right} {
		switch side := side.(type) {
		case *query.Literal:
			return true
		case *query.Column:
			if slot := w.Statement.Ref(side).Slot; slot.Rel != nil && w.isStoredValue(slot.Origin()) {
				origins = append(origins, slot.Origin())
			}
		}
	}
	return len(origins) == 2 && origins[0].Type.Name != "" && origins[0].Type == origins[1].Type
}

func (w *writer) isStoredValue(origin bind.Origin) bool {
	return origin.Table != nil && !origin.Converted && w.Tables[origin.Table].Mask(origin.Key) == ""
}

// heldEqual gives the keys of the columns that a view's conditions equate with a single value.
func (w *writer) heldEqual(s *scan) map[string]bool {
	parsed, refusal := fragment.Parse(w.grammar, s.rows.SQL())
	if refusal != nil {
		// There are no conditions, or the splice will refuse them.
		return nil
	}
	keys := map[string]bool{}
	equate := func(side, value query.Expr) {
		name, isName := side.(*query.Column)
		_, withName := value.(*query.Column)
		if isName && !withName && len(name.Parts) == 2 && name.Parts[0] == s.inner {
			keys[w.grammar.ColumnKey(name.Parts[1])] = true
		}
	}
	query.Visitor{Expr: func(e query.Expr) {
		switch e := e.(type) {
		case *query.Compare:
			if e.Op == query.Equal {
				equate(e.Left, e.Right)
				equate(e.Right, e.Left)
			}
		case *query.In:
			if len(e.List) == 1 {
				equate(e.X, e.List[0])
			}
		}
	}}.VisitExprs(parsed.Expr)
	return keys
}
