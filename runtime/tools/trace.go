package tools

import (
	"cmp"
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// WithTracerProvider makes a span of each call. Without it, a call has one only if its context does.
func WithTracerProvider(provider trace.TracerProvider) Option {
	return func(k *Kit) { k.tracers = provider }
}

func (k *Kit) startSpan(ctx context.Context, tool string) (context.Context, trace.Span) {
	provider := k.tracers
	if provider == nil {
		provider = trace.SpanFromContext(ctx).TracerProvider()
	}
	return provider.Tracer("github.com/dcgen/dcgen").Start(ctx, "execute_tool "+tool)
}

// endSpan records no SQL, caller or message, since each may hold personal data.
func (k *Kit) endSpan(span trace.Span, c Call) {
	defer span.End()
	if !span.IsRecording() {
		return
	}
	var rules, tables []string
	for _, finding := range c.Findings {
		rules = append(rules, cmp.Or(finding.Rule, string(finding.Check)))
	}
	for _, table := range c.Tables {
		tables = append(tables, table.String())
	}
	span.SetAttributes(
		attribute.String("gen_ai.operation.name", "execute_tool"), attribute.String("gen_ai.tool.name", c.Tool),
		attribute.String("dcgen.contract", k.guard.Contract().Name), attribute.String("dcgen.decision", string(c.Decision())),
		attribute.StringSlice("dcgen.rules", rules), attribute.StringSlice("dcgen.tables", tables))
	if c.Decision() == Failed {
		span.SetStatus(codes.Error, "")
	}
}
