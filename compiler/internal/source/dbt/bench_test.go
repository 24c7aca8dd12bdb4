package dbt_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
)

const (
	benchModels, benchColumns = 5000, 20
	// One model in benchStride has a semantic model and four metrics.
	benchStride = 25

	unusedConfig = `"enabled": true, "alias": null, "schema": null, "tags": ["nightly"], "meta": {}, "group": null, "persist_docs": {}, "post-hook": [],
"pre-hook": [], "quoting": {}, "column_types": {}, "full_refresh": null, "on_schema_change": "ignore", "grants": {}, "docs": {"show": true, "node_color": null}`
)

func benchNodes(i int) []string {
	name := fmt.Sprint("m", i)
	var columns []string
	var code strings.Builder
	for c := range benchColumns {
		columns = append(columns, fmt.Sprintf(`"c%d": {"name": "c%[1]d", "description": "Column %[1]d of %s, as the source system last reported it.", "meta": {},
"data_type": null, "constraints": [], "quote": null, "config": {"meta": {}, "tags": []}, "tags": [], "granularity": null, "doc_blocks": []}`, c, name))
		fmt.Fprintf(&code, "    coalesce(nullif(trim(\"staged\".\"field_%d\"), ''), \"fallback\".\"field_%[1]d\", 'unknown') as c%[1]d, -- cleaned\n", c)
	}
	nodes := []string{model(name, fmt.Sprintf(`"description": "One row for each thing.", "config": {"materialized": "table", %s}, "columns": {%s},
"raw_code": %q, "compiled_code": %[3]q`, unusedConfig, strings.Join(columns, ", "), code.String()))}
	for c, kind := range []string{"unique", "not_null", "not_null", "accepted_values", "not_null", "not_null", "relationships"} {
		nodes = append(nodes, entry(fmt.Sprintf("test.p.%s_%s_c%d", kind, name, c), dependsOn("model.p."+name, fmt.Sprint("model.p.m", i/2)), fmt.Sprintf(
			`"test_metadata": {"name": %q, "kwargs": {"column_name": "c%d", "to": "ref('m%d')", "field": "c0", "model": "{{ get_where_subquery(ref('%s')) }}"}},
"attached_node": "model.p.%[4]s", "original_file_path": "models/%[4]s.yml", "config": {%s}, "compiled_code": %q`, kind, c, i/2, name, unusedConfig, code.String()[:700])))
	}
	return nodes
}

// writeLargeManifest streams the models, so that the benchmark's memory is the compiler's.
func writeLargeManifest(b *testing.B, path string) {
	var metrics, semanticModels []string
	for i := 0; i < benchModels; i += benchStride {
		name := fmt.Sprint("m", i)
		semanticModels = append(semanticModels, entry("semantic_model.p."+name, dependsOn("model.p."+name), fmt.Sprintf(`"defaults": {"agg_time_dimension": "c1"},
"entities": [{"name": %q, "type": "primary", "expr": "c0"}, {"name": "m0", "type": "foreign", "expr": "c5"}], "measures": [{"name": "sum_%[1]s", "agg": "sum", "expr": "c3 + %d"}],
"dimensions": [{"name": "c1", "type": "time"}, {"name": "band", "type": "categorical", "expr": "c2 > %[2]d"}]`, name, i)))
		total, part := name+"_total", name+"_part"
		metrics = append(metrics,
			metric(total, "simple", `"measure": {"name": "sum_`+name+`"}`),
			metric(part, "simple", `"measure": {"name": "sum_`+name+`"}`, where("{{ Dimension('band') }}")),
			metric(name+"_share", "ratio", `"numerator": {`+named(part)+`}, "denominator": {`+named(total)+`}`),
			derived(name+"_rest", total+" - "+part, named(total), named(part)))
	}
	f, err := os.Create(path)
	require.NoError(b, err)
	w := bufio.NewWriter(f)
	fmt.Fprintf(w, `{"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json"}, "metrics": {%s}, "semantic_models": {%s}, "nodes": {`,
		strings.Join(metrics, ", "), strings.Join(semanticModels, ", "))
	separator := ""
	for i := range benchModels {
		fmt.Fprint(w, separator, strings.Join(benchNodes(i), ", "))
		separator = ", "
	}
	fmt.Fprint(w, "}}")
	require.NoError(b, w.Flush())
	require.NoError(b, f.Close())
}

func BenchmarkLargeManifest(b *testing.B) {
	opts := fixture{}.options(b, "duckdb")
	path := filepath.Join(filepath.Dir(opts.Contract), "manifest.json")
	writeLargeManifest(b, path)
	info, err := os.Stat(path)
	require.NoError(b, err)
	for b.Loop() {
		project, diagnostics, err := compiler.Compile(opts)
		require.NoError(b, err)
		require.Empty(b, diagnostics)
		require.Len(b, project.Contract.Tables, benchModels)
		require.Len(b, project.Contract.Metrics, 4*benchModels/benchStride)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(info.Size())/1e6, "manifest-MB")
	// Sys never falls, so it is the most that the process has had from the system.
	b.ReportMetric(float64(memory.Sys)/(1<<20), "peak-MiB")
}
