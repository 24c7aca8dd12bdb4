package tools

import (
	"cmp"
	"context"
	"strings"
)

// Trace holds the arguments of trace_metric_impacts.
type Trace struct {
	MetricName string `json:"metric_name"`
	Direction  string `json:"direction,omitempty" jsonschema:"upstream (the default) for what moves the metric, downstream for what it moves."`
	MaxDepth   int    `json:"max_depth,omitempty" jsonschema:"Steps to follow: 2 by default, at most 10."`
}

// Impacts is the answer of trace_metric_impacts.
type Impacts struct {
	Edges []Edge `json:"edges"`
}

// Edge says that one metric moves another.
type Edge struct {
	Depth       int    `json:"depth"`
	From        string `json:"from"`
	To          string `json:"to"`
	Direction   string `json:"direction,omitempty"`
	Confidence  string `json:"confidence,omitempty"`
	Evidence    string `json:"evidence,omitempty"`
	Description string `json:"description,omitempty"`
}

// TraceMetricImpacts follows impacts from a metric, breadth first.
func (k *Kit) TraceMetricImpacts(ctx context.Context, trace Trace) (*Impacts, error) {
	return call(ctx, k, "trace_metric_impacts", trace, func(t *turn, _ context.Context, args Trace) (*Impacts, error) {
		direction := cmp.Or(strings.ToLower(args.Direction), "upstream")
		switch {
		case direction != "upstream" && direction != "downstream":
			return nil, badArgument("direction must be upstream or downstream")
		case args.MaxDepth < 0:
			return nil, badArgument("max_depth must be from 1 to 10")
		case t.view.Metric(args.MetricName) == nil:
			return nil, t.unknownMetric(args.MetricName)
		}
		return &Impacts{Edges: t.trace(args.MetricName, direction == "upstream", min(cmp.Or(args.MaxDepth, 2), 10))}, nil
	})
}

// trace lists each edge once, however many paths or cycles lead to it.
func (t *turn) trace(start string, upstream bool, maxDepth int) []Edge {
	edges := []Edge{}
	seen, frontier := map[string]bool{start: true}, []string{start}
	for depth := 1; depth <= maxDepth; depth++ {
		var next []string
		for _, metric := range frontier {
			for _, i := range t.view.Impacts(metric, upstream) {
				edges = append(edges, Edge{depth, i.From, i.To, i.Direction, i.Confidence, i.Evidence, i.Description})
				far := i.To
				if upstream {
					far = i.From
				}
				if !seen[far] {
					seen[far], next = true, append(next, far)
				}
			}
		}
		frontier = next
	}
	return edges
}
