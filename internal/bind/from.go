package bind

import (
	"fmt"
	"math"
	"slices"

	"github.com/dcgen/dcgen/internal/query"
)

// surroundings is what an entry of a FROM clause can see.
type surroundings struct {
	// outer is the enclosing queries; left adds the tables to the left.
	outer, left *scope
	ctes        *cteScope
	block       *Block
}

func (b *binder) from(table query.Table, around surroundings) Node {
	b.out.Budget.Spend(1)
	switch table := table.(type) {
	case *query.Named:
		return b.named(table, around.ctes)
	case *query.Derived:
		visible := around.outer
		switch {
		case table.Lateral, table.Grouping && b.Grammar.Scoping.OnSeesLeft:
			visible = around.left
		case table.Grouping:
			visible = doubtful(around.left, around.outer)
		case b.Grammar.Scoping.FromMaySeeMore:
			visible = optional(around.left, around.outer)
		}
		inner := b.query(table.Query, visible, around.ctes, false)
		return b.relation(&Relation{Query: inner, Shape: inner.Shape, Sampled: table.Sampled}, table.Alias)
	case *query.Generated:
		r := &Relation{Shape: anything, generated: true}
		if table.Closed {
			r.Shape = b.shapeOf(table.Columns)
		}
		at := site{scope: around.left, ctes: around.ctes, subqueries: &r.Subqueries}
		for _, e := range table.Exprs {
			if call, ok := e.(*query.Call); ok {
				b.call(at, call, true)
			} else {
				b.expr(at, e)
			}
		}
		return b.relation(r, table.Alias)
	case *query.Reshaped:
		return b.reshaped(table, around)
	case *query.Join:
		return b.join(table, around)
	}
	return nil
}

// relation numbers r and applies its alias.
func (b *binder) relation(r *Relation, alias query.Alias) *Relation {
	b.relations++
	r.id = b.relations
	if alias.Name != "" {
		r.Name, r.path = alias.Name, nil
	}
	r.key, r.scan = b.key(r.Name), r.findScan()
	r.otherKey, r.unsureName = b.key(alias.Other), alias.Unsure
	if b.Grammar.Scoping.RowsFirst {
		r.path = nil
	}
	var exact bool
	r.Shape, exact = b.rename(r.Shape, alias.Columns)
	r.renamed = !exact
	return r
}

func (b *binder) named(ref *query.Named, ctes *cteScope) *Relation {
	r := &Relation{Name: ref.Parts[len(ref.Parts)-1], Shape: anything, At: ref.Span, Sampled: ref.Sampled}
	if len(ref.Parts) == 1 {
		cte, refused := b.findCTE(ref, ctes)
		if cte != nil {
			r.CTE, r.Shape, r.SelfReference = cte, cte.shape, cte.state == cteRecursing
			cte.Recursive = cte.Recursive || r.SelfReference
			cte.Used = cte.Used || !r.SelfReference
		}
		if cte != nil || refused {
			return b.relation(r, ref.Alias)
		}
	}
	r.path = ref.Parts
	table, refusal := b.Catalog(ref.Parts)
	if table == nil {
		b.problem(BadTable, ref.Span, refusal)
		return b.relation(r, ref.Alias)
	}
	r.Table, r.Shape = table, table.Shape
	b.out.Scans = append(b.out.Scans, r)
	return b.relation(r, ref.Alias)
}

func (b *binder) reshaped(table *query.Reshaped, around surroundings) *Relation {
	r := &Relation{Shape: anything, At: table.Span, Inner: b.from(table.Source, around)}
	b.exprs(site{scope: &scope{from: r.Inner, parent: around.left}, ctes: around.ctes, subqueries: &r.Subqueries}, table.Exprs...)
	if table.UsesAll {
		for _, source := range Relations(nil, r.Inner) {
			b.readAll(source, ByReshaping, table.Span)
		}
	}
	return b.relation(r, table.Alias)
}

func (b *binder) join(syntax *query.Join, around surroundings) *Join {
	if !syntax.Step {
		b.out.Joins++
	}
	join := &Join{Syntax: syntax, first: b.relations + 1}
	join.Left = b.from(syntax.Left, around)
	right := around
	right.left = &scope{from: join.Left, parent: around.left, block: around.block}
	if _, nested := syntax.Right.(*query.Join); nested && b.Grammar.Scoping.GroupsHideLeft {
		right.left = doubtful(right.left, around.outer)
	}
	if join.Right = b.from(syntax.Right, right); join.Right == nil {
		join.Right = b.relation(&Relation{Shape: nothing}, query.Alias{})
	}
	join.last = b.relations

	names := syntax.Using
	if syntax.Natural {
		names = b.commonNames(join)
	}
	for _, name := range names {
		b.merge(join, name)
	}
	if b.Grammar.Scoping.UsingBlursSides {
		b.blur(join)
	}
	both := &Join{Syntax: &query.Join{}, Left: join.Left, Right: join.Right}
	visible := &scope{from: both, parent: around.outer, block: around.block}
	if b.Grammar.Scoping.OnSeesLeft {
		visible.parent = around.left
	} else if b.Grammar.Scoping.FromMaySeeMore {
		visible.parent = optional(around.left, around.outer)
	}
	at := site{scope: visible, ctes: around.ctes, subqueries: &join.Subqueries}
	b.exprs(at, syntax.On)
	b.exprs(at, syntax.Extra...)
	return join
}

// mergedColumn is the one column that USING makes of two.
type mergedColumn struct {
	name, key string
	// slot is the column whose value it has, if it is certainly one of them.
	slot Slot
}

// showsRight reports whether the right side's columns are visible above the join.
func (j *Join) showsRight() bool { return j.Syntax.Kind != query.Semi && j.Syntax.Kind != query.Anti }

