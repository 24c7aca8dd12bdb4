package outline

import (
	"sort"

	"github.com/dcgen/dcgen/internal/sql/query"
)

// Block is one SELECT, from that word to the end of its last clause.
type Block struct {
	query.Span
	Items []query.Span
	// From is the offset of what follows the word FROM, or zero.
	From int
	// Tables are the first tokens of the names in its FROM clause.
	Tables []int
	// GroupKeys is the offset of the first key of GROUP BY, or zero.
	GroupKeys int

	parent *Block
}

// BlockAt finds the innermost SELECT that holds a byte, or returns nil.
func (o *Outline) BlockAt(offset int) *Block {
	if o.blocks == nil {
		o.blocks = []*Block{}
		o.findBlocks(0, len(o.tokens), nil)
	}
	after := sort.Search(len(o.blocks), func(i int) bool { return o.blocks[i].Start > offset })
	if after == 0 {
		return nil
	}
	block := o.blocks[after-1]
	for block != nil && block.End <= offset {
		block = block.parent
	}
	return block
}

// findBlocks reads the tokens from start up to end, which are one level of brackets.
func (o *Outline) findBlocks(start, end int, parent *Block) {
	enclosing := parent
	for i := start; i < end; i++ {
		switch closer := o.Closer(i); {
		case closer > i:
			o.findBlocks(i+1, closer, enclosing)
			i = closer
		case o.isKeyword(i, "select"):
			enclosing = o.readBlock(i, end)
			enclosing.parent = parent
			o.blocks = append(o.blocks, enclosing)
		}
	}
}

func (o *Outline) readBlock(start, end int) *Block {
	block := &Block{}
	i := start + 1
	switch {
	case o.Is(i, "distinct") && o.Is(i+1, "on"):
		i = o.Closer(i+2) + 1
	case o.Is(i, "distinct", "all"):
		i++
	}
	for first := i; i <= end; i = o.Closer(i) + 1 {
		last := i == end || o.endsItems(i)
		if (last || o.Is(i, ",")) && i > first {
			block.Items = append(block.Items, o.Span(first, i-1))
			first = i + 1
		}
		if last {
			break
		}
	}
	if i < end && o.Is(i, "from") {
		block.From = o.Span(i+1, i+1).Start
		block.Tables = o.tables(nil, i+1, end)
	}
	for ; i < end && !o.isKeyword(i, "union", "intersect", "except", "select"); i = o.Closer(i) + 1 {
		if o.isKeyword(i, "group") && o.Is(i+1, "by") {
			first := i + 2
			if o.Is(first, "distinct", "all") {
				first++
			}
			block.GroupKeys = o.Span(first, first).Start
		}
	}
	block.Span = o.Span(start, min(i, end)-1)
	return block
}

func (o *Outline) endsItems(i int) bool {
	if o.isKeyword(i, "from") {
		return !o.Is(i-1, "distinct") || !o.Is(i-2, "is", "not")
	}
	return o.startsLateClause(i) || o.isKeyword(i, "offset", "qualify", "using")
}

// startsLateClause recognises the reserved words with which a clause after FROM starts.
func (o *Outline) startsLateClause(i int) bool {
	switch {
	case o.isKeyword(i, "group", "order"):
		return o.Is(i+1, "by")
	case o.isKeyword(i, "window"):
		return o.Is(i+2, "as")
	}
	return o.isKeyword(i, ";", "where", "having", "limit", "fetch", "union", "intersect", "except")
}

// tables appends the names in a list of joins.
func (o *Outline) tables(found []int, start, end int) []int {
	due := true
	for i := start; i < end && !o.startsLateClause(i); i = o.Closer(i) + 1 {
		switch {
		case o.Is(i, ","), o.isKeyword(i, "join", "straight_join"):
			due = true
		case !due, o.Is(i, "lateral"):
		case o.Is(i, "select", "with", "values", "table"):
			return found
		case o.Is(i, "{"):
			// MySQL's { OJ a LEFT JOIN b ON … }.
			found = o.tables(found, i+2, o.Closer(i))
			due = false
		case o.Is(i, "("):
			found = o.tables(found, i+1, o.Closer(i))
			due = false
		default:
			found = append(found, i)
			due = false
		}
	}
	return found
}
