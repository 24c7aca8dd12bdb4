// Package notify tells Slack, Teams, Jira or a webhook of failed gates and lifecycle events.
//
// Each notification is one POST, with a 15 s timeout and no retry or redirect. Text from
// agents and scenarios is sent as plain text. No error holds a hook's URL or secrets.
package notify

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/dcgen/dcgen/runtime/gate"
)

// Hook is one place to notify.
type Hook struct {
	// Type is slack, teams, jira or webhook.
	Type string
	// URL is the webhook's, or the address of a Jira site.
	URL     string
	Headers map[string]string
	// Channel is heeded only by Slack's legacy webhooks.
	Channel string
	// Email and Token sign in to Jira. Without an Email, Token is a personal access token.
	Email, Token string
	// Project is a Jira project's key. IssueType is Bug by default.
	Project, IssueType string
	// NotifyOnPass is for the caller to heed: Gate sends any verdict that it is given.
	NotifyOnPass bool
}

// Event is a change in a baseline's lifecycle.
type Event struct {
	Type, ScenarioID, Actor, Message string
	Details                          json.RawMessage
}

// Gate sends a verdict. About says what was run, such as the profile. Jira hears only of failures.
func (h Hook) Gate(ctx context.Context, report *gate.Report, about string) error {
	switch h.Type {
	case "webhook":
		return h.post(ctx, newWebhookVerdict(report, about))
	case "jira":
		if report.Passed() {
			return nil
		}
		return h.createIssue(ctx, verdictMessage(report, about, 10))
	}
	return h.chat(ctx, verdictMessage(report, about, 5))
}

// Event sends an event, except to Jira.
func (h Hook) Event(ctx context.Context, event Event) error {
	switch h.Type {
	case "webhook":
		return h.post(ctx, newWebhookEvent(event))
	case "jira":
		return nil
	}
	return h.chat(ctx, message{title: "A baseline has changed", paragraphs: [][]string{{line(event.Message, 500)}}})
}

func (h Hook) chat(ctx context.Context, m message) error {
	switch h.Type {
	case "slack":
		return h.post(ctx, newSlackMessage(m, h.Channel))
	case "teams":
		return h.post(ctx, newTeamsMessage(m))
	}
	return fmt.Errorf("there is no %q notification: the types are slack, teams, jira and webhook", h.Type)
}
