package splice

import (
	"slices"
	"strings"
	"sync"

	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/internal/sql/outline"
	"github.com/dcgen/dcgen/internal/sql/query"
)

// Splicer gathers the edits to one query. It changes the tree as it goes.
type Splicer struct {
	// outline is made when it is first needed, which in most dialects is seldom.
	outline func() *outline.Outline
	grammar *grammar.Grammar
	sql     string
	tree    *query.Query
	edits   []Edit
	// hints are comments that the parser would refuse. Each follows the word SELECT, and goes in after the proof.
	hints []Edit
	// subqueries holds, for each replaced name, the alias under which its subquery reads the table.
	subqueries map[*query.Named]string
	// wrapped holds what each guarded or dropped condition must have become.
	wrapped map[query.Expr]func(query.Comparer, query.Expr) bool
	// unplaced is set by an edit for which the parser gave no place.
	unplaced bool
}

// New starts on a text and its tree.
func New(g *grammar.Grammar, sql string, tree *query.Query) *Splicer {
	return &Splicer{
		outline: sync.OnceValue(func() *outline.Outline { return outline.New(g.Lexical, sql) }),
		grammar: g, sql: sql, tree: tree,
		subqueries: map[*query.Named]string{}, wrapped: map[query.Expr]func(query.Comparer, query.Expr) bool{},
	}
}

// textOf finds a block by its first item. It is nil if the parser gave that no place.
func (s *Splicer) textOf(block *query.Select) *outline.Block {
	first := block.Items[0].Span
	if first.End == 0 {
		return nil
	}
	return s.outline().BlockAt(first.Start)
}

// replace keeps text from running into a word or a quote on either side.
func (s *Splicer) replace(at query.Span, text string) {
	if at.End <= at.Start || at.End > len(s.sql) {
		s.unplaced = true
		return
	}
	joins := func(i int) bool {
		return i >= 0 && i < len(s.sql) && (s.grammar.Lexical.ContinuesWord(s.sql, i) || strings.ContainsRune("'\"`", rune(s.sql[i])))
	}
	if joins(at.Start - 1) {
		text = " " + text
	}
	if joins(at.End) {
		text += " "
	}
	s.edits = append(s.edits, Edit{at, text})
}

// RenameCTE gives a CTE another name where it is defined.
func (s *Splicer) RenameCTE(cte *query.CTE, name string) {
	s.replace(cte.Span, s.grammar.QuoteName(name))
	cte.Name = name
}

// Rename puts another name in the place of a table's or a CTE's. An alias that is not empty is added.
func (s *Splicer) Rename(named *query.Named, parts []string, alias string) {
	text := s.grammar.QuoteTable(parts)
	named.Parts = parts
	if alias == "" || named.Form == query.AsArgument {
		s.replace(named.Span, text)
		return
	}
	if named.Only {
		text = "ONLY " + text
	}
	s.place(named, text, alias)
}

// Replace puts a subquery in the place of a table's name. The subquery reads the table under the alias inner,
// and takes over the name's ONLY and its Suffix. An alias that is not empty is added.
func (s *Splicer) Replace(named *query.Named, subquery, inner, alias string) {
	s.subqueries[named] = inner
	if named.Suffix.End > 0 {
		s.replace(named.Suffix, "")
		named.Sampled = false
	}
	if named.Form == query.AsArgument {
		s.replace(whole(named), "(SELECT * FROM ("+subquery+"))")
	} else {
		s.place(named, "("+subquery+")", alias)
	}
	if s.grammar.BareSubqueries && named.Form == query.InFrom {
		s.unwrap(named)
	}
}

// unwrap removes the parentheses that hold a table alone, as in FROM (orders o).
func (s *Splicer) unwrap(named *query.Named) {
	text := s.outline()
	open := text.Index(named.Start) - 1
	if !text.Is(open, "(") {
		return
	}
	end := text.Closer(open)
	for i := text.Index(max(named.End, named.Suffix.End)); i < end; i++ {
		if text.Is(i, ",", "join", "straight_join") {
			return
		}
	}
	for ; text.Is(open, "(") && text.Closer(open) == end; open, end = open-1, end+1 {
		s.replace(text.Span(open, open), " ")
		s.replace(text.Span(end, end), " ")
	}
}

