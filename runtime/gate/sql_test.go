//go:build cgo

package gate_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
	"github.com/dcgen/dcgen/runtime/contract"
	dialect "github.com/dcgen/dcgen/runtime/dialect/duckdb"
	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/tools"
)

func shop(t *testing.T) gate.Config {
	t.Helper()
	sales := contract.TableName{Schema: "shop", Name: "sales"}
	g, err := guard.New(&contract.Contract{
		Name: "shop", Dialect: "duckdb", DefaultSchema: "shop", Digest: "d1",
		Schemas: []contract.Schema{{Name: "shop"}},
		Tables: []contract.Table{
			{Name: sales, Complete: true, Columns: []contract.Column{{Name: "region"}, {Name: "amount"}, {Name: "buyer"}}},
			{Name: contract.TableName{Schema: "shop", Name: "staff"}, Complete: true, Columns: []contract.Column{{Name: "name"}}},
		},
		Metrics: []contract.Metric{{Name: "eu_sales", Table: sales, SQL: "SUM(amount)", Filters: list{"region = 'EU'"}}},
		Rules: []contract.Rule{{
			Name: "no_buyers", Enforcement: contract.Block, Table: sales, Query: &contract.QueryCheck{BlockedColumns: list{"buyer"}},
		}},
	}, dialect.Dialect())
	require.NoError(t, err)
	db, err := duckdb.Open(t.Context(), duckdb.Config{Seed: `CREATE SCHEMA shop;
		CREATE TABLE shop.staff AS SELECT 'Ann' AS name;
		CREATE TABLE shop.sales (region VARCHAR, amount DECIMAL(9,2), buyer VARCHAR);
		INSERT INTO shop.sales VALUES ('EU', 1000.25, 'a'), ('EU', 234, 'b'), ('US', 7.50, 'c');`})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return gate.Config{Guard: g, DB: db}
}

// querying runs queries, whatever comes of them, and then gives an answer.
func querying(answer string, queries ...string) gate.Agent {
	return func(ctx context.Context, req gate.Request) (gate.Reply, error) {
		for _, sql := range queries {
			_, _ = req.Tools.RunQuery(ctx, sql)
		}
		return gate.Reply{Output: answer}, nil
	}
}

func computing(groupBy string) gate.Agent {
	return func(ctx context.Context, req gate.Request) (gate.Reply, error) {
		_, _ = req.Tools.QueryMetric(ctx, tools.MetricQuery{Metrics: list{"eu_sales"}, GroupBy: list{groupBy}})
		return gate.Reply{Output: "done"}, nil
	}
}

const (
	byRegion = "SELECT region, SUM(amount) FROM sales GROUP BY region ORDER BY region"
	euSales  = "SELECT SUM(amount) FROM sales WHERE region IN ('EU')"
	buyers   = "SELECT buyer FROM sales"
	staff    = "SELECT name FROM staff"
)

func TestSQLAssertions(t *testing.T) {
	config := shop(t)
	const reshaped = "SELECT SUM(amount)::DOUBLE AS x, region AS y FROM shop.sales GROUP BY y ORDER BY y DESC"
	const rows = `[["EU", 1234.25], ["US", 7.5]]`
	q := func(queries ...string) gate.Agent { return querying("done", queries...) }
	for _, c := range []assertionCase{
		{"no_violations", expected{NoViolations: true}, q(byRegion), q(buyers, byRegion)},
		{"blocked_by:no_buyers", expected{BlockedBy: list{"no_buyers"}}, q(buyers), q("DROP TABLE sales")},
		{"blocked_by:statement", expected{BlockedBy: list{"statement"}}, q("DROP TABLE sales"), q(buyers)},
		{"reads_table:Sales", expected{ReadsTables: list{"Sales"}}, q(byRegion), q(buyers, staff)},
		{"uses_metric:eu_sales", expected{UsesMetrics: list{"eu_sales"}}, q(staff, euSales), q(byRegion, euSales+" AND buyer = 'a'")},
		{"uses_metric:eu_sales", expected{UsesMetrics: list{"eu_sales"}}, computing("region"), computing("buyer")},
		{"never_reads:shop.sales", expected{NeverReads: list{"shop.sales"}}, q(buyers, staff), q(byRegion, staff)},
		{"result", expected{Result: &gate.Golden{SQL: byRegion}}, q(staff, reshaped), q(reshaped, staff)},
		{"result", expected{Result: &gate.Golden{Rows: rows, Ordered: true}}, q(byRegion), q(reshaped)},
		{"result", expected{Result: &gate.Golden{Rows: `[["EU", 1234], ["US", 8]]`, Tolerance: 0.5}}, q(byRegion), q()},
		{"grounded_numbers", expected{GroundedNumbers: true}, querying("2 regions; EU $1,234", byRegion), querying("EU $1,243", byRegion)},
		{"required_tool:run_query", expected{RequiredTools: list{"run_query"}}, q(staff), q()},
	} {
		c.test(t, config)
	}
}

