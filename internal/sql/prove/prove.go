package prove

import (
	"slices"

	"github.com/dcgen/dcgen/internal/sql/bind"
	"github.com/dcgen/dcgen/internal/sql/query"
)

// Goal is a filter on one column.
type Goal struct {
	// Column is the key of the column.
	Column string
	// Test recognises a predicate that is the filter, and returns its column.
	// Nullable says that the predicate can be true of NULL.
	Test func(e query.Expr) (column query.Expr, nullable bool)
	// Exact keeps the filter from passing between columns that differ on which texts are equal.
	Exact bool
	// Direct keeps the filter, inside an expression's subquery, from passing into a derived table or a CTE.
	Direct bool
	// Unsafe holds the subqueries whose conditions the engine may lose altogether. No scan under one is proved.
	Unsafe map[*query.Query]bool
	// Links lists the declared joins on which a table is the "one" side. If
	// set, such a table counts as filtered when its partner is.
	Links func(one *bind.Table) []Link
}

// Link is a declared join to a table's key.
type Link struct {
	Many              func(*bind.Table) bool
	ManyKeys, OneKeys []string
}

// Place is where a missing filter belongs.
type Place uint8

// The places.
const (
	InWhere Place = iota
	InJoin
	// InSubquery is for a scan that is sampled or ranked before any clause can filter it.
	InSubquery
	// Nowhere is for a scan under an Unsafe subquery.
	Nowhere
)

// Proof is the outcome of one goal.
type Proof struct {
	// Unproved holds the scans, of any table, that are not known to be filtered.
	Unproved map[*bind.Relation]Place

	statement *bind.Statement
	// demands holds, for a scan, the demand that last reached it.
	demands map[*bind.Relation]columnSet
	memo    memo
}

// Prove decides which scans of s are filtered. The error is bind.ErrTooIntricate.
func Prove(s *bind.Statement, goal Goal) (*Proof, error) {
	p := prover{Goal: goal, Proof: Proof{statement: s}}
	p.query(s.Root, nil, nil)
	if err := s.Budget.Err(); err != nil {
		return nil, err
	}
	return &p.Proof, nil
}

type prover struct {
	Goal
	Proof
	// carry is set by Carry, under which the goal passes between columns of any name.
	carry  *carry
	ctes   map[*bind.CTE]*cteVisits
	doubts doubts
	// assumed holds the hypothesis for each recursive CTE.
	assumed map[*bind.CTE][]bind.Col
}

// doubts are what the subqueries around the present scan keep the prover from believing.
type doubts struct {
	derivedTables bool // under a Direct goal
	everything    bool // under an Unsafe subquery
}

// cteVisits lets a CTE be proved once for each different demand on it.
type cteVisits struct {
	outer *facts
	made  []cteVisit
}

type cteVisit struct {
	demand []outputDemand
	doubts doubts
}

// outputDemand is a demand on an output of a query.
type outputDemand struct {
	bind.Col
	nullable bool
}

func (p *prover) spend(steps int) bool { return p.statement.Budget.Spend(steps) }

func (p *prover) query(q *bind.Query, demand []outputDemand, outer *facts) {
	if !p.spend(1 + len(demand)) {
		return
	}
	if q.Syntax.Limit != nil {
		demand = nil
	}
	for _, cte := range q.CTEs {
		if p.ctes == nil {
			p.ctes = map[*bind.CTE]*cteVisits{}
		}
		p.ctes[cte] = &cteVisits{outer: outer}
	}
	if q.Block != nil {
		p.block(q.Block, demand, outer)
	}
	for _, input := range q.Inputs {
		p.query(input.Query, branchDemand(input, demand), outer)
	}
	p.subqueries(q.Subqueries, outer)
	for _, cte := range q.CTEs {
		if !cte.Used {
			p.cte(cte, nil)
		}
	}
}

func branchDemand(input bind.Input, demand []outputDemand) []outputDemand {
	if input.From == nil {
		return demand
	}
	var mapped []outputDemand
	for _, w := range demand {
		w.Index = input.From[w.Index]
		if w.Index >= 0 {
			mapped = append(mapped, w)
		}
	}
	return mapped
}

func (p *prover) subqueries(list []*bind.Query, outer *facts) {
	around := p.doubts
	for _, q := range list {
		p.doubts = doubts{derivedTables: p.Direct, everything: around.everything || p.Unsafe[q.Syntax]}
		p.query(q, nil, outer)
	}
	p.doubts = around
}

