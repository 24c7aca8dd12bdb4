package guard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dcgen/dcgen/runtime/contract"
)

const mine = "SELECT id FROM analytics.orders WHERE tenant_id = 'acme'"

func nest(open, shut string, n int) string {
	return strings.Repeat(open, n) + "1" + strings.Repeat(shut, n)
}

// large are queries that must pass, at any size n that fits the limits.
var large = map[string]func(n int) string{
	"or terms":  func(n int) string { return mine + " AND (id = 0" + strings.Repeat(" OR id = 1", n) + ")" },
	"or values": func(n int) string { return mine + strings.Repeat(" OR tenant_id='acme'", n) },
	"and terms": func(n int) string { return mine + strings.Repeat(" AND id = 1", n) },
	"in values": func(n int) string { return mine + " AND id IN (0" + strings.Repeat(", 1", n) + ")" },
	"columns":   func(n int) string { return "SELECT id" + strings.Repeat(", amount", n) + mine[len("SELECT id"):] },
	"unions":    func(n int) string { return mine + strings.Repeat(" UNION ALL "+mine, n/10) },
	"doubling ctes": func(n int) string {
		var sql strings.Builder
		sql.WriteString("WITH c0 AS (SELECT id, tenant_id FROM analytics.orders)")
		for i := range n / 10 {
			fmt.Fprintf(&sql, ", c%d AS (SELECT id, tenant_id FROM c%d UNION ALL SELECT id, tenant_id FROM c%[2]d)", i+1, i)
		}
		return sql.String() + fmt.Sprintf(" SELECT id FROM c%d WHERE tenant_id = 'acme'", n/10)
	},
}

// hostile are queries that must be refused, and a word of the reason.
var hostile = map[string][2]string{
	"too long":    {mine + strings.Repeat(" ", 256<<10), "256 KiB"},
	"parentheses": {"SELECT " + nest("(", ")", 201), "200 levels"},
	"unclosed":    {"SELECT " + strings.Repeat("(", 200_000), "200 levels"},
	"disguised":   {"SELECT " + nest("(/* ) */ ')' + ", ")", 5000), "200 levels"},
	"false ends":  {"SELECT " + nest("(p.end + ", ")", 5000), "200 levels"},
	"subqueries":  {nest("SELECT (", ")", 5000), "200 levels"},
	"cases":       {"SELECT " + nest("CASE WHEN true THEN ", " END", 5000), "200 levels"},
	"negations":   {"SELECT " + strings.Repeat("NOT ", 50_000) + "true", "200 levels"},
	"signs":       {"SELECT " + strings.Repeat("- ", 100_000) + "1", "200 levels"},
	"nul":         {mine + "\x00 OR true", "NUL"},
	"not utf-8":   {mine + " -- \xff", "UTF-8"},
	"empty":       {" \n", "empty"},
	"doubling columns": {func() string {
		sql := "WITH c0 AS (SELECT 1 AS x)"
		for i := range 60 {
			sql += fmt.Sprintf(", c%d AS (SELECT * FROM c%d a, c%[2]d b)", i+1, i)
		}
		return sql + " SELECT 1 FROM c60"
	}(), "too intricate"},
}

func TestLargeQueriesPass(t *testing.T) {
	eachDialect(t, func(t *testing.T, dialect string) {
		g := newGuard(t, dialect)
		for name, build := range large {
			assert.Empty(t, g.Check(alice, build(10_000)).Findings, name)
		}
		assert.Empty(t, g.Check(alice, "SELECT "+nest("(", ")", 200)).Findings)
	})
}

func TestHostileQueriesAreRefused(t *testing.T) {
	eachDialect(t, func(t *testing.T, dialect string) {
		g := newGuard(t, dialect)
		for name, query := range hostile {
			verdict := g.Check(alice, query[0])
			assert.Equal(t, []string{"parse"}, fired(verdict), name)
			assert.Contains(t, strings.Join(verdict.Messages(contract.Block), ""), query[1], name)
		}
	})
}
