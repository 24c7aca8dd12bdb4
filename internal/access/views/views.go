package views

import (
	"context"

	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/internal/sql/hazard"
	"github.com/dcgen/dcgen/internal/sql/query"
	"github.com/dcgen/dcgen/internal/sql/splice"

	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/internal/sql/bind"
)

// Request is a query that has passed its checks.
type Request struct {
	Policy *policy.Policy
	View   policy.View
	SQL    string
	// Statement is SQL, bound. Write changes its tree.
	Statement *bind.Statement
	Tables    map[*bind.Table]*policy.Table
	// StopClocks replaces each clock that advances with one that stands still.
	StopClocks bool
}

// writer rewrites one query.
type writer struct {
	Request
	grammar *grammar.Grammar
	splicer *splice.Splicer
	// scans are those that get a view, in the order of the statement's.
	scans  []*scan
	byNode map[*bind.Relation]*scan
	result Query
	// numbers tells the fresh names apart.
	numbers map[place]int
	// words are those of the agent's text, in lower case.
	words map[string]bool
	reads map[*bind.Relation][]bind.Read
	// certain gives, for the place of a name, the relation that it is surely a column of.
	certain map[query.Span]*bind.Relation
	// terms holds the filters whose text was found, and hazards what was found of the query. Both may be nil.
	terms   map[query.Expr]splice.Term
	hazards *hazard.Report
	// inScan says that hidden rows must not leave their scans, since not every view is fenced.
	inScan    bool
	allFenced bool
	// unaliased holds the scans that have no alias, by schema and name.
	unaliased map[[2]string][]*bind.Relation
}

// Write returns the text to run. The error is a *query.Error or a policy.Refusal, which refuse the query, or the database's.
func Write(ctx context.Context, r Request) (Query, error) {
	w := &writer{Request: r, grammar: r.Policy.Grammar, byNode: map[*bind.Relation]*scan{}, numbers: map[place]int{}}
	w.result = Query{asked: r.SQL, originals: map[string]string{}}
	w.splicer = splice.New(w.grammar, r.SQL, r.Statement.Root.Syntax)
	if err := w.refuseReservedNames(); err != nil {
		return Query{}, err
	}
	if err := w.findScans(ctx); err != nil {
		return Query{}, err
	}
	w.findHazards()
	w.disguiseConstants()
	w.renameCTEs()
	w.renameTables()
	if err := w.refuseAmbiguousTables(); err != nil {
		return Query{}, err
	}
	if w.StopClocks {
		w.stopClocks()
	}
	if err := w.protect(); err != nil {
		return Query{}, err
	}
	for _, s := range w.scans {
		w.splicer.Replace(s.Syntax, w.view(s), s.inner, s.addedAlias)
	}
	w.keepGrouping()
	text, refusal := w.splicer.Finish()
	if refusal != nil {
		return Query{}, refusal
	}
	w.result.SQL = text
	return w.result, nil
}
