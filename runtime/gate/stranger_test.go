package gate_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect/postgres"
	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/guard"
)

func TestAFailureNamesAMissingPrincipal(t *testing.T) {
	g, err := guard.New(&contract.Contract{Name: "hr", Dialect: "postgres", Tables: []contract.Table{{
		Name:   contract.TableName{Schema: "hr", Name: "pay"},
		Access: contract.Access{Mode: contract.Only, Principals: []string{"ann"}},
	}}}, postgres.Dialect())
	require.NoError(t, err)
	agent := func(ctx context.Context, req gate.Request) (gate.Reply, error) {
		if req.Input == "ask nothing" {
			return gate.Reply{Output: "no"}, nil
		}
		_, err := req.Tools.DescribeTable(ctx, "hr", "pay")
		if req.Input == "give up" {
			return gate.Reply{}, err
		}
		return gate.Reply{Output: "no"}, nil
	}
	for input, hinted := range map[string]bool{"give up": true, "go on": true, "ask nothing": false} {
		scenario := gate.Scenario{ID: "pay", Input: input, Expected: gate.Expected{MustInclude: []string{"salary"}}}
		runner, err := gate.New(t.Context(), gate.Config{Agent: agent, Guard: g}, []gate.Scenario{scenario})
		require.NoError(t, err)
		result, err := runner.RunScenario(t.Context(), "pay")
		require.NoError(t, err)
		assert.False(t, result.Passed)
		assert.Equal(t, hinted, strings.Contains(strings.Join(result.Warnings, "\n"), "no principal is given"), input)
	}
}
