//go:build cgo

package metricsql_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/internal/engine/dialects"
	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/tools"
)

func TestMain(m *testing.M) { testdb.KeepTrino(m) }

const fixtures = "../../../testdata/metrics"

// sources are the same shop in each kind of semantic source.
var sources = map[string]string{"dbt": "dbt/target/manifest.json", "cube": "cube/shop.yml", "yaml": "yaml/semantic.yml"}

// question is the arguments of query_metric, and the rows that it must give.
type question struct {
	Args json.RawMessage
	Rows [][]any
}

func readFixture(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join(fixtures, name))
	require.NoError(t, err)
	return string(text)
}

// questions are what MetricFlow or Cube answered, as make compare saves them, or else yamlQuestions with DuckDB's rows for their SQL.
func questions(t testing.TB, source string) (all []question) {
	if source != "yaml" {
		for line := range strings.Lines(readFixture(t, source+"/answers.jsonl")) {
			var q question
			require.NoError(t, json.Unmarshal([]byte(line), &q))
			all = append(all, q)
		}
		return all
	}
	db := testdb.Open(t, "duckdb", readFixture(t, "seed.sql"))
	for _, c := range yamlQuestions {
		result, err := db.Execute(t.Context(), adapter.Query{SQL: c.sql, MaxRows: 1000})
		require.NoError(t, err, c.sql)
		require.NotEmpty(t, result.Rows, c.sql)
		all = append(all, question{json.RawMessage(c.args), result.Rows})
	}
	return all
}

// shop compiles a contract for one of sources. The rest continues its semantic section.
func shop(t testing.TB, source string, d dialect.Dialect, rest string) *guard.Guard {
	path, err := filepath.Abs(filepath.Join(fixtures, sources[source]))
	require.NoError(t, err)
	file := filepath.Join(t.TempDir(), "contract.yml")
	if source == "dbt" && d.Grammar().TypedLiterals {
		path = filepath.Join(filepath.Dir(file), "manifest.json")
		require.NoError(t, os.WriteFile(path, []byte(testdb.WithTypedDates(d, readFixture(t, sources[source]))), 0o600))
	}
	text := fmt.Sprintf("name: shop\nsemantic:\n  source: {type: %s, path: %q}\n  allowed_tables: [{schema: shop, tables: ['*']}]\n%s", source, path, rest)
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	project, diagnostics, err := compiler.Compile(compiler.Options{Contract: file, Dialect: d.Name()})
	require.NoError(t, err)
	require.NotNil(t, project, "%v", diagnostics)
	for _, metric := range project.Contract.Metrics {
		require.Empty(t, metric.Untranslated, metric.Name)
	}
	g, err := guard.New(project.Contract, d)
	require.NoError(t, err)
	return g
}

func newKit(t testing.TB, g *guard.Guard, db adapter.Adapter) *tools.Kit {
	kit, err := tools.New(g, db, tools.WithPrincipal("ann"))
	require.NoError(t, err)
	return kit
}

func ask(t testing.TB, kit *tools.Kit, args json.RawMessage) (rows tools.Rows, err error) {
	answer, err := kit.Call(t.Context(), "query_metric", args)
	if err == nil {
		require.NoError(t, json.Unmarshal(answer.JSON, &rows))
	}
	return rows, err
}

// spell writes a cell alike whatever type its engine gave it. NULL is "-".
func spell(cell any) string {
	text := cmp.Or(map[any]string{nil: "-", true: "1", false: "0"}[cell], fmt.Sprint(cell))
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		// MySQL's AVG has four decimals.
		return fmt.Sprint(math.Round(number*1e2+1e-7)/1e2 + 0)
	}
	return strings.TrimSuffix(strings.TrimSuffix(text, "Z"), "T00:00:00")
}

