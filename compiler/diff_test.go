package compiler_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
)

// reviewed is a contract and, after the dashes, its catalog.
const reviewed = `
name: shop
catalog: catalog.yml
semantic:
  allowed_tables:
    - {schema: shop, tables: [orders, customers]}
    - {schema: hr, tables: [pay], allowed_principals: [hal]}
  allowed_functions: [fiscal_year]
  rules:
    - {name: own, query_check: {required_filter_values: {column: tenant, values_by_principal: {ann: [acme], gus: [globex, initech]}}}}
    - {name: private, table: shop.customers, blocked_principals: [gus], query_check: {blocked_columns: [email]}}
    - {name: form, enforcement: block, query_check: {max_joins: 2, require_limit: true}}
    - {name: sane, table: hr.pay, result_check: {column: total, min_value: 0}}
  source:
    inline:
      tables: [{schema: shop, table: orders, dimensions: [{name: size, sql: amount > 5}]}]
      metrics:
        - {name: revenue, description: Money., source_model: shop.orders, sql_expression: SUM(amount), filters: [amount > 0, status = 'paid']}
      relationships:
        - {from: shop.orders.customer_id, to: shop.customers.id}
resources: {max_retries: 3, token_budget: 100}
---
tables:
  - {schema: shop, table: orders, columns: [{name: tenant}, {name: customer_id}, {name: amount}, {name: status}]}
  - {schema: shop, table: customers, columns: [{name: id}, {name: tenant}, {name: email}]}
  - {schema: shop, table: notes, columns: [{name: text}]}
  - {schema: hr, table: pay, columns: [{name: salary}]}
`

func compileEdited(t *testing.T, text string, edits ...string) *compiler.Project {
	t.Helper()
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, text, edits[i])
		text = strings.ReplaceAll(text, edits[i], edits[i+1])
	}
	dir := t.TempDir()
	contract, catalog, _ := strings.Cut(text, "---\n")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "contract.yml"), []byte(contract), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "catalog.yml"), []byte(catalog), 0o600))
	project, diagnostics, err := compiler.Compile(compiler.Options{Contract: filepath.Join(dir, "contract.yml")})
	require.NoError(t, err)
	require.NotNil(t, project, "%v", diagnostics)
	return project
}

func changesOf(t *testing.T, before, after *compiler.Project) string {
	t.Helper()
	changes, err := compiler.Diff(before, after)
	require.NoError(t, err)
	var lines []string
	for _, change := range changes {
		lines = append(lines, change.Kind+": "+change.Message)
	}
	return strings.Join(lines, "\n")
}

