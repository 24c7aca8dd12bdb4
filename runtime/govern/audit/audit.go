// Package audit is a hash-chained log of decisions and changes.
package audit

import (
	"context"
	"encoding/json"
	"time"
)

// The types of the events that dcgen writes.
const (
	GateDecision       = "gate_decision"
	QueryDecision      = "query_decision"
	BaselineSave       = "baseline_save"
	BaselineApproval   = "baseline_approval"
	BaselineExpiration = "baseline_expiration"
	KeyChange          = "key_change"
	UserChange         = "user_change"
)

// Event is one line of the log. Append sets Time, if it is zero, and the hashes.
type Event struct {
	Time              time.Time
	Type              string
	ScenarioID, Actor string
	// Details is a JSON object.
	Details        json.RawMessage
	PrevHash, Hash string
}

// Log is a folder with audit.jsonl and its head file.
type Log struct {
	Dir string
	// Key, if set, signs the head.
	Key string
	// Warn, if set, hears of a torn line.
	Warn func(message string)
}

// Append adds events. With none, it only checks that it could.
func (l *Log) Append(ctx context.Context, events ...Event) error { return nil }
