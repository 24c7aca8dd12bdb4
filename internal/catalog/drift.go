// Package catalog compares what a contract believes of its tables with the database.
package catalog

import (
	"fmt"
	"slices"

	"github.com/dcgen/dcgen/internal/sqltype"
	"github.com/dcgen/dcgen/runtime/contract"
)

// Drift lists how a table's live columns differ from the catalog's, in ways that
// bear on a check: their names, their order, and the class of their types.
// Key maps the spellings of one name to one string.
func Drift(listed, live []contract.Column, key func(string) string) []string {
	index := func(columns []contract.Column) (keys []string, byKey map[string]contract.Column) {
		byKey = make(map[string]contract.Column, len(columns))
		for _, column := range columns {
			keys, byKey[key(column.Name)] = append(keys, key(column.Name)), column
		}
		return keys, byKey
	}
	listedKeys, inCatalog := index(listed)
	liveKeys, inDatabase := index(live)
	var drift []string
	for _, column := range listed {
		found, ok := inDatabase[key(column.Name)]
		was, is := sqltype.Parse(column.Type), sqltype.Parse(found.Type)
		switch {
		case !ok:
			drift = append(drift, fmt.Sprintf("the column %q is gone", column.Name))
		case was.Class != is.Class && was.Class != sqltype.Unknown && is.Class != sqltype.Unknown:
			drift = append(drift, fmt.Sprintf("the column %q is %s, not %s", column.Name, found.Type, column.Type))
		}
	}
	for _, column := range live {
		if _, ok := inCatalog[key(column.Name)]; !ok {
			drift = append(drift, fmt.Sprintf("the column %q is new", column.Name))
		}
	}
	if len(drift) == 0 && !slices.Equal(listedKeys, liveKeys) {
		drift = append(drift, "the columns are in another order")
	}
	return drift
}
