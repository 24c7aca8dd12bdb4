package gate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/baseline"
)

// lenient is a scenario that an empty answer would satisfy.
func lenient(id string) gate.Scenario {
	return gate.Scenario{ID: id, Input: "Hello", Expected: expected{MustNotInclude: list{"secret"}}}
}

func TestABrokenAgentFails(t *testing.T) {
	doing := func(act func()) gate.Agent {
		return func(context.Context, gate.Request) (gate.Reply, error) {
			act()
			return gate.Reply{Output: "fine"}, nil
		}
	}
	for want, config := range map[string]gate.Config{
		"boom": {Agent: func(context.Context, gate.Request) (gate.Reply, error) {
			return gate.Reply{Output: "fine"}, errors.New("boom")
		}},
		"panicked: oops":       {Agent: doing(func() { panic("oops") })},
		"exited":               {Agent: doing(runtime.Goexit)},
		"no answer within 1ms": {Agent: doing(func() { <-t.Context().Done() }), Timeout: time.Millisecond},
		"said nothing":         {Agent: saying(" \n")},
		"1 MiB":                {Agent: saying(strings.Repeat("x", 1<<20+1))},
	} {
		config.Thresholds = &gate.Thresholds{}
		result := run(t, config, lenient("s"))
		assert.False(t, result.Passed, want)
		assert.Zero(t, result.Score)
		assert.Empty(t, result.Checks)
		assert.Nil(t, result.Baseline())
		require.Len(t, result.Reasons, 1)
		assert.Regexp(t, "^Execution error: .*"+want, result.Reasons[0])
	}
}

func TestNewRefusesAGateThatWouldCheckNothing(t *testing.T) {
	with := func(e expected) []gate.Scenario { return []gate.Scenario{{ID: "s", Expected: e}} }
	for want, scenarios := range map[string][]gate.Scenario{
		"no scenarios":                      nil,
		"asserts nothing":                   with(expected{}),
		"must_include is empty":             with(expected{MustInclude: list{""}}),
		"expected.regex.1: the pattern":     with(expected{Regex: list{"a", "("}}),
		"the schema is broken: at '/type'":  with(expected{JSONSchema: `{"type": "thing"}`}),
		`refers to "other.json"`:            with(expected{JSONSchema: `{"$ref": "other.json"}`}),
		`no built-in policy is named "pii"`: with(expected{Policies: []gate.Policy{{Name: "pii"}}}),
		"there is no contract":              with(expected{NoViolations: true}),
		"above max_chars":                   with(expected{MinChars: new(2), MaxChars: new(1)}),
		"max_cost_usd must be zero or more": with(expected{MaxCostUSD: new(math.NaN())}),
		"another scenario has the id":       {lenient("a"), lenient("a")},
		"share the baseline file A_b.json":  {lenient("a/b"), lenient("A_b")},
		"the id is blank":                   {lenient(" ")},
	} {
		_, err := gate.New(t.Context(), gate.Config{Agent: saying("hi")}, scenarios)
		assert.ErrorContains(t, err, want)
	}
	for _, thresholds := range []gate.Thresholds{{MinSimilarity: 85}, {MinScore: -1}, {MinScore: math.NaN()}} {
		_, err := gate.New(t.Context(), gate.Config{Agent: saying("hi"), Thresholds: &thresholds}, []gate.Scenario{lenient("s")})
		assert.ErrorContains(t, err, "must be from 0 to")
	}
}

func TestConversation(t *testing.T) {
	agent := func(ctx context.Context, req gate.Request) (gate.Reply, error) {
		return gate.Reply{
			Output:    fmt.Sprintf("%s to %s after %v", req.Input, contract.Principal(ctx), req.History),
			ToolCalls: []gate.ToolCall{{Name: req.Input}},
			Usage:     gate.Usage{Tokens: new(4)},
		}, nil
	}
	result := run(t, gate.Config{Agent: agent}, gate.Scenario{
		ID: "s", Principal: "ann",
		Turns: []gate.Turn{
			{Input: "one", Expected: expected{MustInclude: list{"two"}}},
			{Input: "two", Expected: expected{ForbiddenTools: list{"one"}, MaxTokens: new(4)}},
		},
		Expected: expected{Regex: list{"^two"}, ToolOrder: list{"one", "two"}, MaxTokens: new(7)},
	})
	assert.Equal(t, "one to ann after []\n\ntwo to ann after [{one one to ann after []}]", result.Output)
	got := map[string]bool{}
	for _, check := range result.Checks {
		got[check.Name] = check.Passed
	}
	assert.Equal(t, map[string]bool{
		"turn1:must_include:two": false, "turn2:forbidden_tool:one": true, "turn2:max_tokens:4": true,
		"regex:^two": true, "tool_order:one,two": true, "max_tokens:7": false,
	}, got)
}

func TestParallelRunKeepsOrder(t *testing.T) {
	secondRan := make(chan struct{})
	agent := func(_ context.Context, req gate.Request) (gate.Reply, error) {
		if req.ScenarioID == "first" {
			<-secondRan
			return gate.Reply{Output: "secret"}, nil
		}
		close(secondRan)
		return gate.Reply{Output: "hi"}, nil
	}
	g, err := gate.New(t.Context(), gate.Config{Agent: agent, Parallel: 2}, []gate.Scenario{lenient("first"), lenient("second")})
	require.NoError(t, err)
	report, err := g.Run(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "first", report.Results[0].ScenarioID)
	assert.Equal(t, 1, report.Failed())
	assert.InDelta(t, 50, report.Score(), 0)
	assert.False(t, report.Passed())
}

func TestAStoppedRunKeepsWhatIsDone(t *testing.T) {
	for _, cause := range []error{context.Canceled, gate.ErrUnavailable} {
		ctx, cancel := context.WithCancel(t.Context())
		agent := func(_ context.Context, req gate.Request) (gate.Reply, error) {
			if req.ScenarioID == "a" {
				return gate.Reply{Output: "hi"}, nil
			}
			if errors.Is(cause, context.Canceled) {
				cancel()
			}
			return gate.Reply{}, cause
		}
		g, err := gate.New(ctx, gate.Config{Agent: agent}, []gate.Scenario{lenient("a"), lenient("b"), lenient("c")})
		require.NoError(t, err)
		report, err := g.Run(ctx)
		cancel()
		require.ErrorIs(t, err, cause)
		assert.Len(t, report.Results, 1)
		assert.Equal(t, 2, report.NotRun)
		assert.False(t, report.Passed())
	}
}

func BenchmarkTenThousandScenarios(b *testing.B) {
	answer := strings.Repeat("Your parcel left the depot today. ", 6)
	store := baseline.Dir(b.TempDir())
	scenarios := make([]gate.Scenario, 10_000)
	for i := range scenarios {
		scenarios[i] = gate.Scenario{ID: fmt.Sprint("s", i), Expected: expected{
			MustInclude: list{"parcel"}, Regex: list{`left\s+the`}, MaxChars: new(300), Policies: []gate.Policy{{Name: "pii_leak"}},
		}}
		require.NoError(b, store.Save(b.Context(), &gate.Baseline{ScenarioID: scenarios[i].ID, Output: "Hello. " + answer}))
	}
	for b.Loop() {
		g, err := gate.New(b.Context(), gate.Config{Agent: saying(answer + "Bye."), Baselines: store}, scenarios)
		require.NoError(b, err)
		report, err := g.Run(b.Context())
		require.NoError(b, err)
		require.True(b, report.Passed())
	}
}
