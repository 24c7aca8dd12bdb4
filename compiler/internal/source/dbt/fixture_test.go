package dbt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/runtime/contract"
)

// fixture holds the entries of a manifest's sections, as JSON members.
type fixture struct{ nodes, metrics, semanticModels []string }

func (f fixture) options(tb testing.TB, dialect string) compiler.Options {
	dir := tb.TempDir()
	manifest := fmt.Sprintf(`{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "project_name": "p"},
"nodes": {%s}, "metrics": {%s}, "semantic_models": {%s}}`,
		strings.Join(f.nodes, ",\n"), strings.Join(f.metrics, ",\n"), strings.Join(f.semanticModels, ",\n"))
	text := "name: shop\nsemantic:\n  source: {type: dbt, path: manifest.json}\n  allowed_tables: [{schema: shop, tables: ['*']}]\n"
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "manifest.json"), []byte(manifest), 0o600))
	require.NoError(tb, os.WriteFile(filepath.Join(dir, "contract.yml"), []byte(text), 0o600))
	return compiler.Options{Contract: filepath.Join(dir, "contract.yml"), Dialect: dialect}
}

// compile returns the contract, which allows schema shop, and the warnings.
func (f fixture) compile(t *testing.T, dialect string) (*contract.Contract, []string) {
	project, diagnostics, err := compiler.Compile(f.options(t, dialect))
	require.NoError(t, err)
	require.NotNil(t, project, "%v", diagnostics)
	var warnings []string
	for _, d := range diagnostics {
		warnings = append(warnings, d.Message)
	}
	return project.Contract, warnings
}

// entry writes a member whose name is the last part of its ID. Later keys replace earlier ones.
func entry(id string, keys ...string) string {
	parts := strings.Split(id, ".")
	head := fmt.Sprintf(`"name": %q, "package_name": %q`, parts[len(parts)-1], parts[1])
	return fmt.Sprintf("%q: {%s}", id, strings.Join(append([]string{head}, keys...), ", "))
}

func model(name string, keys ...string) string {
	return entry("model.p."+name, append([]string{fmt.Sprintf(`"database": "dev", "schema": "shop", "alias": %q`, name)}, keys...)...)
}

func dependsOn(ids ...string) string {
	return `"depends_on": {"nodes": ["` + strings.Join(ids, `", "`) + `"]}`
}

func metric(name, kind, params string, keys ...string) string {
	return entry("metric.p."+name, append(keys, fmt.Sprintf(`"type": %q, "type_params": {%s}`, kind, params))...)
}

// simple is a metric of orders in the shape of dbt 1.12.
func simple(name, agg, expr string, keys ...string) string {
	return metric(name, "simple", fmt.Sprintf(`"expr": %q, "metric_aggregation_params": {"semantic_model": "orders", "agg": %q}`, expr, agg), keys...)
}

func derived(name, expr string, inputs ...string) string {
	return metric(name, "derived", fmt.Sprintf(`"expr": %q, "metrics": [{%s}]`, expr, strings.Join(inputs, "}, {")))
}

func legacy(name string, keys ...string) string {
	return entry("metric.p."+name, append([]string{dependsOn("model.p.orders")}, keys...)...)
}

func named(name string) string { return fmt.Sprintf(`"name": %q`, name) }

func where(templates ...string) string {
	var filters []string
	for _, template := range templates {
		filters = append(filters, fmt.Sprintf(`{"where_sql_template": %q}`, template))
	}
	return `"filter": {"where_filters": [` + strings.Join(filters, ", ") + "]}"
}

const paid = "{{ Dimension('sale__state') }} = 'paid'\n"

// shop has orders, customers, a table that the contract does not allow, and the given metrics.
func shop(metrics ...string) fixture {
	return fixture{
		nodes: []string{model("orders"), model("customers"), model("pay", `"schema": "hr"`)},
		metrics: append(metrics,
			simple("gross", "sum", "amount"),
			simple("revenue", "sum", "amount", where(paid)),
			metric("people", "simple", `"measure": {"name": "people"}`),
			metric("wages", "simple", `"measure": {"name": "wages"}`)),
		semanticModels: []string{
			entry("semantic_model.p.orders", dependsOn("model.p.orders"), `"defaults": {"agg_time_dimension": "placed"},
"entities": [{"name": "sale", "type": "primary", "expr": "id"}, {"name": "customer", "type": "foreign", "expr": "customer_id"}],
"dimensions": [{"name": "state", "type": "categorical", "expr": "status"}, {"name": "region", "type": "categorical"},
  {"name": "notable", "type": "categorical", "expr": "amount > 50 or status = 'void' -- or both"},
  {"name": "placed", "type": "time", "expr": "placed_at", "type_params": {"time_granularity": "day"}},
  {"name": "shipped", "type": "time", "type_params": {"time_granularity": "day"}}],
"measures": [{"name": "amount", "agg": "sum", "expr": null}, {"name": "ones", "agg": "sum", "expr": 1}, {"name": "order", "agg": "max"},
  {"name": "shipments", "agg": "count", "expr": "id", "agg_time_dimension": "shipped"},
  {"name": "p75", "agg": "percentile", "expr": "amount", "agg_params": {"percentile": 0.75}},
  {"name": "p75_seen", "agg": "percentile", "expr": "amount", "agg_params": {"percentile": 0.75, "use_discrete_percentile": true}},
  {"name": "balance", "agg": "sum", "non_additive_dimension": {"name": "placed"}}]`),
			entry("semantic_model.p.customers", `"node_relation": {"database": "dev", "schema_name": "shop", "alias": "customers"},
"entities": [{"name": "customer", "type": "primary", "expr": "id"}], "dimensions": [{"name": "region", "type": "categorical"}],
"measures": [{"name": "people", "agg": "count", "expr": "id"}]`),
			entry("semantic_model.p.pay", dependsOn("model.p.pay"), `"measures": [{"name": "wages", "agg": "sum"}]`),
		},
	}
}

func metricsOf(c *contract.Contract) map[string]contract.Metric {
	byName := map[string]contract.Metric{}
	for _, m := range c.Metrics {
		byName[m.Name] = m
	}
	return byName
}