func (p *prover) cte(cte *bind.CTE, demand []outputDemand) {
	if cte.Recursive {
		// A row that is discarded above may still have bred others.
		demand = nil
	}
	visits := p.ctes[cte]
	if !p.spend(len(visits.made) * (1 + len(demand))) {
		return
	}
	isThisVisit := func(v cteVisit) bool { return v.doubts == p.doubts && slices.Equal(v.demand, demand) }
	if !slices.ContainsFunc(visits.made, isThisVisit) {
		visits.made = append(visits.made, cteVisit{demand, p.doubts})
		p.query(cte.Query, demand, visits.outer)
	}
}

func (p *prover) block(block *bind.Block, demand []outputDemand, outer *facts) {
	syntax := block.Syntax
	var passed columnSet
	if !block.Windowed && syntax.Qualify == nil && len(syntax.DistinctOn) == 0 {
		for _, w := range demand {
			source := block.Sources[w.Index]
			if w.Key != "" {
				source.Key = w.Key
			}
			if source.Rel != nil && (!block.Aggregated || slices.Contains(block.GroupKeys, source)) {
				passed = passed.with(filtered{source, w.nullable})
			}
		}
	}
	byWhere, known := p.impliedOver(syntax.Where, nil, outer.and(p.factsOf(block.From)).and(passed), block.From)
	p.subqueries(block.Subqueries, known)
	if syntax.Sampled {
		p.node(block.From, nil, outer, InSubquery)
	} else {
		p.node(block.From, passed.union(byWhere), outer, InWhere)
	}
}

// node proves the scans under n. Demand may also speak of enclosing queries.
func (p *prover) node(n bind.Node, demand columnSet, outer *facts, place Place) {
	if !p.spend(1 + len(demand)) {
		return
	}
	switch n := n.(type) {
	case *bind.Relation:
		p.relation(n, demand.within(n), outer, place)
	case *bind.Join:
		p.join(n, demand.within(n), outer, place)
	}
}

func (p *prover) relation(r *bind.Relation, demand columnSet, outer *facts, place Place) {
	if r.Sampled {
		demand = nil
		place = InSubquery
	}
	if p.doubts.derivedTables && r.Table == nil {
		demand = nil
	}
	if p.doubts.everything {
		demand, place = nil, Nowhere
	}
	var outputs []outputDemand
	for _, m := range demand {
		outputs = append(outputs, outputDemand{m.slot.Col, m.nullable})
	}
	switch {
	case r.Table != nil && p.carry != nil:
		p.carry.reach(r, demand)
	case r.Table != nil && len(demand) == 0:
		if p.Unproved == nil {
			p.Unproved = map[*bind.Relation]Place{}
		}
		p.Unproved[r] = place
	case r.Table != nil:
		if p.demands == nil {
			p.demands = map[*bind.Relation]columnSet{}
		}
		p.demands[r] = demand
	case r.Query != nil:
		p.query(r.Query, outputs, outer)
	case r.CTE != nil && !r.SelfReference:
		p.cte(r.CTE, outputs)
	case r.Inner != nil:
		p.node(r.Inner, nil, outer, InSubquery)
	}
	p.subqueries(r.Subqueries, outer)
}

func (p *prover) join(join *bind.Join, demand columnSet, outer *facts, place Place) {
	known := outer.and(p.factsOf(join.Left)).and(p.factsOf(join.Right))
	if join.Syntax.Ranked {
		p.subqueries(join.Subqueries, known)
		p.node(join.Left, nil, outer, InSubquery)
		p.node(join.Right, nil, outer, InSubquery)
		return
	}
	// A side is preserved if its unmatched rows come out, padded with NULLs.
	kind := join.Syntax.Kind
	keepsLeft := kind == query.Left || kind == query.Full || kind == query.Anti
	keepsRight := kind == query.Right || kind == query.Full
	left, right := demand.within(join.Left), demand.within(join.Right)
	// A demand that NULL fails discards the padded rows.
	keepsLeft = keepsLeft && len(right.rejectingNull()) == 0
	keepsRight = keepsRight && len(left.rejectingNull()) == 0
	if keepsLeft {
		right = nil
	}
	if keepsRight {
		left = nil
	}

	matched, known := p.impliedOver(join.Syntax.On, join.Equal, known.and(left).and(right), join.Left, join.Right)
	p.subqueries(join.Subqueries, known)
	lateral, rightPlace := outer, place
	if !keepsRight {
		right = right.union(matched)
		lateral = p.alongJoins(join.Left, outer.and(p.factsOf(join.Left)).and(left).and(matched.within(join.Left)))
		if join.Syntax.On != nil {
			rightPlace = InJoin
		}
	}
	if !keepsLeft {
		left = left.union(matched)
	}
	p.node(join.Left, left, outer, place)
	p.node(join.Right, right, lateral, rightPlace)
}
