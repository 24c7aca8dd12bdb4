package prove

import (
	"fmt"
	"strings"

	"github.com/dcgen/dcgen/internal/sql/bind"
)

// Dump prints the facts that were found of each relation, and the demand that reached each scan.
func (p *Proof) Dump() string {
	var out strings.Builder
	for _, block := range p.statement.Blocks {
		for _, r := range bind.Relations(nil, block.From) {
			for _, fact := range p.memo.nodes[r] {
				fmt.Fprintf(&out, "fact %s\n", fact)
			}
		}
	}
	for _, scan := range p.statement.Scans {
		if place, unproved := p.Unproved[scan]; unproved {
			fmt.Fprintf(&out, "scan %s: not proved; the filter belongs in %s\n", scan, [...]string{"WHERE", "ON", "a subquery", "a join"}[place])
		} else {
			fmt.Fprintf(&out, "scan %s: proved by a demand on %s\n", scan, p.demands[scan][0])
		}
	}
	return out.String()
}

func (f filtered) String() string {
	if f.nullable {
		return f.slot.String() + " (or NULL)"
	}
	return f.slot.String()
}
