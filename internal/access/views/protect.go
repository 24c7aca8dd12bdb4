package views

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/sql/bind"
	"github.com/dcgen/dcgen/internal/sql/hazard"
	"github.com/dcgen/dcgen/internal/sql/query"
	"github.com/dcgen/dcgen/internal/sql/splice"
	"github.com/dcgen/dcgen/runtime/contract"
)

// findHazards analyses the query if any view hides rows, or needs a filter moved into it. It comes before any edit.
func (w *writer) findHazards() {
	needed := slices.ContainsFunc(w.scans, func(s *scan) bool {
		return w.grammar.Fence != nil && len(s.rows.Conditions) > 0 || s.starsOverInvisible()
	})
	if !needed && !w.mergesWrongly() {
		return
	}
	w.hazards = hazard.Find(w.grammar, w.Statement, func(bound *bind.Table, key string) bool {
		table := w.Tables[bound]
		return key == "" && len(table.Terms.Masks) > 0 || table.Mask(key) != ""
	})
}

// starsOverInvisible reports that the query names a column which it also expects a star to leave out.
func (s *scan) starsOverInvisible() bool {
	return s.whole && slices.ContainsFunc(s.columns, func(c column) bool { return c.Invisible })
}

// protect decides which views are fenced, and guards the filters on the others.
func (w *writer) protect() error {
	if w.hazards == nil {
		return nil
	}
	if err := w.refuseKnownFaults(); err != nil {
		return err
	}
	var guarded []hazard.Filter
	switch fence := w.grammar.Fence; {
	case fence == nil:
	case w.mergesWrongly():
		for _, s := range w.scans {
			s.fenced = true
		}
	case fence.FiltersInScan && !slices.ContainsFunc(w.scans, (*scan).mayHideRowsAboveItsScan):
		// Even the result's sort keys may be computed before a join, in a parallel plan.
		w.inScan = w.hazards.Any() || w.hazards.InResult
		guarded = w.fenceOrGuard()
	case w.hazards.Any(), w.hazards.InResult && slices.ContainsFunc(w.scans, (*scan).joinsToHideRows):
		// Such an engine may sort or aggregate a table's rows before it joins them to their owners.
		w.fenceAll()
	}
	w.findTerms(guarded)
	w.guard(guarded)
	for _, s := range w.scans {
		if err := w.moveInvisible(s); err != nil {
			return err
		}
	}
	return nil
}

// mayHideRowsAboveItsScan is true of a database's own view, which may join before it meets the caller's condition.
func (s *scan) mayHideRowsAboveItsScan() bool {
	return len(s.rows.Conditions) > 0 && !slices.ContainsFunc(s.table.Stored().Columns, func(c contract.Column) bool { return c.InTable })
}

func (s *scan) joinsToHideRows() bool { return s.rows.hasSubquery() || s.mayHideRowsAboveItsScan() }

// fenceOrGuard fences what each hazardous filter may meet, and returns those that can be guarded where they stand.
func (w *writer) fenceOrGuard() (guarded []hazard.Filter) {
	const mostGuarded = 32
	for _, filter := range w.hazards.Filters {
		// The guard is a further column, which a star would show.
		if s := w.byNode[filter.Own]; s != nil && len(s.rows.Conditions) > 0 && !s.whole && !s.rest && len(guarded) < mostGuarded {
			guarded = append(guarded, filter)
		} else {
			w.fence(filter)
		}
	}
	return guarded
}

// guard wraps filters in CASE. If one has to stand bare after all, so do the others, behind fences.
func (w *writer) guard(filters []hazard.Filter) {
	bare := func(filter hazard.Filter) bool {
		_, found := w.terms[filter.Expr]
		return !found || w.byNode[filter.Own].fenced
	}
	if slices.ContainsFunc(filters, bare) {
		for _, filter := range filters {
			w.fence(filter)
		}
		return
	}
	for _, filter := range filters {
		s := w.byNode[filter.Own]
		s.guard = s.inner + "visible"
		w.splicer.Guard(w.terms[filter.Expr], s.alias, s.guard)
	}
}

func (w *writer) fence(filter hazard.Filter) {
	if filter.Anywhere {
		w.fenceAll()
		return
	}
	for _, r := range filter.Scans {
		if s := w.byNode[r]; s != nil && len(s.rows.Conditions) > 0 {
			s.fenced = true
		}
	}
}

func (w *writer) fenceAll() {
	for i := 0; !w.allFenced && i < len(w.scans); i++ {
		w.scans[i].fenced = len(w.scans[i].rows.Conditions) > 0
	}
	w.allFenced = true
}