func (j *Join) mergedAs(key string) *mergedColumn {
	for i := range j.merged {
		if j.merged[i].key == key {
			return &j.merged[i]
		}
	}
	return nil
}

func (b *binder) merge(join *Join, name string) {
	key := b.key(name)
	var sides [2]Slot
	for i, side := range [2]Node{join.Left, join.Right} {
		b.hits = b.hits[:0]
		b.search(side, key, query.Span{})
		if len(b.hits) == 0 {
			b.problem(BadColumn, query.Span{}, fmt.Sprintf("USING names %q, which one side of the join does not have", name))
		}
		b.readHits(ByJoin, query.Span{})
		sides[i] = certain(b.hits)
	}
	if sides[0].Rel != nil && sides[1].Rel != nil {
		join.Equal = append(join.Equal, sides)
	}
	merged := mergedColumn{name: name, key: key, slot: sides[0]}
	switch {
	case join.Syntax.Kind == query.Full, join.Syntax.Ranked:
		merged.slot = Slot{}
	case join.Syntax.Kind == query.Right:
		merged.slot = sides[1]
	}
	b.out.Budget.Spend(len(join.merged))
	join.merged = append(join.merged, merged)
}

// commonNames finds the columns that a natural join certainly compares, and
// records a read of all those that it might.
func (b *binder) commonNames(join *Join) []string {
	var names []string
	sides := [2]Node{join.Left, join.Right}
	// A side is unnamed if some name there is not known, and vague if it could be any.
	var unnamed, vague [2]bool
	var renamed []Slot
	for i, side := range sides {
		for _, column := range b.visible(nil, side) {
			if column.Naming != Named {
				unnamed[i], vague[i] = true, vague[i] || column.Naming != Generated
				if column.Naming != Wild {
					renamed = append(renamed, column.slot)
				}
				continue
			}
			b.hits = b.hits[:0]
			b.search(sides[1-i], column.Key, query.Span{})
			if slices.ContainsFunc(b.hits, func(h hit) bool { return h.exact }) {
				if i == 0 {
					names = append(names, column.Name)
				}
			} else if len(b.hits) > 0 {
				join.murky = true
				b.readHits(ByJoin, query.Span{})
				b.read(column.slot, ByJoin, query.Span{})
			}
		}
	}
	if unnamed[0] && unnamed[1] {
		join.murky = true
		for _, slot := range renamed {
			b.read(slot, ByJoin, query.Span{})
		}
	}
	if vague[0] && vague[1] {
		for _, r := range Relations(Relations(nil, join.Left), join.Right) {
			if r.Shape.Open() {
				b.readAll(r, ByJoin, query.Span{})
			}
		}
	}
	return names
}

// shown is a column as a star shows it.
type shown struct {
	Output
	slot Slot
	// owner is the relation that it is listed under.
	owner *Relation
}

// widestStar is more columns than any engine allows a table.
const widestStar = 10_000

// visible appends the columns that a star over n shows, each merged column in
// the place of its left half.
func (b *binder) visible(list []shown, n Node) []shown {
	switch n := n.(type) {
	case *Relation:
		if b.out.Budget.Spend(len(n.Shape.Columns)); len(list) > widestStar {
			b.out.Budget.Spend(math.MaxInt32)
		}
		for i, column := range n.Shape.Columns {
			if b.isBlurred(n, column.Key) || column.Naming != Named && len(n.blurredBy) > 0 {
				column.Origin = Origin{}
			}
			if !column.hidden {
				list = append(list, shown{Output: column, slot: Slot{n, Col{Index: i}}, owner: n})
			}
		}
	case *Join:
		start := len(list)
		list = b.visible(list, n.Left)
		middle := len(list)
		if !n.showsRight() {
			return list
		}
		list = b.visible(list, n.Right)
		if len(n.merged) > 0 || n.murky {
			list = append(list[:start], b.mergeShown(n, list[start:middle], list[middle:])...)
		}
	}
	return list
}

func (b *binder) mergeShown(join *Join, left, right []shown) []shown {
	b.out.Budget.Spend((len(left) + len(right)) * (1 + len(join.merged)))
	var list, front []shown
	for i, column := range slices.Concat(left, right) {
		if column.Naming == Wild {
			column.Except = slices.Clone(column.Except)
			for _, merged := range join.merged {
				column.Except = append(column.Except, merged.key)
			}
		}
		merged := join.mergedAs(column.Key)
		switch {
		case column.Naming == Named && merged != nil && i >= len(left):
			continue
		case column.Naming == Named && merged != nil:
			column = merged.shown(column.owner)
		case join.murky && join.Syntax.Kind != query.Inner && join.Syntax.Kind != query.Left:
			// Its value may come from the other side.
			column.Origin = Origin{}
		}
		list = append(list, column)
	}
	for _, merged := range join.merged {
		if !slices.ContainsFunc(left, func(c shown) bool { return c.Naming == Named && c.Key == merged.key }) {
			front = append(front, merged.shown(nil))
		}
	}
	return append(front, list...)
}

func (m *mergedColumn) shown(owner *Relation) shown {
	column := shown{Output: Output{Name: m.name, Key: m.key}, slot: m.slot, owner: owner}
	if m.slot.Rel != nil {
		column.Origin = m.slot.Origin()
	}
	return column
}

// shuffles reports whether a star over n may list columns in another order than visible does.
func (b *binder) shuffles(n Node) bool {
	join, ok := n.(*Join)
	if !ok {
		r, _ := n.(*Relation)
		return r != nil && (r.Shape.Shuffled || r.Shape.Open())
	}
	if join.murky || len(join.merged) > 0 && b.Grammar.Scoping.UsingReorders {
		return true
	}
	return b.shuffles(join.Left) || b.shuffles(join.Right)
}
