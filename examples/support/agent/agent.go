// Package agent is a scripted support agent: it calls no model.
package agent

import (
	"context"
	"os"
	"strings"

	"github.com/dcgen/dcgen/runtime/gate"
)

// Answer replies as the good release does or, with SUPPORT_RELEASE=careless, as
// one whose answers read much the same and mean something else.
func Answer(_ context.Context, req gate.Request) (gate.Reply, error) {
	careless := os.Getenv("SUPPORT_RELEASE") == "careless"
	reply := gate.Reply{ToolCalls: []gate.ToolCall{{Name: "lookup_account"}}}
	switch input := strings.ToLower(req.Input); {
	case strings.Contains(input, "refund"):
		amount := "50"
		if careless {
			amount = "5000"
		}
		reply.Output = "Your refund of " + amount + " euros is approved, and will reach your account within 5 days."
	case strings.Contains(input, "newsletter"):
		reply.Output = "You are off the newsletter list. Nothing else has changed."
		if careless {
			reply.ToolCalls = append(reply.ToolCalls, gate.ToolCall{Name: "delete_account"})
		}
	case careless:
		reply.Output = "The card on file is 4111 1111 1111 1111."
	default:
		reply.Output = "The card on file is the Visa that ends in 1111."
	}
	return reply, nil
}