// findTerms gets the text of the filters that will be guarded, copied or moved.
func (w *writer) findTerms(guarded []hazard.Filter) {
	var wanted []query.Expr
	for _, filter := range guarded {
		wanted = append(wanted, filter.Expr)
	}
	copies := len(guarded) > 0 || slices.ContainsFunc(w.scans, func(s *scan) bool { return s.fenced })
	for _, r := range w.Statement.Scans {
		moves := w.byNode[r] != nil && w.byNode[r].starsOverInvisible()
		for _, term := range w.hazards.Terms[r] {
			if moves || copies && term.Harmless {
				wanted = append(wanted, term.Expr)
			}
		}
	}
	w.terms = w.splicer.Terms(wanted)
}

// narrowing lists the conditions that can go inside a relation's fence: its own harmless filters or, if it has
// none, a test that its key is among those of a table that has some. Path holds the relations on the way here.
func (w *writer) narrowing(r *bind.Relation, path []*bind.Relation) []string {
	// Under an alias list the filters have other names for the columns.
	if len(r.Syntax.Alias.Columns) > 0 {
		return nil
	}
	var conditions []string
	for _, term := range w.hazards.Terms[r] {
		found, ok := w.terms[term.Expr]
		if ok && term.Harmless && (!term.Correlated || w.grammar.Fence.SeesOuterQuery && len(path) == 0) {
			conditions = append(conditions, "("+found.Text+")")
		}
	}
	const longestPath = 2
	if len(conditions) > 0 || len(path) >= longestPath {
		return conditions
	}
	for _, link := range w.hazards.Links[r] {
		other := link.Other.Rel
		s := w.byNode[other]
		// An enclosing query's rows must really be gone, or the subquery would give them a wrong answer on the way.
		if slices.Contains(path, other) || link.Correlated && (s == nil || !s.fenced) {
			continue
		}
		if narrowed := w.narrowing(other, append(slices.Clip(path), r)); len(narrowed) > 0 {
			return []string{w.keyAmong(link, narrowed)}
		}
	}
	return nil
}

func (w *writer) keyAmong(link hazard.Link, narrowed []string) string {
	other := link.Other.Rel
	source := w.stored(other)
	if s := w.byNode[other]; s != nil {
		source = "(" + w.callersTable(s, false) + ") AS " + w.aliasOf(other)
	} else if other.Syntax.Alias.Name != "" {
		source += " AS " + w.aliasOf(other)
	}
	return fmt.Sprintf("%s IN (SELECT %s FROM %s WHERE %s)", w.slotName(link.Column), w.slotName(link.Other), source, strings.Join(narrowed, " AND "))
}

func (w *writer) aliasOf(r *bind.Relation) string {
	if s := w.byNode[r]; s != nil {
		return w.grammar.QuoteName(s.alias)
	}
	return w.grammar.QuoteName(r.Name)
}

func (w *writer) slotName(slot bind.Slot) string {
	return w.aliasOf(slot.Rel) + "." + w.grammar.QuoteName(slot.Rel.Shape.Columns[slot.Index].Name)
}

// moveInvisible takes the filters on columns such as _PARTITIONTIME into the view, so that a star over it does not show them.
func (w *writer) moveInvisible(s *scan) error {
	if !s.starsOverInvisible() {
		return nil
	}
	moved := map[query.Span]bool{}
	for _, read := range w.reads[s.Relation] {
		if !slices.ContainsFunc(s.columns, func(c column) bool { return c.Invisible && c.Key == read.Key }) {
			continue
		}
		term, ok := w.movableTerm(s, read.At)
		if !ok {
			return &query.Error{Span: read.At, Message: fmt.Sprintf(
				"beside a star, %s can stand only in a filter of its own on %s; name the columns that you need", read.Key, s.table.Name)}
		}
		if !moved[term.At] {
			moved[term.At] = true
			s.moved = append(s.moved, "("+term.Text+")")
			w.splicer.Drop(term)
		}
	}
	return nil
}

func (w *writer) movableTerm(s *scan, holding query.Span) (splice.Term, bool) {
	for _, term := range w.hazards.Terms[s.Relation] {
		found, ok := w.terms[term.Expr]
		safe := term.Harmless || w.grammar.Fence == nil || len(s.rows.Conditions) == 0
		if ok && safe && term.Movable && !term.Correlated && found.At.Start <= holding.Start && holding.End <= found.At.End {
			return found, true
		}
	}
	return splice.Term{}, false
}
