package trino_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/testkit/grammartest"
	"github.com/dcgen/dcgen/internal/testkit/testdb"
)

var (
	catalogVersions = []string{"434", "476"}
	// The older of those lacks these.
	newerScalars    = strings.Fields("cosine_distance dot_product euclidean_distance t_cdf t_pdf timezone")
	newerAggregates = strings.Fields("bitwise_xor_agg")
	// The catalog does not say what a function does, so the unsafe ones are named. KML is XML, which can name a file.
	impure = strings.Fields("current_catalog current_groups current_path current_role current_schema current_user fail st_geomfromkml version")
	// These are forms of the grammar, or functions that SHOW FUNCTIONS hides.
	unlisted = strings.Fields(`coalesce current_time current_timestamp extract format if json_array json_exists json_object json_query
		json_value localtime localtimestamp nullif position try`)
)

func TestFunctionListMatchesTheEngine(t *testing.T) {
	server := testdb.StartTrino(t)
	if version := server.Rows(t, "SELECT version()")[0][0]; !slices.Contains(catalogVersions, version) {
		t.Skipf("the list comes from Trino %s, and this is %s", strings.Join(catalogVersions, " and "), version)
	}
	list := map[string][]string{
		"scalar": slices.Concat(unlisted, newerScalars), "aggregate": append([]string{"grouping"}, newerAggregates...),
		"rows": {"unnest"}, "unsafe": impure,
	}
	for _, row := range server.Rows(t, "SHOW FUNCTIONS") {
		switch name, kind := strings.ToLower(row[0]), row[3]; {
		case kind == "aggregate":
			list[kind] = append(list[kind], name)
		case slices.Contains([]string{"scalar", "window"}, kind):
			list["scalar"] = append(list["scalar"], name)
		default:
			require.Equal(t, "table", kind, name)
		}
	}
	grammartest.FunctionList(t, "Trino", list)
}
