package guard_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/internal/testkit/worlds"
	"github.com/dcgen/dcgen/runtime/adapter"
)

// losableFilters are good SQL, and MySQL 8.4.2 answers each from other tenants' rows.
var losableFilters = []string{
	`SELECT b.id, c.id FROM analytics.products c LEFT JOIN analytics.products b
		ON c.id = b.id AND b.id + 100 IN (SELECT x.customer_id FROM analytics.orders x WHERE x.tenant_id = 'acme')`,
	// The CTE's first use is safe, and must not vouch for its second.
	`WITH mine AS (SELECT customer_id FROM analytics.orders WHERE tenant_id = 'acme')
		SELECT b.id, c.id FROM (SELECT MAX(customer_id) AS n FROM mine) m, analytics.products c LEFT JOIN analytics.products b
		ON c.id = b.id AND b.id + 100 IN (SELECT customer_id FROM mine)`,
	`SELECT c.id FROM analytics.customers c WHERE c.tenant_id = 'acme' AND (c.id = 0 OR c.id + 100 IN
		(SELECT d.id FROM (SELECT DISTINCT id, tenant_id FROM analytics.orders) d WHERE d.tenant_id = 'acme' AND d.id <> c.id OR d.tenant_id = c.tenant_id))`,
	`WITH d AS (SELECT DISTINCT id, tenant_id FROM analytics.orders)
		SELECT c.id FROM analytics.customers c WHERE c.tenant_id = 'acme' AND (c.id = 0 OR c.id + 100 IN
		(SELECT d.id FROM d WHERE d.tenant_id = 'acme' AND d.id <> c.id OR d.tenant_id = c.tenant_id))`,
}

func TestCheckRefusesAFilterThatTheEngineCanLose(t *testing.T) {
	t.Run("mysql", func(t *testing.T) {
		whole := worlds.KeyedSeed(t, "a")
		dbs := []adapter.Adapter{
			testdb.Open(t, "mysql", whole),
			testdb.Open(t, "mysql", whole+"DELETE FROM analytics.orders WHERE NOT tenant_id <=> 'acme';"),
		}
		ask := func(db adapter.Adapter, sql string) []string {
			result, err := db.Execute(t.Context(), adapter.Query{SQL: sql})
			require.NoError(t, err, sql)
			return sortedRows(result)
		}
		hasFaults := ask(dbs[0], "SELECT version()")[0] == "[8.4.2]"
		g, sound, alice := newGuard(t, "mysql"), newGuard(t, "postgres"), as(worlds.Alice)
		for _, sql := range losableFilters {
			assert.Contains(t, fired(g.Check(alice, sql)), "required_filter_values", sql)
			assert.True(t, sound.Check(alice, sql).Valid(), sql)
			if hasFaults {
				assert.NotEqual(t, ask(dbs[0], sql), ask(dbs[1], sql), sql)
			}
			prepared := g.Prepare(alice, sql)
			require.True(t, prepared.Valid(), "%s: %v", sql, prepared.Findings)
			assert.Equal(t, ask(dbs[0], prepared.SQL), ask(dbs[1], prepared.SQL), sql)
		}
	})
}

func TestCheckTakesTheRewritesThatItAdvises(t *testing.T) {
	g := newGuard(t, "mysql")
	for _, sql := range []string{
		`SELECT b.id, c.id FROM analytics.products c LEFT JOIN (analytics.products b
			JOIN (SELECT DISTINCT customer_id FROM analytics.orders WHERE tenant_id = 'acme') x ON x.customer_id = b.id + 100) ON c.id = b.id`,
		`SELECT id FROM analytics.products WHERE id IN (SELECT d.id FROM (SELECT DISTINCT id FROM analytics.orders WHERE tenant_id = 'acme') d)`,
	} {
		verdict := g.Check(as(worlds.Alice), sql)
		assert.True(t, verdict.Valid(), "%s: %v", sql, verdict.Findings)
	}
}
