// Package notify tells Slack, Teams, Jira or a webhook of failed gates and lifecycle events.
package notify

import (
	"context"
	"encoding/json"

	"github.com/dcgen/dcgen/runtime/gate"
)

// Hook is one place to notify.
type Hook struct {
	Type         string
	URL          string
	Headers      map[string]string
	Email, Token string
	NotifyOnPass bool
}

// Event is a change in a baseline's lifecycle.
type Event struct {
	Type, ScenarioID, Actor, Message string
	Details                          json.RawMessage
}

// Gate sends a verdict. About says what was run, such as the profile.
func (h Hook) Gate(ctx context.Context, report *gate.Report, about string) error { return nil }

// Event sends an event.
func (h Hook) Event(ctx context.Context, event Event) error { return nil }