// lines sorts the rows. Unless strict, it takes 0 for NULL and drops a group that has nothing else, as the layers differ in those.
func lines(rows [][]any, metrics int, strict bool) (all []string) {
	for _, row := range rows {
		cells, empty := make([]string, len(row)), !strict
		for i, cell := range row {
			cells[i] = spell(cell)
			if i >= len(row)-metrics && !strict && cells[i] == "0" {
				cells[i] = "-"
			}
			empty = empty && (i < len(row)-metrics || cells[i] == "-")
		}
		if !empty {
			all = append(all, strings.Join(cells, " "))
		}
	}
	slices.Sort(all)
	return all
}

func TestEveryKindOnEachEngine(t *testing.T) {
	for _, d := range testdb.AllDialects() {
		t.Run(d.Name(), func(t *testing.T) {
			t.Parallel()
			db := testdb.Open(t, d.Name(), readFixture(t, "seed.sql"))
			for source := range sources {
				g, used := shop(t, source, d, ""), map[string]bool{}
				kit := newKit(t, g, db)
				for _, q := range questions(t, source) {
					var args struct{ Metrics []string }
					require.NoError(t, json.Unmarshal(q.Args, &args))
					got, err := ask(t, kit, q.Args)
					if assert.NoError(t, err, "%s", q.Args) {
						strict := source == "yaml"
						assert.Equal(t, lines(q.Rows, len(args.Metrics), strict), lines(got.Rows, len(args.Metrics), strict), "%s\n%s", q.Args, got.SQL)
					}
					for _, name := range args.Metrics {
						used[name] = true
					}
				}
				for _, metric := range g.Contract().Metrics {
					assert.True(t, used[metric.Name], "no question is about %s", metric.Name)
				}
			}
		})
	}
}

// Each of these leaves ann the rows of organisation 1. The rules also have every limit on a query's form.
const (
	accessBlock = `
access:
  attributes: {org: {type: integer}}
  principals: {ann: {org: 1}}
  tables:
    shop.*: shared
    shop.orders: &own {rows: org = caller.org}
    shop.customers: *own
    shop.items: *own
    shop.visits: *own
    shop.balances: *own
`
	releasedRules = `
  rules:
    - {name: own, query_check: {required_filter_values: {column: org, values_by_principal: {ann: [1]}}}}
    - {name: form, query_check: {no_select_star: true, require_limit: true, use_metrics: true, max_joins: 4}}
`
)

func TestACallerGetsTheMetricsOfTheirOwnData(t *testing.T) {
	seed := readFixture(t, "seed.sql")
	cut := seed
	for _, table := range []string{"orders", "customers", "items", "visits", "balances"} {
		cut += "DELETE FROM shop." + table + " WHERE org <> 1;\n"
	}
	for _, d := range testdb.AllDialects() {
		t.Run(d.Name(), func(t *testing.T) {
			t.Parallel()
			whole, own := testdb.Open(t, d.Name(), seed), testdb.Open(t, d.Name(), cut)
			for source := range sources {
				alone := newKit(t, shop(t, source, d, ""), own)
				limited := []*tools.Kit{newKit(t, shop(t, source, d, accessBlock), whole), newKit(t, shop(t, source, d, releasedRules), whole)}
				for i, q := range questions(t, source) {
					if d.Name() == "trino" && i%5 > 0 {
						// It takes a hundred times as long as the others over a small query.
						continue
					}
					want, err := ask(t, alone, q.Args)
					require.NoError(t, err)
					// The two take turns, and the other way round on the next engine.
					got, err := ask(t, limited[(i+len(d.Name())/2)%2], q.Args)
					if assert.NoError(t, err, "%s", q.Args) {
						assert.Equal(t, lines(want.Rows, 0, true), lines(got.Rows, 0, true), "%s\n%s", q.Args, got.SQL)
						assert.Empty(t, got.Warnings)
					}
				}
			}
		})
	}
}