func TestDiff(t *testing.T) {
	const stranger = "any caller that the contract does not name"
	type edits = []string
	for name, c := range map[string]struct {
		edits edits
		want  string
	}{
		"a table":     {edits{"[orders, customers]", "[orders, customers, notes]"}, "table: every caller can now read shop.notes"},
		"a wildcard":  {edits{"[orders, customers]", `["*"]`}, "table: every caller can now read shop.notes"},
		"a principal": {edits{"[hal]", "[hal, ivy]"}, "table: ivy can now read hr.pay"},
		"a list of the excluded": {
			edits{"allowed_principals: [hal]", "blocked_principals: [ann, gus]"}, "table: " + stranger + " can now read hr.pay",
		},
		"a value":             {edits{"ann: [acme]", "ann: [acme, globex]"}, `value: ann can now read tenant = "globex" of shop.customers, shop.orders`},
		"values for a caller": {edits{"ann: [acme]", "ann: [acme], ivy: [acme]"}, "table: ivy can now read shop.customers, shop.orders"},
		"a new column":        {edits{"{name: salary}", "{name: salary}, {name: bonus}"}, "column: hal can read the new column bonus of hr.pay"},
		"a rule removed": {
			edits{"    - {name: private, table: shop.customers, blocked_principals: [gus], query_check: {blocked_columns: [email]}}\n", ""},
			"column: ann can now read the column email of shop.customers\ngo_name: Rules.Private is gone",
		},
		"a rule lowered": {
			edits{"{name: sane,", "{name: sane, enforcement: warn,"}, "rule: hal has min_value total 0 lowered from block to warn (rule sane) on hr.pay",
		},
		"a rule narrowed to a table": {
			edits{"{name: own,", "{name: own, table: shop.orders,"},
			"rule: ann, gus are no longer held to required_filter_values tenant (rule own) on shop.customers\n" +
				"table: hal, an unidentified caller, " + stranger + " can now read shop.customers",
		},
		"a caller exempted": {edits{"[gus]", "[gus, ann]"}, "column: ann can now read the column email of shop.customers"},
		"a tenant column dropped": {
			edits{"{name: id}, {name: tenant}", "{name: id}"},
			"rule: ann, gus are no longer held to required_filter_values tenant (rule own) on shop.customers\n" +
				"table: hal, an unidentified caller, " + stranger + " can now read shop.customers\ngo_name: Columns.Shop.Customers.Tenant is gone",
		},
		"a check dropped": {
			edits{", require_limit: true", ""},
			"rule: ann, gus are no longer held to require_limit (rule form) on shop.customers, shop.orders\nrule: hal is no longer held to require_limit (rule form) on hr.pay",
		},
		"a bound eased": {edits{"min_value: 0", "min_value: -1"}, "rule: hal has min_value total 0 eased to -1 (rule sane) on hr.pay"},
		"a function":    {edits{"[fiscal_year]", "[fiscal_year, secret]"}, "function: every caller can now call secret"},
		"budgets": {
			edits{"max_retries: 3, token_budget: 100", "max_retries: 4, max_result_rows: 5000"},
			"budget: max_result_rows rose from 1000 to 5000\nbudget: max_retries rose from 3 to 4\nbudget: token_budget was 100, and now has no limit",
		},

		"a metric renamed": {edits{"name: revenue", "name: sales"}, "go_name: Metrics.Revenue is gone"},
		"a Go name chosen": {edits{"name: shop\n", "name: shop\ngo_names: {orders: Sales}\n"}, "go_name: Columns.Shop.Orders is gone\ngo_name: Tables.Shop.Orders is gone"},
		"a filter": {
			edits{"'paid'", "'PAID'"},
			"metric: the metric revenue was SUM(amount) of shop.orders where amount > 0 and status = 'paid', and is now SUM(amount) of shop.orders where amount > 0 and status = 'PAID'",
		},
		"a dimension": {edits{"amount > 5", "amount > 6"}, "dimension: the dimension shop.orders.size was amount > 5, and is now amount > 6"},
		"a join": {
			edits{"customers.id}", "customers.id, type: many_to_many}"},
			"go_name: Metrics.Revenue.By no longer takes Columns.Shop.Customers\n" +
				"join: the join shop.customers.id = shop.orders.customer_id was one_to_many, and is now many_to_many",
		},

		"narrowing": {edits{"globex, initech", "globex", "max_joins: 2", "max_joins: 1", "[hal]", "[]", "max_retries: 3", "max_retries: 1", "[email]", "[email, id]"}, ""},
		"rewording and reordering": {
			edits{
				"[orders, customers]", "[customers, orders]", "globex, initech", "initech, globex", "Money.", "Cash.",
				"SUM(amount)", `"sum( amount ) -- all"`, "[amount > 0, status = 'paid']", "[STATUS='paid', amount>0]",
				"{from: shop.orders.customer_id, to: shop.customers.id}", "{to: shop.orders.customer_id, from: shop.customers.id, type: one_to_many}",
				"query_check: {max_joins: 2, require_limit: true}}", "query_check: {max_joins: 2}}\n    - {name: a_limit, query_check: {require_limit: true}}",
			}, "",
		},
	} {
		assert.Equal(t, c.want, changesOf(t, compileEdited(t, reviewed), compileEdited(t, reviewed, c.edits...)), name)
	}
}

func TestDiffOfOpenSchemas(t *testing.T) {
	const open = "{name: x, semantic: {allowed_tables: [{schema: a, tables: [t]}]}}"
	assert.Equal(t, "table: every caller can now read a.*\ngo_name: Tables.A.T is gone",
		changesOf(t, compileEdited(t, open), compileEdited(t, open, "[t]", `["*"]`)))
	assert.Empty(t, changesOf(t, compileEdited(t, open, "[t]", `["*"]`), compileEdited(t, open)))
}
