//go:build cgo

package querygen_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/testkit/testdb"
)

// setting changes how an engine goes about a query, and not what the query means.
type setting struct{ set, reset string }

// otherSettings are those under which an engine is known to give some query another answer.
func otherSettings(dialect string) []setting {
	if dialect != "mysql" || !testdb.OnMySQL() {
		return nil
	}
	return []setting{
		// Without hashing, a range scan of an EXCEPT in FROM can find rows that were taken out.
		{"SET optimizer_switch = 'hash_set_operations=on'", "SET optimizer_switch = 'hash_set_operations=off'"},
		// A view's tenant_id = 'acme' tells MySQL that the column is the same in every group.
		{"SET sql_mode = REPLACE(@@sql_mode, 'ONLY_FULL_GROUP_BY', '')", "SET sql_mode = DEFAULT"},
	}
}

// settingThatGives finds a setting under which a query, as it was written, gives these rows.
func settingThatGives(t *testing.T, db world, dialect, sql string, rows answer) (string, bool) {
	if rows.err != nil {
		return "", false
	}
	for _, s := range otherSettings(dialect) {
		_, err := db(t.Context(), s.set)
		require.NoError(t, err)
		var other answer
		other.rows, other.err = sortedRows(t.Context(), db, sql)
		_, err = db(t.Context(), s.reset)
		require.NoError(t, err)
		if same(rows, other) {
			return s.set, true
		}
	}
	return "", false
}