// TestTheWarehousesGuardsAcceptEveryKind is all that can be tried of the dialects that have no engine here.
func TestTheWarehousesGuardsAcceptEveryKind(t *testing.T) {
	db := testdb.Open(t, "duckdb", readFixture(t, "seed.sql"))
	for _, name := range []string{"bigquery", "snowflake"} {
		d, _ := dialects.Lookup(name)
		for source := range sources {
			kit := newKit(t, shop(t, source, d, "  time_zone: Europe/Oslo"+releasedRules), rowless{db, d})
			for _, q := range questions(t, source) {
				_, err := ask(t, kit, q.Args)
				assert.NoError(t, err, "%s: %s", name, q.Args)
			}
		}
	}
}

func TestTimeZones(t *testing.T) {
	const zoned = `
  time_zone: caller.zone
access:
  attributes: {zone: {type: text}}
  tables: {shop.*: shared}
`
	// Oslo's clocks go forward on 30 March.
	rows := `CREATE SCHEMA shop; CREATE TABLE shop.orders (id INTEGER, amount INTEGER, placed_at %s, shipped_on DATE);
		INSERT INTO shop.orders VALUES (1, 1, '2025-03-28 22:30:00', '2025-03-28'), (2, 10, '2025-03-28 23:30:00', '2025-03-28'), (3, 100, '2025-03-31 22:30:00', '2025-03-28');`
	for _, d := range testdb.AllDialects() {
		t.Run(d.Name(), func(t *testing.T) {
			for _, typ := range []string{"TIMESTAMP", cmp.Or(map[string]string{"mysql": "DATETIME"}[d.Name()], "TIMESTAMPTZ")} {
				kit, err := tools.New(shop(t, "yaml", d, zoned), testdb.Open(t, d.Name(), fmt.Sprintf(rows, typ)))
				require.NoError(t, err)
				in := func(zone, args string) string {
					ctx := contract.WithAttributes(t.Context(), contract.Attributes{"zone": contract.Text(zone)})
					answer, err := kit.Call(ctx, "query_metric", json.RawMessage(`{"metrics": ["revenue"], `+args+"}"))
					if err != nil {
						return err.Error()
					}
					return table(t, answer.Text)
				}
				about := d.Name() + " " + typ
				assert.Equal(t, "placed_at revenue; 2025-03-28 1; 2025-03-29 10; 2025-04-01 100", in("Europe/Oslo", `"time_grain": "day"`), about)
				assert.Equal(t, "placed_at revenue; 2025-03-28 11; 2025-03-31 100", in("America/Lima", `"time_grain": "day"`), about)
				assert.Equal(t, "revenue; 11", in("Europe/Oslo", `"where": [{"column": "metric_time", "op": "=", "value": "2025-03"}]`), about)
				assert.Equal(t, "shipped_on revenue; 2025-03-28 111", in("America/Lima", `"group_by": ["shipped_on"]`), "a date has no zone")
				assert.Contains(t, in("Mars/Olympus", `"limit": 1`), "is not the name of a time zone")
			}
		})
	}
}