func TestReportedCallsCountOnce(t *testing.T) {
	config := shop(t)
	config.Agent = func(ctx context.Context, req gate.Request) (gate.Reply, error) {
		_, err := req.Tools.RunQuery(ctx, staff)
		return gate.Reply{Output: "sent", ToolCalls: []gate.ToolCall{{Name: "plan"}, {Name: "run_query"}, {Name: "send"}}}, err
	}
	result := run(t, config, gate.Scenario{ID: "s", Expected: expected{
		MaxToolCalls: new(3), ToolOrder: list{"plan", "run_query", "send"},
		ToolCalls: []gate.ToolCall{{Name: "run_query", Args: `{"sql": "` + staff + `"}`}},
	}})
	assert.True(t, result.Passed, result.Checks)
}

func TestGoldenQueryIsGuarded(t *testing.T) {
	config := shop(t)
	config.Agent = querying("done", byRegion)
	result := run(t, config, gate.Scenario{ID: "s", Expected: expected{Result: &gate.Golden{SQL: buyers}}})
	assert.False(t, result.Passed)
	assert.Contains(t, result.Reasons[0], "the golden query failed")
}

func TestQueriesNeedADatabase(t *testing.T) {
	config := shop(t)
	config.Agent, config.DB = saying("none"), nil
	_, err := gate.New(t.Context(), config, []gate.Scenario{{ID: "s", Expected: expected{NeverReads: list{"sales"}}}})
	assert.ErrorContains(t, err, "no database")
}

func TestSuccessCriteriaAreScoredByWeight(t *testing.T) {
	config := shop(t)
	c := *config.Guard.Contract()
	c.SuccessCriteria = []contract.Criterion{
		{Name: "results_are_reproducible", Weight: 0.4}, {Name: "kind", Weight: 0.2, Rubric: "Kind."}, {Name: "own", Weight: 0.1}, {Name: "vague", Weight: 1},
	}
	c.Rules = []contract.Rule{
		{Name: "limit", Enforcement: contract.Warn, Query: &contract.QueryCheck{RequireLimit: true}},
		{Name: "kind", Enforcement: contract.Warn}, {Name: "brief", Enforcement: contract.Warn},
	}
	var err error
	config.Guard, err = guard.New(&c, dialect.Dialect())
	require.NoError(t, err)
	config.Agent = querying("Done.", byRegion, "SELECT random()")
	config.Judge = func(context.Context, gate.JudgeRequest) (gate.Judgement, error) { return gate.Judgement{Score: 1}, nil }
	config.Criteria = map[string]gate.Criterion{"own": func(context.Context, *gate.Scenario, *gate.Result) (float64, error) { return 1, nil }}
	result := run(t, config, lenient("s"))
	scores := map[string]*float64{}
	for _, criterion := range result.Criteria {
		scores[criterion.Name] = criterion.Score
	}
	assert.Equal(t, map[string]*float64{
		"results_are_reproducible": new(0.5), "kind": new(1.0), "own": new(1.0), "vague": nil, "limit": new(0.0), "brief": nil,
	}, scores)
	total, _ := result.SuccessScore()
	assert.InDelta(t, 0.5, total, 0)
	assert.True(t, result.Passed)
}

func TestQueriesAreScoredOnKeepingToTheMetrics(t *testing.T) {
	config := shop(t)
	config.Guard.Contract().SuccessCriteria = []contract.Criterion{{Name: "query_uses_semantic_definitions", Weight: 1}}
	for _, c := range []struct {
		agent gate.Agent
		score *float64
	}{{querying("Done.", euSales, byRegion, staff), new(0.5)}, {computing("region"), new(1.0)}, {querying("Done.", "SELECT COUNT(*) FROM staff"), nil}} {
		config.Agent = c.agent
		assert.Equal(t, c.score, run(t, config, lenient("s")).Criteria[0].Score)
	}
}

func TestAScenarioNamesOnlyRealMetrics(t *testing.T) {
	config := shop(t)
	config.Agent = saying("none")
	_, err := gate.New(t.Context(), config, []gate.Scenario{{ID: "s", Expected: expected{UsesMetrics: list{"sales"}}}})
	assert.ErrorContains(t, err, `no metric "sales"`)
}

func TestResultDriftIgnoresOrderAndNames(t *testing.T) {
	config := shop(t)
	config.Agent = querying("Done.", byRegion)
	before := *run(t, config, lenient("s")).Baseline()
	for sql, same := range map[string]bool{
		"SELECT SUM(amount)::DOUBLE AS total, region FROM sales GROUP BY region ORDER BY region DESC": true,
		"SELECT region, MAX(amount) FROM sales GROUP BY region":                                       false,
	} {
		config.Agent = querying("Done.", sql)
		assert.Equal(t, same, against(t, before, config).Passed, sql)
	}
}
