//go:build cgo

package views_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/internal/testkit/worlds"
	"github.com/dcgen/dcgen/internal/testkit/worlds/querygen"
	"github.com/dcgen/dcgen/runtime/contract"
)

// outerJoins puts each kind of subquery in each place from which it can reach an outer join's optional side.
func outerJoins() (queries []string) {
	places := []string{
		"SELECT b.id, c.id FROM customers c LEFT JOIN $table b ON c.tenant_id = b.tenant_id AND $test",
		"SELECT b.id, c.id FROM $table b RIGHT JOIN order_items c ON c.tenant_id = b.tenant_id AND $test",
		"SELECT b.id, c.id FROM customers c LEFT JOIN ($table b JOIN products p ON p.id = 1 AND $test) ON c.tenant_id = b.tenant_id",
		"SELECT d.id, c.id FROM order_items c LEFT JOIN (SELECT b.id, b.tenant_id FROM $table b WHERE $test) d ON c.tenant_id = d.tenant_id",
		"WITH d AS (SELECT b.id, b.tenant_id FROM $table b WHERE $test) SELECT d.id, c.id FROM order_items c LEFT JOIN d ON c.tenant_id = d.tenant_id",
		"SELECT c.id FROM order_items c WHERE NOT EXISTS (SELECT 1 FROM $table b WHERE c.tenant_id = b.tenant_id AND $test)",
	}
	tests := []string{
		"EXISTS (SELECT 1 FROM products a, orders x WHERE x.tenant_id <> 'acme')",
		"EXISTS (SELECT * FROM products a, order_items x WHERE x.quantity > 100)",
		"b.id IN (SELECT x.id FROM products a, orders x)",
		"b.id + 100 IN (SELECT x.id FROM products a, orders x)",
		"b.id = ANY (SELECT DISTINCT x.id FROM products a, orders x WHERE ABS(x.amount) > 100)",
	}
	for _, place := range places {
		for _, table := range []string{"order_items", "customers", "(SELECT DISTINCT id, tenant_id FROM orders)"} {
			for _, test := range tests {
				queries = append(queries, strings.NewReplacer("$table", table, "$test", test).Replace(place))
			}
		}
	}
	return queries
}

// DuckDB is the judge here, since MySQL 8.4.2 answers some of these wrongly on plain tables too.
func TestSubqueriesUnderOuterJoins(t *testing.T) {
	t.Run("mysql", func(t *testing.T) {
		whole := worlds.KeyedSeed(t, "a") + querygen.Poison
		cut := whole + worlds.Read(t, "conformance/access/only_alice.sql")
		viewed := newKit(t, "mysql", testdb.Open(t, "mysql", whole), func(*contract.Contract) {})
		judge := newKit(t, "duckdb", testdb.Open(t, "duckdb", cut), func(c *contract.Contract) { c.Policy = nil })
		for _, sql := range outerJoins() {
			got := ask(t, viewed, sql)
			assert.False(t, got.Failed, "%s\n%s", sql, got.told)
			assert.Equal(t, ask(t, judge, sql).Rows, got.Rows, sql)
		}
	})
}