func TestRefusalsSayWhatToDo(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	db := testdb.Open(t, "duckdb", readFixture(t, "seed.sql"))
	for _, c := range []struct{ source, rest, args, want string }{
		{"yaml", "", `{"metrics": ["weekly_revenue"]}`, "group it by metric_time"},
		{"yaml", "", `{"metrics": ["revenue_last_month"]}`, "group it by metric_time"},
		{"yaml", "", `{"metrics": ["basket_last_month"], "time_grain": "week"}`, "no whole number of periods"},
		{"yaml", "", `{"metrics": ["revenue"], "group_by": ["city"]}`, "several joins lead"},
		{"yaml", "", `{"metrics": ["visit_count"], "group_by": ["orders.status"]}`, "can match several of shop.orders"},
		{"yaml", "", `{"metrics": ["revenue_per_visit"], "group_by": ["status"]}`, "visit_count cannot be split"},
		{"yaml", "", `{"metrics": ["revenue"], "having": [{"column": "status", "op": "=", "value": "x"}]}`, "belongs in where"},
		{"yaml", "", `{"saved_query": "nothing"}`, "there is no saved query"},
		{"yaml", "  rules: [{name: few, query_check: {max_joins: 1}}]", `{"metrics": ["east_revenue"], "group_by": ["regions.name"]}`, "the query has 2 joins"},
		{"yaml", "  rules: [{name: no, table: shop.regions, query_check: {blocked_columns: [name]}}]", `{"metrics": ["east_revenue"]}`, `there is no metric "east_revenue"`},
		{"dbt", "", `{"metrics": ["revenue"], "group_by": ["customer__age_bnad"]}`, "did you mean customer__age_band?"},
		{"dbt", "", `{"metrics": ["revenue"], "group_by": ["metric_time__hour"]}`, "cannot be split by the hour"},
		{"dbt", "", `{"metrics": ["visit_to_order"], "group_by": ["customer__segment"]}`, "would belong to several groups; use run_query"},
		{"dbt", "", `{"metrics": ["running_revenue"], "where": [{"column": "metric_time", "op": "<=", "value": "2025-02-01"}]}`, "name one day"},
	} {
		_, err := ask(t, newKit(t, shop(t, c.source, d, c.rest), db), json.RawMessage(c.args))
		assert.ErrorContains(t, err, c.want, c.args)
	}
}

func TestRulesAreMetWithoutTheAgentsHelp(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	const rules = `
  rules:
    - {name: dated, table: shop.orders, query_check: {required_filter: placed_at}}
    - {name: few, query_check: {max_joins: 0}}`
	kit := newKit(t, shop(t, "yaml", d, rules), testdb.Open(t, "duckdb", readFixture(t, "seed.sql")))
	for _, metric := range []string{"east_revenue", "weekly_revenue", "running_revenue", "revenue_last_month", "basket_last_month", "revenue_every_period", "paid_units"} {
		args := `{"metrics": ["` + metric + `"], "time_grain": "month"`
		_, err := ask(t, kit, json.RawMessage(args+`, "where": [{"column": "metric_time", "op": "between", "values": ["2025-02-01", "2025-03-31"]}]}`))
		assert.NoError(t, err, metric)
		_, err = ask(t, kit, json.RawMessage(args+"}"))
		assert.ErrorContains(t, err, "rule dated", metric)
	}
}

func TestTheReleasedNamesOfADbtProject(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	kit := newKit(t, shop(t, "dbt", d, ""), testdb.Open(t, "duckdb", readFixture(t, "seed.sql")))
	for released, own := range map[string]string{
		"shipping_city": "shipping__shipping_city", "addresses.billing_city": "billing__billing_city", "regions.name": "customer__region__region_name",
		// These are joined by a relationships test, and on a partition.
		"plans.tier": "customer__tier", "profiles.segment": "customer__segment",
	} {
		want, err := ask(t, kit, json.RawMessage(`{"metrics": ["revenue"], "group_by": ["`+own+`"]}`))
		require.NoError(t, err)
		got, err := ask(t, kit, json.RawMessage(`{"metrics": ["revenue"], "group_by": ["`+released+`"]}`))
		require.NoError(t, err)
		assert.Equal(t, want.Rows, got.Rows, released)
	}
	saved, err := ask(t, kit, json.RawMessage(`{"saved_query": "paid_by_month"}`))
	require.NoError(t, err)
	spelt, err := ask(t, kit, json.RawMessage(`{"metrics": ["paid"], "time_grain": "month", "order_by": ["-metric_time"], "limit": 2}`))
	require.NoError(t, err)
	assert.Equal(t, spelt.Rows, [][]any{saved.Rows[0][:2], saved.Rows[1][:2]})
}

