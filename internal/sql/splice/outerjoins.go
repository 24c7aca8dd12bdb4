package splice

import (
	"github.com/dcgen/dcgen/internal/sql/query"
)

// hintOptionalSides keeps each subquery on an outer join's optional side from becoming a join (grammar.Fence.NoSemijoin):
//
//	a LEFT JOIN b ON b.id IN (SELECT /*+ NO_SEMIJOIN() */ id FROM t, u WHERE t.n > 0)
func (s *Splicer) hintOptionalSides() {
	for subquery := range query.OptionalSubqueries(s.tree) {
		s.hint(subquery)
	}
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
