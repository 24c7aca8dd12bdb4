//go:build cgo

package guard_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/worlds"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
)

func TestAcceptedCasesSeeOneWorld(t *testing.T) {
	var dbs []adapter.Adapter
	for _, world := range []string{"a", "b"} {
		db, err := duckdb.Open(t.Context(), duckdb.Config{Seed: worlds.Seed(t, world)})
		require.NoError(t, err)
		defer db.Close()
		dbs = append(dbs, db)
	}
	for _, c := range worlds.Cases(t, "duckdb") {
		if c.Want == "block" || c.Principal != worlds.Alice {
			continue
		}
		var seen [2][]string
		for i, db := range dbs {
			result, err := db.Execute(t.Context(), adapter.Query{SQL: c.SQL})
			if assert.NoError(t, err, "%s: %s", c.ID, c.SQL) {
				for _, row := range result.Rows {
					seen[i] = append(seen[i], fmt.Sprint(row))
				}
				slices.Sort(seen[i])
			}
		}
		assert.Equal(t, seen[0], seen[1], "%s: %s", c.ID, c.SQL)
	}
}