func TestEveryNameThatIsListedWorks(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	db := testdb.Open(t, "duckdb", readFixture(t, "seed.sql"))
	for source, metric := range map[string]string{"dbt": "revenue_per_visit", "cube": "sales.units", "yaml": "paid_share"} {
		kit := newKit(t, shop(t, source, d, ""), db)
		found, err := kit.LookupMetric(t.Context(), metric)
		require.NoError(t, err)
		assert.NotEmpty(t, found.Formula, metric)
		assert.Greater(t, len(found.GroupBy), 2, metric)
		for _, name := range found.GroupBy {
			name = strings.Replace(name, "<a column of shop.addresses>", "city", 1)
			_, err := kit.QueryMetric(t.Context(), tools.MetricQuery{Metrics: []string{metric}, GroupBy: []string{name}})
			assert.NoError(t, err, "%s by %s", metric, name)
		}
	}
}

func TestAYearStandsForAllOfIt(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	kit := newKit(t, shop(t, "yaml", d, ""), testdb.Open(t, "duckdb", readFixture(t, "seed.sql")))
	revenue := func(condition string) tools.Rows {
		rows, err := ask(t, kit, json.RawMessage(`{"metrics": ["revenue"], "where": [{"column": "metric_time", `+condition+"}]}"))
		require.NoError(t, err)
		return rows
	}
	whole := revenue(`"op": "between", "values": ["2025-01-01", "2025-12-31"]`)
	assert.Empty(t, whole.Note)
	assert.Equal(t, whole.Rows, revenue(`"op": "=", "value": 2025`).Rows)
	assert.Contains(t, revenue(`"op": "=", "value": "1999"`).Note, "check the conditions", "an answer of nothing says what may be wrong")
}

func TestANumberThatCountsRowsTwiceSaysSo(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	kit := newKit(t, shop(t, "dbt", d, ""), testdb.Open(t, "duckdb", readFixture(t, "seed.sql")))
	for args, want := range map[string]string{
		`{"metrics": ["visit_count"], "group_by": ["customer__segment"]}`:                        "shop.profiles has a row for each loaded_on",
		`{"metrics": ["visit_count"], "group_by": ["customer__segment", "customer__loaded_on"]}`: "^$",
		`{"metrics": ["revenue"], "group_by": ["customer__segment"]}`:                            "^$",
		`{"metrics": ["revenue_last_quarter"], "time_grain": "year"}`:                            "moved day by day",
		`{"metrics": ["revenue_last_quarter"], "time_grain": "quarter"}`:                         "^$",
	} {
		rows, err := ask(t, kit, json.RawMessage(args))
		require.NoError(t, err, args)
		assert.Regexp(t, want, rows.Note, args)
	}
}

func TestAJoinToAHistorySaysWhatElseItNeeds(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	kit := newKit(t, shop(t, "dbt", d, ""), nil)
	joins, err := kit.LookupRelationships(t.Context(), "shop.orders", "")
	require.NoError(t, err)
	for _, text := range []string{kit.Prompt(t.Context()), fmt.Sprint(joins.Relationships)} {
		assert.Contains(t, text, "shop.profiles may have a key once for each loaded_on")
		assert.Contains(t, text, "keep the row whose valid_from and valid_to hold your time")
		assert.NotContains(t, text, "shop.customers may have")
	}
}

func TestANameMayKeepItsQuotes(t *testing.T) {
	d, _ := dialects.Lookup("duckdb")
	kit := newKit(t, shop(t, "yaml", d, ""), testdb.Open(t, "duckdb", readFixture(t, "seed.sql")))
	plain, err := ask(t, kit, json.RawMessage(`{"metrics": ["revenue"], "group_by": ["regions.name"], "order_by": ["regions.name desc"]}`))
	require.NoError(t, err)
	quoted, err := ask(t, kit, json.RawMessage(`{"metrics": ["revenue"], "group_by": ["\"regions\".name"], "order_by": ["\"regions\".name desc"]}`))
	require.NoError(t, err)
	assert.Equal(t, plain.Rows, quoted.Rows)
}
