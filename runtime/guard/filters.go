package guard

import (
	"fmt"
	"slices"

	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/internal/sql/bind"
	"github.com/dcgen/dcgen/internal/sql/prove"
	"github.com/dcgen/dcgen/internal/sql/query"
	"github.com/dcgen/dcgen/runtime/contract"
)

// proof is the outcome for one filter, which tables of one tenant rule share.
type proof struct {
	filter   policy.Filter
	exact    bool
	unproved map[*bind.Relation]prove.Place
}

// checkFilters applies required_filter_values and required_filter to every scan.
func (c *checker) checkFilters() {
	var proofs []proof
	key := c.policy.Grammar.ColumnKey
	for _, table := range c.tables {
		for _, filter := range table.Filters(c.view.Principal) {
			c.verdict.confidential = c.verdict.confidential || filter.Limited
			i := slices.IndexFunc(proofs, func(p proof) bool {
				return p.filter.Limited == filter.Limited && key(p.filter.Column.Name) == key(filter.Column.Name) &&
					slices.Equal(p.filter.Values, filter.Values) && p.exact == c.restsOnProof(filter)
			})
			if i < 0 {
				outcome, err := prove.Prove(c.statement, c.goal(filter))
				if err != nil {
					c.giveUp(err)
					return
				}
				i = len(proofs)
				proofs = append(proofs, proof{filter, c.restsOnProof(filter), outcome.Unproved})
			}
			for _, scan := range c.statement.Scans {
				if place, failed := proofs[i].unproved[scan]; failed && scan.Table == table.Bound && !c.full() {
					c.missingFilter(filter, scan, place)
				}
			}
		}
	}
}

func (c *checker) goal(filter policy.Filter) prove.Goal {
	goal := prove.Goal{Column: c.policy.Grammar.ColumnKey(filter.Column.Name), Test: c.narrows, Links: c.links}
	if filter.Limited {
		goal.Test = c.limitsTo(filter.Values)
		goal.Links = nil
		goal.Exact = c.restsOnProof(filter)
	}
	// An engine that can lose a subquery's filter is kept from it only in a query with views.
	if fence := c.policy.Grammar.Fence; goal.Exact && fence != nil {
		goal.Direct = fence.DropsLookupFilters
		if fence.NoSemijoin != "" {
			goal.Unsafe = query.OptionalSubqueries(c.statement.Root.Syntax)
		}
	}
	return goal
}

// restsOnProof reports whether the proof alone keeps other rows out. A view does so under any collation.
func (c *checker) restsOnProof(filter policy.Filter) bool {
	return !c.prepare || c.normalizes() || filter.Rule.Enforcement != contract.Block
}

func (c *checker) missingFilter(filter policy.Filter, scan *bind.Relation, place prove.Place) {
	table := scan.Table.Name
	if filter.Limited && len(filter.Values) == 0 {
		c.broke(filter.Rule, CheckRequiredFilterValues, scan.At,
			fmt.Sprintf("you have no %s values that allow reading %s; do not use that table", filter.Column.Name, table))
		return
	}
	if place == prove.Nowhere {
		c.broke(filter.Rule, CheckRequiredFilterValues, scan.At, fmt.Sprintf(
			"this engine can lose a filter on %s in a subquery under an outer join; join to the table, or to a SELECT DISTINCT of it, instead", table))
		return
	}
	where := map[prove.Place]string{
		prove.InWhere:    "to the WHERE clause of the SELECT that reads %s, outside any OR",
		prove.InJoin:     "to the join on %s",
		prove.InSubquery: "in a subquery that reads only %s, before it is sampled, pivoted or matched",
	}[place]
	where = fmt.Sprintf(where, table)
	column := c.policy.Spell(scan.Name) + "." + c.policy.Spell(filter.Column.Name)
	if filter.Limited {
		c.broke(filter.Rule, CheckRequiredFilterValues, scan.At, fmt.Sprintf("add `%s` %s", c.policy.Predicate(column, filter), where))
		return
	}
	c.broke(filter.Rule, CheckRequiredFilter, scan.At,
		fmt.Sprintf("add a comparison of `%s` with a fixed value (=, IN, <, > or BETWEEN) %s", column, where))
}

// narrows recognises a comparison of a column with something that has no columns.
func (c *checker) narrows(e query.Expr) (column query.Expr, nullable bool) {
	constant := c.statement.IsConstant
	switch e := e.(type) {
	case *query.Compare:
		if constant(e.Right) {
			return e.Left, false
		} else if constant(e.Left) {
			return e.Right, false
		}
	case *query.In:
		if !slices.ContainsFunc(e.List, func(value query.Expr) bool { return !constant(value) }) {
			return e.X, false
		}
	case *query.Between:
		if constant(e.Low) && constant(e.High) {
			return e.X, false
		}
	case *query.IsNull:
		return e.X, true
	}
	return nil, false
}

// links lists the declared joins that find at most one row of a table.
func (c *checker) links(one *bind.Table) []prove.Link {
	var links []prove.Link
	add := func(many, key contract.Key) {
		if c.policy.Key(key.Table) == c.policy.Key(one.Name) {
			links = append(links, prove.Link{
				Many:     func(t *bind.Table) bool { return c.policy.Key(t.Name) == c.policy.Key(many.Table) },
				ManyKeys: c.keys(many),
				OneKeys:  c.keys(key),
			})
		}
	}
	for _, join := range c.policy.Relationships(one.Name) {
		if join.Type == contract.ManyToOne || join.Type == contract.OneToOne {
			add(join.From, join.To)
		}
		if join.Type == contract.OneToMany || join.Type == contract.OneToOne {
			add(join.To, join.From)
		}
	}
	return links
}

func (c *checker) keys(end contract.Key) []string {
	keys := make([]string, len(end.Columns))
	for i, name := range end.Columns {
		keys[i] = c.policy.Grammar.ColumnKey(name)
	}
	return keys
}
