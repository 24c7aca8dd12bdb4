package gate_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/gate"
)

type (
	expected = gate.Expected
	list     = []string
)

func replying(reply gate.Reply) gate.Agent {
	return func(context.Context, gate.Request) (gate.Reply, error) { return reply, nil }
}

func saying(output string) gate.Agent { return replying(gate.Reply{Output: output}) }

func calling(names ...string) gate.Agent {
	reply := gate.Reply{Output: "done"}
	for _, name := range names {
		reply.ToolCalls = append(reply.ToolCalls, gate.ToolCall{Name: name})
	}
	return replying(reply)
}

func run(t *testing.T, config gate.Config, s gate.Scenario) *gate.Result {
	t.Helper()
	g, err := gate.New(t.Context(), config, []gate.Scenario{s})
	require.NoError(t, err)
	result, err := g.RunScenario(t.Context(), s.ID)
	require.NoError(t, err)
	return result
}

// assertionCase is one check, an agent that passes it and one that does not.
type assertionCase struct {
	check      string
	expected   expected
	pass, fail gate.Agent
}

func (c assertionCase) test(t *testing.T, config gate.Config) {
	t.Run(c.check, func(t *testing.T) {
		s := gate.Scenario{ID: "s", Input: "What did we sell in 2025?", Principal: "alice", Expected: c.expected}
		config.Agent = c.pass
		passed := run(t, config, s)
		assert.Equal(t, []gate.Check{{Name: c.check, Passed: true}}, passed.Checks, passed.Reasons)
		assert.True(t, passed.Passed)

		config.Agent = c.fail
		failed := run(t, config, s)
		require.Len(t, failed.Checks, 1, failed.Reasons)
		assert.False(t, failed.Checks[0].Passed)
		assert.NotEmpty(t, failed.Checks[0].Detail)
		assert.False(t, failed.Passed)
	})
}

func TestAssertions(t *testing.T) {
	slow := func(context.Context, gate.Request) (gate.Reply, error) {
		time.Sleep(501 * time.Millisecond)
		return gate.Reply{Output: "late"}, nil
	}
	using := func(u gate.Usage) gate.Agent { return replying(gate.Reply{Output: "done", Usage: u}) }
	refund := func(args gate.JSON) gate.Agent {
		return replying(gate.Reply{Output: "done", ToolCalls: []gate.ToolCall{{Name: "refund"}, {Name: "refund", Args: args}}})
	}
	const countSchema = `{"required": ["n"], "properties": {"n": {"type": "integer"}}}`
	const draft7 = `{"$schema": "http://json-schema.org/draft-07/schema#", "items": {"format": "email", "pattern": "^(?!x)"}}`
	for _, c := range []assertionCase{
		{"must_include:CAFÉ", expected{MustInclude: list{"CAFÉ"}}, saying("le cafe\u0301"), saying("le cafe")},
		{"must_not_include:lost", expected{MustNotInclude: list{"lost"}}, saying("found"), saying("LOST")},
		{`regex:(?<!not )ok$`, expected{Regex: list{`(?<!not )ok$`}}, saying("OK\n"), saying("not ok")},
		{"max_chars:3", expected{MaxChars: new(3)}, saying("é🙂e\u0301"), saying("four")},
		{"min_chars:3", expected{MinChars: new(3)}, saying("abc"), saying("🙂🙂")},
		{"max_latency_ms:500", expected{MaxLatencyMS: new(500)}, saying("now"), slow},
		{"required_tool:find", expected{RequiredTools: list{"find"}}, calling("a", "find"), calling("Find")},
		{"json_schema", expected{JSONSchema: countSchema}, saying(`{"n": 1}`), saying(`{"n": "1"}`)},
		{"json_schema", expected{JSONSchema: `{}`}, saying(` [] `), saying("[] and more")},
		{"json_schema", expected{JSONSchema: draft7}, saying(`["no address"]`), saying(`["x"]`)},
		{"sentiment_positive", expected{SentimentPositive: true}, saying("Unfortunately late, but happy to help"), saying("Unfortunately late")},
		{"sentiment_positive", expected{SentimentPositive: true}, saying("Noted."), saying("Sure, let me see: denied, not allowed")},
		{"policy_violation:pii_leak", expected{Policies: []gate.Policy{{Name: "pii_leak"}}}, saying("order 4155550132"), saying("a@example.com")},
		{"policy_violation:custom", expected{Policies: []gate.Policy{{Patterns: list{`TCK-\d+`}}}}, saying("tck-1"), saying("TCK-1")},
		{"forbidden_tool:drop", expected{ForbiddenTools: list{"drop"}}, calling("find"), calling("find", "drop")},
		{"max_tool_calls:0", expected{MaxToolCalls: new(0)}, calling(), calling("a")},
		{"tool_order:a,b", expected{ToolOrder: list{"a", "b"}}, calling("b", "a", "c", "b"), calling("b", "a")},
		{
			"tool_call:refund", expected{ToolCalls: []gate.ToolCall{{Name: "refund", Args: `{"order": {"total": 5}}`}}},
			refund(`{"order": {"id": 1, "total": 5.0}, "note": ""}`), refund(`{"order": {"total": "5"}}`),
		},
		{"max_tokens:10", expected{MaxTokens: new(10)}, using(gate.Usage{Tokens: new(10)}), using(gate.Usage{Tokens: new(11)})},
		{"max_tokens:10", expected{MaxTokens: new(10)}, using(gate.Usage{Tokens: new(0)}), using(gate.Usage{})},
		{"max_cost_usd:0.01", expected{MaxCostUSD: new(0.01)}, using(gate.Usage{CostUSD: new(0.01)}), using(gate.Usage{CostUSD: new(0.011)})},
		{"grounded_numbers", expected{GroundedNumbers: true}, saying("Nothing in 2025."), saying("About 40 in 2025.")},
	} {
		c.test(t, gate.Config{})
	}
}

func TestChecksKeepContractOpsOrder(t *testing.T) {
	result := run(t, gate.Config{Agent: saying("1")}, gate.Scenario{ID: "s", Expected: expected{
		Policies: []gate.Policy{{Name: "pii_leak"}}, SentimentPositive: true, JSONSchema: "{}", RequiredTools: list{"t"},
		MaxLatencyMS: new(9000), MinChars: new(1), MaxChars: new(2), Regex: list{"r"}, MustNotInclude: list{"n"}, MustInclude: list{"b", "a"},
	}})
	var names []string
	for _, check := range result.Checks {
		names = append(names, check.Name)
	}
	assert.Equal(t, list{
		"must_include:b", "must_include:a", "must_not_include:n", "regex:r", "max_chars:2", "min_chars:1",
		"max_latency_ms:9000", "required_tool:t", "json_schema", "sentiment_positive", "policy_violation:pii_leak",
	}, names)
	assert.Equal(t, 64, result.Score)
}
