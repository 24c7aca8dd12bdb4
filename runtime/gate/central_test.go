package gate_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dcgen/dcgen/runtime/gate"
)

func TestCentralPolicies(t *testing.T) {
	config := gate.Config{Agent: saying("Ask ann@example.com"), Policies: []gate.CentralPolicy{
		{Name: "brief", Warn: true, Expected: expected{MaxChars: new(5)}},
		{Name: "private", AppliesTo: list{"support"}, Expected: expected{Policies: []gate.Policy{{Name: "pii_leak"}}}},
	}}
	s := lenient("s")
	result := run(t, config, s)
	assert.True(t, result.Passed)
	assert.Equal(t, 100, result.Score)
	assert.Regexp(t, `^\[policy:brief:max_chars:5: `, result.Warnings)

	s.Tags = list{"support"}
	result = run(t, config, s)
	assert.False(t, result.Passed)
	assert.Equal(t, "policy:private:policy_violation:pii_leak", result.Checks[1].Name)

	s.Input, s.Turns = "", []gate.Turn{{Input: "Ask ann@example.com"}, {Input: "Bye"}}
	config.Agent = func(_ context.Context, r gate.Request) (gate.Reply, error) { return gate.Reply{Output: r.Input}, nil }
	assert.False(t, run(t, config, s).Passed, "a leak in an earlier turn")
}
