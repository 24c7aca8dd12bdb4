package tools

import (
	"context"
	"encoding/json"
	"log/slog"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
)

// Call is one finished tool call, as an observer sees it.
type Call struct {
	Tool      string
	Args      json.RawMessage
	Principal string
	// SQL is the query that was checked, for the tools that take or write one.
	SQL string
	// Ran says that SQL reached the database.
	Ran      bool
	Findings []guard.Finding
	// Tables are the tables that SQL reads.
	Tables []contract.TableName
	// Result is what the caller was given, or nil.
	Result *adapter.Result
	Err    error
}

func (k *Kit) report(ctx context.Context, c Call) {
	for _, observe := range k.observers {
		observe(c)
	}
	if k.logger == nil || c.SQL == "" && c.Err == nil {
		return
	}
	level, decision := slog.LevelInfo, "allowed"
	var findings []string
	for _, finding := range c.Findings {
		findings = append(findings, finding.String())
		if finding.Level == contract.Block {
			level, decision = slog.LevelWarn, "blocked"
		}
	}
	attrs := []slog.Attr{
		slog.String("tool", c.Tool), slog.String("principal", c.Principal), slog.String("sql", c.SQL), slog.Any("findings", findings),
	}
	if c.Err != nil && decision == "allowed" {
		level, decision, attrs = slog.LevelWarn, "failed", append(attrs, slog.String("error", c.Err.Error()))
	}
	k.logger.LogAttrs(ctx, level, "dcgen: "+decision, attrs...)
}
