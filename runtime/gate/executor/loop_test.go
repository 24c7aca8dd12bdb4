//go:build cgo

package executor_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
	"github.com/dcgen/dcgen/runtime/contract"
	dialect "github.com/dcgen/dcgen/runtime/dialect/duckdb"
	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/executor"
	"github.com/dcgen/dcgen/runtime/gate/replay"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/tools"
)

const (
	sumArgs    = `{"sql":"SELECT SUM(amount) FROM sales"}`
	openAICall = `{"choices":[{"finish_reason":"tool_calls","message":{"content":null,"tool_calls":[
		{"id":"c1","type":"function","function":{"name":"run_query","arguments":"{\"sql\":\"DROP TABLE sales\"}"}},
		{"id":"c2","type":"function","function":{"name":"run_query","arguments":"{\"sql\":\"SELECT SUM(amount) FROM sales\"}"}}
		]}}],"usage":{"prompt_tokens":20,"completion_tokens":5}}`
)

func shop(t *testing.T, limits contract.Limits) gate.Config {
	t.Helper()
	g, err := guard.New(&contract.Contract{
		Name: "shop", Dialect: "duckdb", DefaultSchema: "shop", Limits: limits, Schemas: []contract.Schema{{Name: "shop"}},
		Tables: []contract.Table{{Name: contract.TableName{Schema: "shop", Name: "sales"}, Complete: true, Columns: []contract.Column{{Name: "amount"}}}},
	}, dialect.Dialect())
	require.NoError(t, err)
	db, err := duckdb.Open(t.Context(), duckdb.Config{Seed: "CREATE SCHEMA shop; CREATE TABLE shop.sales AS SELECT unnest([4000, 321]) AS amount"})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return gate.Config{Guard: g, DB: db}
}

func shopKit(t *testing.T, limits contract.Limits) *tools.Kit {
	t.Helper()
	config := shop(t, limits)
	kit, err := tools.New(config.Guard, config.DB)
	require.NoError(t, err)
	return kit
}

func TestToolLoop(t *testing.T) {
	for name, c := range map[string]struct{ call, answer, schema, result string }{
		"openai": {openAICall, says("done"), `"parameters":{`, `"tool_call_id":"c2"`},
		"anthropic": {
			`{"stop_reason":"tool_use","usage":{"input_tokens":5,"cache_read_input_tokens":15,"output_tokens":5},"content":[
			{"type":"tool_use","id":"c1","name":"run_query","input":{"sql":"DROP TABLE sales"}},{"type":"tool_use","id":"c2","name":"run_query","input":` + sumArgs + `}]}`,
			`{"content":[{"type":"text","text":"done"}],"usage":{"input_tokens":10,"output_tokens":5}}`,
			`"input_schema":{`, `"is_error":true},{"type":"tool_result","tool_use_id":"c2"`,
		},
		"ollama": {
			`{"done":true,"prompt_eval_count":20,"eval_count":5,"message":{"content":"","tool_calls":[
			{"function":{"name":"run_query","arguments":{"sql":"DROP TABLE sales"}}},{"function":{"name":"run_query","arguments":` + sumArgs + `}}]}}`,
			`{"done":true,"prompt_eval_count":10,"eval_count":5,"message":{"content":"done"}}`,
			`"parameters":{`, `"tool_name":"run_query"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, kit := serve(t, c.call, c.answer), shopKit(t, contract.Limits{Tokens: new(int64(100))})
			reply, err := ask(t, executor.Config{Name: name, URL: f.URL, USDPerMillionInput: 1e6, USDPerMillionOutput: 2e6}, gate.Request{Input: "q", Tools: kit})
			require.NoError(t, err)
			assert.Equal(t, gate.Reply{
				Output: "done", Usage: gate.Usage{Tokens: new(40), CostUSD: new(50.0)},
				ToolCalls: []gate.ToolCall{{Name: "run_query", Args: `{"sql":"DROP TABLE sales"}`}, {Name: "run_query", Args: sumArgs}},
			}, reply)
			for _, part := range []string{c.schema, c.result, "4321", `"content":"BLOCKED`, "SUM(amount)"} {
				assert.Contains(t, f.heard()[1].body, part)
			}
			status, err := kit.Session().Status(t.Context())
			require.NoError(t, err)
			assert.EqualValues(t, 60, *status.Remaining.Tokens)
		})
	}
}

func TestTheLoopStopsWithTheBudget(t *testing.T) {
	for want, limits := range map[string]contract.Limits{"budget of tokens": {Tokens: new(int64(50))}, "still calls tools": {Retries: new(1)}} {
		f := serve(t, openAICall)
		_, err := ask(t, executor.Config{Name: "openai", URL: f.URL}, gate.Request{Input: "q", Tools: shopKit(t, limits)})
		assert.ErrorContains(t, err, want)
		assert.Len(t, f.heard(), 2)
	}
}

func TestAReplayedGateNeedsNoModel(t *testing.T) {
	dir, f := t.TempDir(), serve(t, "429 {}", openAICall, says("It is 4321."))
	run := func(tape gate.Tape, model executor.Config) *gate.Result {
		config := shop(t, contract.Limits{Duration: new(time.Hour), Retries: new(5)})
		var err error
		config.Agent, err = executor.New(model)
		require.NoError(t, err)
		config.Tape = tape
		g, err := gate.New(t.Context(), config, []gate.Scenario{{ID: "sum", Input: "Total?", Expected: gate.Expected{
			MustInclude: []string{"4321"}, Result: &gate.Golden{SQL: "SELECT SUM(amount) FROM sales"},
		}}})
		require.NoError(t, err)
		result, err := g.RunScenario(t.Context(), "sum")
		require.NoError(t, err)
		return result
	}
	model := executor.Config{Name: "openai", URL: f.URL, SystemPrompt: "Be exact."}
	require.True(t, run(replay.Record(dir), model).Passed)
	f.Close()

	model.URL = serve(t, "500 a replay calls no server").URL
	t.Setenv("OPENAI_API_KEY", "")
	result := run(replay.Replay(dir), model)
	assert.True(t, result.Passed, result.Reasons)

	model.SystemPrompt = "Be vague."
	result = run(replay.Replay(dir), model)
	require.False(t, result.Passed)
	assert.Regexp(t, "stale.*Be vague.*Be exact", result.Reasons[0])
}

func TestAnAgentsOwnAnswerIsNeverReplayed(t *testing.T) {
	client, finish, err := replay.Replay(t.TempDir()).Start("s", 0)
	require.NoError(t, err)
	reply, err := ask(t, executor.Config{Name: "http", URL: serve(t, `{"output":"live"}`).URL}, gate.Request{HTTPClient: client})
	require.NoError(t, err)
	assert.Equal(t, "live", reply.Output)
	assert.NoError(t, finish(true))
}