func (s *Splicer) place(named *query.Named, text, alias string) {
	if alias != "" {
		text += " AS " + s.grammar.QuoteName(alias)
		named.Alias = query.Alias{Name: alias}
	}
	if named.Form == query.AsQuery {
		text = "SELECT * FROM " + text
	}
	s.replace(whole(named), text)
}

func whole(named *query.Named) query.Span {
	if named.Whole.End > 0 {
		return named.Whole
	}
	return named.Span
}

// Requalify puts an alias in the place of the first so many parts of a column, a star or a method call.
func (s *Splicer) Requalify(e query.Expr, parts int, alias string) {
	var at query.Span
	var name *[]string
	switch e := e.(type) {
	case *query.Column:
		at, name = e.Span, &e.Parts
	case *query.Star:
		at, name = e.Span, &e.Qualifier
	case *query.Call:
		at, name = e.Span, &e.Qualifier
	}
	s.replace(s.outline().Name(at.Start, parts), s.grammar.QuoteName(alias))
	*name = append([]string{alias}, (*name)[parts:]...)
}

// RenameCall calls another built-in.
func (s *Splicer) RenameCall(call *query.Call, name string) {
	s.replace(s.outline().Name(call.Start, len(call.Qualifier)+1), name)
	call.Qualifier = nil
	call.Name = name
}

// Guard puts a condition under CASE WHEN alias.column IS NOT FALSE.
func (s *Splicer) Guard(term Term, alias, column string) {
	guard := s.grammar.QuoteName(alias) + "." + s.grammar.QuoteName(column)
	s.edits = append(s.edits, Insert(term.At.Start, " CASE WHEN "+guard+" IS NOT FALSE THEN "), Insert(term.At.End, " END "))
	s.wrapped[term.Expr] = func(c query.Comparer, after query.Expr) bool {
		choice, ok := after.(*query.Case)
		return ok && len(choice.Conditions) == 1 && len(choice.Results) == 1 && c.Exprs(term.Expr, choice.Results[0])
	}
}

// Drop puts TRUE in the place of a condition.
func (s *Splicer) Drop(term Term) {
	s.edits = slices.DeleteFunc(s.edits, func(e Edit) bool { return within(e.At, term.At) })
	s.replace(term.At, "TRUE")
	s.wrapped[term.Expr] = func(_ query.Comparer, after query.Expr) bool {
		literal, ok := after.(*query.Literal)
		return ok && literal.Kind == query.Bool && literal.Text == "true"
	}
}

// GroupBy adds columns of one table to the front of a GROUP BY. The name "*" is the whole row.
// Inside is any place in the block that is in none of its subqueries.
func (s *Splicer) GroupBy(block *query.Select, inside query.Span, alias string, columns []string) {
	text := s.outline().BlockAt(inside.Start)
	if text == nil || text.GroupKeys == 0 {
		s.unplaced = true
		return
	}
	var written string
	var keys []query.Expr
	for _, name := range columns {
		if name == "*" {
			written += s.grammar.QuoteName(alias) + ".*, "
			keys = append(keys, &query.Star{Qualifier: []string{alias}})
		} else {
			written += s.grammar.QuoteName(alias) + "." + s.grammar.QuoteName(name) + ", "
			keys = append(keys, &query.Column{Parts: []string{alias, name}})
		}
	}
	// Insertions at one place keep their order, and the newest keys must come first.
	s.edits = slices.Insert(s.edits, 0, Insert(text.GroupKeys, " "+written))
	block.GroupBy = append(keys, block.GroupBy...)
}

func within(inner, outer query.Span) bool {
	return outer.Start <= inner.Start && inner.End <= outer.End
}
