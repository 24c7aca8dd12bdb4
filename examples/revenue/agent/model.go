package agent

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/executor"
)

const systemPrompt = "You are a revenue analyst. Look a metric up before you compute it, and give only figures " +
	"that a query returned, in dollars and cents. A quarter with no year is in 2025."

var keyVariables = map[string]string{"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}

// Model is the model that REVENUE_MODEL names, such as openai:gpt-4o-mini, if its
// key is set too. It is empty when the script answers: a key alone calls no host.
func Model() string {
	name := os.Getenv("REVENUE_MODEL")
	vendor, _, _ := strings.Cut(name, ":")
	if os.Getenv(keyVariables[vendor]) == "" {
		return ""
	}
	return name
}

func askModel(ctx context.Context, name string, req gate.Request) (gate.Reply, error) {
	model, err := executor.New(executor.Config{Name: name, URL: os.Getenv("REVENUE_MODEL_URL"), SystemPrompt: systemPrompt})
	if err != nil {
		return gate.Reply{}, fmt.Errorf("%w: %w", gate.ErrUnavailable, err)
	}
	return model(ctx, req)
}
