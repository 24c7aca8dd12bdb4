package splice

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/dcgen/dcgen/internal/sql/query"
)

// Finish returns the edited text, if it parses to the changed tree.
func (s *Splicer) Finish() (string, *query.Error) {
	if s.grammar.Scoping.NamesByText.Holds() {
		if refusal := s.keepNames(); refusal != nil {
			return "", refusal
		}
	}
	unsafe := &query.Error{Message: "the tables of this query could not be safely replaced by your views of them; write it more plainly"}
	text, err := Edited(s.sql, s.edits)
	if err != nil || s.unplaced {
		return "", unsafe
	}
	after, refusal := s.grammar.ParseEdited(text)
	if refusal != nil && refusal.Fault == query.TooLarge {
		return "", TooLarge()
	}
	if refusal != nil {
		unsafe.Panic = refusal.Panic
		return "", unsafe
	}
	if !s.comparer().Queries(s.tree, after) {
		return "", unsafe
	}
	if s.grammar.Fence != nil && len(s.subqueries) > 0 {
		return New(s.grammar, text, after).avoidFaults()
	}
	if len(s.hints) > 0 {
		if text, err = Edited(s.sql, slices.Concat(s.hints, s.edits)); err != nil {
			return "", unsafe
		}
	}
	return text, nil
}

// avoidFaults is a second pass, since the subqueries of the views' own conditions are only in the new tree.
func (s *Splicer) avoidFaults() (string, *query.Error) {
	if s.grammar.Fence.DropsLookupFilters {
		s.joinLookups()
	}
	if s.grammar.Fence.NoSemijoin != "" {
		s.hintOptionalSides()
	}
	if len(s.edits) == 0 && len(s.hints) == 0 && !s.unplaced {
		return s.sql, nil
	}
	return s.Finish()
}

// TooLarge refuses a query that its views take past the limits.
func TooLarge() *query.Error {
	return &query.Error{Message: "with your views of its tables the query is too long or too deeply nested; split it"}
}

func (s *Splicer) comparer() query.Comparer {
	var c query.Comparer
	c.Table = func(before, after query.Table) (equal, decided bool) {
		named, _ := before.(*query.Named)
		inner, replaced := s.subqueries[named]
		if !replaced {
			return false, false
		}
		view, ok := after.(*query.Derived)
		return ok && view.Alias.Name == named.Alias.Name && slices.Equal(view.Alias.Columns, named.Alias.Columns) &&
			view.Sampled == named.Sampled && reads(view, s.grammar.Fold(inner)), true
	}
	c.Expr = func(before, after query.Expr) (equal, decided bool) {
		if became := s.wrapped[before]; became != nil {
			return became(c, after), true
		}
		return false, false
	}
	return c
}

// reads reports whether a subquery selects from one table, under this alias, through any number of others.
func reads(table query.Table, alias string) bool {
	switch table := table.(type) {
	case *query.Named:
		return table.Alias.Name == alias
	case *query.Join:
		_, isFence := table.Right.(*query.Generated)
		return isFence && reads(table.Left, alias)
	case *query.Derived:
		switch body := table.Query.Body.(type) {
		case *query.Select:
			return reads(body.From, alias)
		case *query.Query:
			// The name stood in parentheses of its own.
			return reads(&query.Derived{Query: body}, alias)
		}
	}
	return false
}

// keepNames gives an alias to each item that the engine would name after an edited text.
func (s *Splicer) keepNames() *query.Error {
	var starts []int
	for _, edit := range slices.Concat(s.edits, s.hints) {
		starts = append(starts, edit.At.Start)
	}
	slices.Sort(starts)
	var refusal *query.Error
	query.Visitor{
		Query: func(q *query.Query) {
			block, ok := q.Body.(*query.Select)
			for i := 0; ok && i < len(block.Items); i++ {
				s.keepName(&block.Items[i], starts, q == s.tree)
			}
		},
		Table: func(table query.Table) {
			// A pivot names its columns, or fills them, with the text of its expressions.
			if pivot, ok := table.(*query.Reshaped); ok && s.grammar.Scoping.NestedStarsExpand.Holds() && s.holdsView(pivot.Exprs...) {
				refusal = &query.Error{Span: pivot.Span, Message: "a subquery on this table cannot stand in a PIVOT; compute it in a WITH first"}
			}
		},
	}.VisitQuery(s.tree)
	return refusal
}

func (s *Splicer) keepName(item *query.Item, editStarts []int, outermost bool) {
	if _, bare := item.Expr.(*query.Column); bare || item.Alias != "" || item.Unwritten || query.HasStar(item.Expr) {
		return
	}
	if item.End == 0 {
		s.unplaced = s.unplaced || s.holdsView(item.Expr)
		return
	}
	if next := sort.SearchInts(editStarts, item.Start); next == len(editStarts) || editStarts[next] >= item.End {
		return
	}
	item.Alias = s.grammar.Fold(outputName(s.sql, item.Span, outermost))
	s.edits = append(s.edits, Insert(item.End, " AS "+s.grammar.QuoteName(item.Alias)+" "))
}

// outputName keeps to what MySQL allows: 255 characters, 64 in a subquery, and none past U+FFFF.
func outputName(sql string, at query.Span, outermost bool) string {
	name, longest := []rune(sql[at.Start:min(at.End, at.Start+1024)]), 64
	if outermost {
		longest = 255
	}
	if len(name) > longest {
		// The offset keeps two long names apart.
		name = append(name[:longest-10], []rune(fmt.Sprint("~", at.Start))...)
	}
	return strings.Map(func(r rune) rune {
		if r > 0xFFFF {
			return '?'
		}
		return r
	}, string(name))
}

func (s *Splicer) holdsView(exprs ...query.Expr) bool {
	found := false
	query.Visitor{Table: func(table query.Table) {
		named, _ := table.(*query.Named)
		found = found || s.subqueries[named] != ""
	}}.VisitExprs(exprs...)
	return found
}
