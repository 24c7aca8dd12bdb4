package prove

import (
	"slices"

	"github.com/dcgen/dcgen/internal/bind"
	"github.com/dcgen/dcgen/internal/query"
)

// implied returns the columns that must pass the filter wherever e is true and
// the given pairs are equal.
func (p *prover) implied(e query.Expr, equal [][2]bind.Slot, known *knowledge) marks {
	var found marks
	var choices []*query.Logic
	equal = slices.Clip(equal)
	for _, term := range query.Conjuncts(nil, e) {
		p.spend(1 + len(found))
		if choice, ok := term.(*query.Logic); ok {
			choices = append(choices, choice)
		} else if pair, ok := p.statement.Equality(term); ok {
			equal = append(equal, pair)
		} else if column, nullable := p.Test(term); column != nil {
			if slot, ok := p.statement.Resolve(column); ok && p.isGoal(slot) {
				found = found.with(mark{slot, nullable})
			}
		}
	}
	found = p.spread(found, equal, known)
	if len(choices) == 0 {
		return found
	}
	for _, choice := range choices {
		found = found.union(p.impliedByEach(choice.Args, known.and(found)))
	}
	return p.spread(found, equal, known)
}

func (p *prover) impliedByEach(branches []query.Expr, known *knowledge) marks {
	common := p.implied(branches[0], nil, known)
	for _, branch := range branches[1:] {
		if len(common) == 0 {
			break
		}
		common = common.shared(p.implied(branch, nil, known))
	}
	return common
}

func (p *prover) isGoal(slot bind.Slot) bool {
	origin := slot.Origin()
	return origin.Stored && origin.Key == p.Column
}

// spread follows equalities until nothing more is learnt.
func (p *prover) spread(found marks, equal [][2]bind.Slot, known *knowledge) marks {
	for before := -1; len(equal) > 0 && before != len(found); {
		before = len(found)
		for _, pair := range equal {
			p.spend(1)
			for _, way := range [2][2]bind.Slot{pair, {pair[1], pair[0]}} {
				from, to := way[0], way[1]
				switch {
				case p.isGoal(from) && p.isGoal(to) && from.Origin().Type.Like(to.Origin().Type):
					if p.knows(known.and(found), from, false) {
						found = found.with(mark{slot: from}).with(mark{slot: to})
					}
				case p.Links != nil && p.isLinked(from, to, equal) && p.knows(known.and(found), from, true):
					found = found.with(mark{slot: to})
				}
			}
		}
	}
	return found
}

// knows looks slot up. With anyColumn, a mark on any column of the same scan will do.
func (p *prover) knows(known *knowledge, slot bind.Slot, anyColumn bool) bool {
	for ; known != nil; known = known.parent {
		p.spend(1 + len(known.marks))
		for _, m := range known.marks {
			if m.slot == slot || anyColumn && m.slot.Rel == slot.Rel && sameScan(m.slot, slot) {
				return true
			}
		}
	}
	return false
}

// sameScan reports whether two columns of a relation come from one scan.
func sameScan(a, b bind.Slot) bool {
	return a.Rel.Scan() != nil && a.Origin().Table == b.Origin().Table
}

// isLinked reports whether many = one is part of a whole declared key.
func (p *prover) isLinked(many, one bind.Slot, equal [][2]bind.Slot) bool {
	manyTable, oneTable := many.Origin().Table, one.Origin().Table
	if manyTable == nil || oneTable == nil || many.Rel == one.Rel {
		return false
	}
	return slices.ContainsFunc(p.Links(oneTable), func(link Link) bool {
		p.spend(len(equal))
		return link.Many(manyTable) && slices.Contains(link.OneKeys, one.Origin().Key) &&
			bind.Equates(equal, many.Rel, link.ManyKeys, one.Rel, link.OneKeys)
	})
}
