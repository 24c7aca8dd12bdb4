package compiler_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
)

// largeProject has n tables of 10 columns, n metrics, n-1 joins and n/5 rules.
func largeProject(tb testing.TB, n int) compiler.Options {
	var contract, catalog, semantic strings.Builder
	contract.WriteString("name: large\ncatalog: catalog.yml\nsemantic:\n  source: {path: semantic.yml}\n  allowed_tables:\n")
	for schema := range 10 {
		fmt.Fprintf(&contract, "    - {schema: s%d, tables: ['*']}\n", schema)
	}
	contract.WriteString("  rules:\n")
	catalog.WriteString("tables:\n")
	semantic.WriteString("metrics:\n")
	table := func(i int) string { return fmt.Sprintf("s%d.t%d", i%10, i) }
	for i := range n {
		fmt.Fprintf(&catalog, "  - schema: s%d\n    table: t%d\n    description: Facts of kind %[2]d.\n    columns:\n", i%10, i)
		for column := range strings.FieldsSeq("id parent_id tenant_id amount status region email created_at updated_at note") {
			fmt.Fprintf(&catalog, "      - {name: %s, type: VARCHAR}\n", column)
		}
		fmt.Fprintf(&semantic, "  - name: metric_%d\n    description: The total of kind %[1]d.\n    source_model: %s\n"+
			"    sql_expression: SUM(amount) * %[1]d\n    filters: [status = 'done %[1]d']\n", i, table(i))
		if i%5 == 0 {
			fmt.Fprintf(&contract, "    - name: rule_%d\n      table: %s\n      query_check:\n        blocked_columns: [email]\n"+
				"        required_filter_values: {column: tenant_id, values_by_principal: {ann: [a], bob: [b, c]}}\n", i, table(i))
		}
	}
	semantic.WriteString("relationships:\n")
	for i := 1; i < n; i++ {
		fmt.Fprintf(&semantic, "  - {from: %s.parent_id, to: %s.id}\n", table(i), table(i/2))
	}
	opts := project(tb, map[string]string{"contract.yml": contract.String(), "catalog.yml": catalog.String(), "semantic.yml": semantic.String()})
	opts.Out = filepath.Join(tb.TempDir(), "large")
	return opts
}

func generate(tb testing.TB, opts compiler.Options) *compiler.Output {
	out, diags, err := compiler.Generate(tb.Context(), opts)
	require.NoError(tb, err)
	require.Empty(tb, diags)
	return out
}

func BenchmarkGenerate(b *testing.B) {
	for _, n := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			opts := largeProject(b, n)
			for b.Loop() {
				require.NoError(b, os.RemoveAll(opts.Out))
				require.NoError(b, generate(b, opts).Write())
			}
		})
	}
}

// BenchmarkBuildGenerated times go build of the output, with the runtime already built.
func BenchmarkBuildGenerated(b *testing.B) {
	opts := largeProject(b, 1_000)
	require.NoError(b, generate(b, opts).Write())
	build := func() {
		// A new constant keeps the package out of the build cache.
		nonce := fmt.Appendf(nil, "package large\nconst Nonce = %d\n", time.Now().UnixNano())
		require.NoError(b, os.WriteFile(filepath.Join(opts.Out, "nonce.go"), nonce, 0o666))
		files, err := filepath.Glob(filepath.Join(opts.Out, "*.go"))
		require.NoError(b, err)
		output, err := exec.Command("go", append([]string{"build"}, files...)...).CombinedOutput()
		require.NoError(b, err, "%s", output)
	}
	build()
	for b.Loop() {
		build()
	}
}
