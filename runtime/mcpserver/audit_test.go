package mcpserver

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/tools"
)

func TestAnAnswerThatCannotBeLoggedIsWithheld(t *testing.T) {
	url := start(t, shop(t, contract.Limits{}), nil, Config{Audit: func(context.Context, tools.Call) error { return errors.New("/var/log is full") }})
	answer := post(t.Context(), url, toolCall("inspect_query", "SELECT 1"))
	assert.Contains(t, answer, "withheld")
	assert.NotRegexp(t, "valid|/var/log", answer)
}
