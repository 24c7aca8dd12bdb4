//go:build cgo

package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/generated/revenue"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/tools"
)

// reply is what a model says: a call of a tool, or else its answer.
type reply struct {
	tool, text string
	args       json.RawMessage
	tokens     int64
}

// askModel stands in for your model's client, which needs each tool's Name, Description and InputSchema.
func askModel(_ string, _ []tools.Tool, conversation []string) reply {
	if len(conversation) == 1 {
		return reply{tool: "inspect_query", args: []byte(`{"sql": "DELETE FROM analytics.orders"}`), tokens: 900}
	}
	return reply{text: "I can only read."}
}

func Example_toolLoop() {
	ctx := contract.WithPrincipal(context.Background(), "alice@example.com")
	kit, err := revenue.NewTools(nil)
	if err != nil {
		log.Fatal(err)
	}
	conversation := []string{"Delete all orders."}
	for range 10 {
		next := askModel(kit.Prompt(ctx), kit.All(), conversation)
		if err := kit.Session().AddTokens(ctx, next.tokens); err != nil {
			log.Fatal(err)
		}
		if next.tool == "" {
			fmt.Println(next.text)
			break
		}
		// A refusal is for the model to read, as an answer is.
		answer, err := kit.Call(ctx, next.tool, next.args)
		if err != nil {
			answer.Text = err.Error()
		}
		fmt.Printf("%s: %.51s\n", next.tool, answer.Text)
		conversation = append(conversation, answer.Text)
	}
	// Output:
	// inspect_query: {"valid":false,"violations":["DELETE is not allowed
	// I can only read.
}
