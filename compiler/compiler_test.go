package compiler_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/runtime/contract"
)

func project(tb testing.TB, files map[string]string) compiler.Options {
	dir := tb.TempDir()
	for name, text := range files {
		require.NoError(tb, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return compiler.Options{Contract: filepath.Join(dir, "contract.yml")}
}

const shopCatalog = `tables:
- {schema: Shop, table: Orders, columns: [{name: ID}, {name: Amount, type: INT}, {name: Address}]}
- {schema: Shop, table: customers, columns: [{name: ID}, {name: region}]}
`

func compile(t *testing.T, contractText, catalog string) *contract.Contract {
	t.Helper()
	p, diags, err := compiler.Compile(project(t, map[string]string{"contract.yml": contractText, "catalog.yml": catalog}))
	require.NoError(t, err)
	require.NotNil(t, p, "%v", diags)
	return p.Contract
}

func tableNames(c *contract.Contract) []string {
	var names []string
	for _, t := range c.Tables {
		names = append(names, t.Name.String())
	}
	return names
}

func TestNamesTakeTheCatalogsSpelling(t *testing.T) {
	c := compile(t, `{name: x, catalog: catalog.yml, default_schema: SHOP, semantic: {
  allowed_tables: [{schema: shop, tables: [ORDERS]}],
  source: {inline: {tables: [{schema: shop, table: orders, columns: [{name: amount, type: money, description: Net.}]}]}},
  rules: [{name: a, table: orders, query_check: {required_filter: id}}, {name: b, query_check: {blocked_columns: [address]}}]}}`, shopCatalog)
	assert.Equal(t, "Shop", c.DefaultSchema)
	assert.Equal(t, []string{"Shop.Orders"}, tableNames(c))
	assert.Equal(t, contract.Column{Name: "Amount", Type: "INT", Description: "Net."}, c.Tables[0].Columns[1])
	assert.Equal(t, contract.Rule{Name: "a", Enforcement: contract.Block, Table: c.Tables[0].Name, Query: &contract.QueryCheck{RequiredFilter: "ID"}}, c.Rules[0])
	assert.Equal(t, []string{"Address"}, c.Rules[1].Query.BlockedColumns)
}

func TestATablesOwnEntryBeatsAWildcard(t *testing.T) {
	const semantic = `semantic: {allowed_tables: [{schema: shop, tables: ["*"]}, {schema: shop, tables: [orders], allowed_principals: []}]}`
	c := compile(t, "name: x\ncatalog: catalog.yml\n"+semantic, shopCatalog)
	assert.Equal(t, []string{"Shop.Orders", "Shop.customers"}, tableNames(c))
	assert.False(t, c.Tables[0].Access.Admits("ann"))
	assert.True(t, c.Tables[1].Access.Admits("ann"))
	assert.False(t, c.Schemas[0].AnyTable)

	c = compile(t, "name: x\n"+semantic, "")
	assert.True(t, c.Schemas[0].AnyTable)
	assert.False(t, c.Tables[0].Access.Admits("ann"))
}

func TestATableMentionedUnderAWildcardKeepsItsAccess(t *testing.T) {
	c := compile(t, `{name: x, semantic: {allowed_tables: [{schema: hr, tables: "*", allowed_principals: [ann]}], domains: [{name: d, tables: [HR.pay]}]}}`, "")
	assert.Equal(t, []contract.Table{{
		Name:   contract.TableName{Schema: "hr", Name: "pay"},
		Access: contract.Access{Mode: contract.Only, Principals: []string{"ann"}},
	}}, c.Tables)
}

func TestDatabases(t *testing.T) {
	const one = "tables:\n- {database: main, schema: s, table: t, columns: [{name: a}]}\n"
	const two = one + "- {database: other, schema: s, table: t, columns: [{name: b}]}\n"
	for _, test := range []struct {
		contract, catalog string
		want              []string
	}{
		{`semantic: {allowed_tables: [{schema: s, tables: [t]}]}`, one, []string{"s.t"}},
		{`database: MAIN, semantic: {allowed_tables: [{schema: s, tables: "*"}]}`, two, []string{"s.t"}},
		{`database: main, semantic: {allowed_tables: [{database: main, schema: s, tables: [t]}, {database: other, schema: s, tables: [t]}]}`, two, []string{"s.t", "other.s.t"}},
		{`semantic: {allowed_tables: [{database: other, schema: s, tables: [t]}]}`, two, []string{"other.s.t"}},
	} {
		assert.Equal(t, test.want, tableNames(compile(t, "{name: x, catalog: catalog.yml, "+test.contract+"}", test.catalog)), test.contract)
	}
}

func TestMetricSQL(t *testing.T) {
	for sql, want := range map[string]struct{ alias, untranslated string }{
		"SUM(amount)": {},
		"SUM(orders.amount) / COUNT(shop.orders.id)": {},
		"COUNT(DISTINCT address.city)":               {},
		"SUM(o.amount) / COUNT(O.id)":                {alias: "o"},
		"SUM(o.amount) / COUNT(c.id)":                {untranslated: "c.id is not a column"},
		"COUNT(customers.id)":                        {untranslated: "customers.id is not a column"},
		"COUNT(c.region)":                            {untranslated: "c.region is not a column"},
		"SUM(amount) / other":                        {untranslated: "built on metric other"},
		"SUM(amount) FROM orders":                    {untranslated: "does not parse"},
		"SUM(amount) / (SELECT 1)":                   {untranslated: "subquery"},
		"revenue / visits":                           {untranslated: "no aggregate"},
	} {
		metric := compile(t, `{name: x, catalog: catalog.yml, semantic: {allowed_tables: [{schema: shop, tables: "*"}],
  source: {inline: {metrics: [{name: m, source_model: shop.orders, sql_expression: "`+sql+`"}, {name: other}]}}}}`, shopCatalog).Metrics[0]
		assert.Equal(t, sql, metric.SQL)
		assert.Equal(t, want.alias, metric.Alias, sql)
		assert.Equal(t, want.untranslated == "", metric.Untranslated == "", sql)
		assert.Contains(t, metric.Untranslated, want.untranslated, sql)
	}
}

func TestDomainMembershipIsMutual(t *testing.T) {
	c := compile(t, `{name: x, semantic: {allowed_tables: [], domains: [{name: sales, metrics: [b, a]}],
  source: [{inline: {metrics: [{name: a, domains: sales}, {name: b}]}}, {inline: {metrics: [{name: c, domains: [elsewhere, sales]}]}}]}}`, "")
	assert.Equal(t, []string{"b", "a", "c"}, c.Domains[0].Metrics)
	assert.Equal(t, []string{"sales"}, c.Metrics[0].Domains)
	assert.Equal(t, []string{"sales"}, c.Metrics[1].Domains)
}

func TestDigestFollowsMeaningAndNotLayout(t *testing.T) {
	const clean = `name: x
semantic:
  allowed_tables: [{schema: s, tables: [t], blocked_principals: [a, b]}]
  rules:
    - {name: one, enforcement: warn, query_check: {max_joins: 2}}
    - {name: two, enforcement: warn, query_check: {max_joins: 2}}
resources: {token_budget: 50000, max_query_time_seconds: 0.5}
`
	const saved = `# A comment.
shared: &rule {enforcement: WARN, query_check: {max_joins: 2}}
resources: {max_query_time_seconds: .50, token_budget: 50_000, max_retries: null}
semantic:
  rules: [{<<: *rule, name: one}, {name: two, <<: *rule}]
  allowed_tables: [{schema: s, tables: t, blocked_principals: [b, a]}]
name: "x"
`
	want := compile(t, clean, "")
	assert.Equal(t, 500*time.Millisecond, *want.Limits.QueryTime)
	assert.Equal(t, want, compile(t, "\uFEFF"+strings.ReplaceAll(saved, "\n", "\r\n"), ""))
	assert.NotEqual(t, want.Digest, compile(t, strings.Replace(clean, "[a, b]", "[a]", 1), "").Digest)
	assert.NotEqual(t, want.Digest, compile(t, strings.Replace(clean, "{token", "{max_retries: 0, token", 1), "").Digest)
}

func TestGenerateIsByteStable(t *testing.T) {
	opts := largeProject(t, 20)
	first := generate(t, opts)
	require.NoError(t, first.Write())
	stale, err := generate(t, opts).Stale()
	require.NoError(t, err)
	assert.Empty(t, stale)
	for name, source := range first.Files {
		assert.NotContains(t, string(source), `"`+filepath.Dir(opts.Contract), "%s holds an absolute path", name)
	}
}
