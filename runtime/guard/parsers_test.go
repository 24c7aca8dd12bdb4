package guard_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dcgen/dcgen/runtime/contract"
)

// Each of these forms takes one parser far more than linear time. A modest one
// must pass, and an outsize one must be refused before the parser sees it.
func TestSlowFormsAreBounded(t *testing.T) {
	groupBy := func(construct string) func(int) string {
		return func(n int) string {
			return "SELECT 1 FROM analytics.products GROUP BY " + construct + " (id" + strings.Repeat(", name", n) + ")"
		}
	}
	for _, form := range []struct {
		dialect, reason string
		sql             func(n int) string
		outsize         int
	}{
		{"postgres", "nested subqueries", func(n int) string { return "SELECT " + nest("1 IN ((SELECT ", "), 1)", n) }, 60},
		{"postgres", "and calls", func(n int) string { return "SELECT " + nest("substring(", ", 1)", n) }, 100},
		{"postgres", "and calls", func(n int) string { return "SELECT " + nest("json_object(", ")", n) }, 100},
		{"bigquery", "nested subqueries", func(n int) string { return "SELECT " + nest("(# \n(SELECT ", ") + 1)", n) }, 60},
		{"bigquery", "1000 parts", func(n int) string { return "SELECT id" + strings.Repeat("-id", n) + " FROM analytics.products" }, 50_000},
		{"duckdb", "grouping sets", groupBy("ROLLUP"), 2000},
		{"duckdb", "grouping sets", groupBy("CUBE"), 30},
		{"mysql", "side by side", func(n int) string { return "SELECT 'a'" + strings.Repeat(" /**/ 'b'", n) }, 20_000},
	} {
		g := newGuard(t, form.dialect)
		assert.Empty(t, g.Check(alice, form.sql(8)).Findings, form.reason)
		assert.Contains(t, strings.Join(g.Check(alice, form.sql(form.outsize)).Messages(contract.Block), ""), form.reason)
	}
}
