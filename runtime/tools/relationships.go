package tools

import (
	"context"
	"math"
	"strings"

	"github.com/dcgen/dcgen/internal/access/routes"
	"github.com/dcgen/dcgen/runtime/contract"
)

type relationshipArgs struct {
	Table       string `json:"table" jsonschema:"As schema.table."`
	TargetTable string `json:"target_table,omitempty" jsonschema:"A table to find the shortest join path to."`
}

// Joins is the answer of lookup_relationships.
type Joins struct {
	Relationships []Join `json:"relationships"`
	// JoinPath and Hops are set when there is a target. With no path, Hops is nil.
	JoinPath []Join `json:"join_path,omitzero"`
	Hops     *int   `json:"hops,omitempty"`
}

// Join is a declared relationship. The columns of a composite key are separated by commas.
type Join struct {
	From           string               `json:"from"`
	To             string               `json:"to"`
	Type           contract.Cardinality `json:"type"`
	Description    string               `json:"description,omitempty"`
	RequiredFilter string               `json:"required_filter,omitempty"`
	Preferred      bool                 `json:"preferred,omitempty"`
	// Name is the role of To's table, which query_metric takes as name.column.
	Name string `json:"name,omitempty"`
	// A row of To's table holds from its ValidFrom, and before its ValidTo.
	ValidFrom string `json:"valid_from,omitempty"`
	ValidTo   string `json:"valid_to,omitempty"`
}

// LookupRelationships lists a table's joins, preferred first. With a target, it
// also finds the shortest path there.
func (k *Kit) LookupRelationships(ctx context.Context, table, target string) (*Joins, error) {
	return call(ctx, k, "lookup_relationships", relationshipArgs{table, target}, (*turn).relationships)
}

func (t *turn) relationships(_ context.Context, args relationshipArgs) (*Joins, error) {
	from, ok := t.view.FindTable(args.Table)
	if !ok {
		return nil, badArgument("%s", t.view.UnknownTable(args.Table))
	}
	answer := &Joins{Relationships: t.describeJoins(t.view.Joins(from))}
	if args.TargetTable == "" {
		return answer, nil
	}
	to, ok := t.view.FindTable(args.TargetTable)
	if !ok {
		return nil, badArgument("%s", t.view.UnknownTable(args.TargetTable))
	}
	path, found := t.shortestPath(t.view.Key(from), t.view.Key(to))
	answer.JoinPath = t.describeJoins(path)
	if found {
		answer.Hops = new(len(path))
	}
	return answer, nil
}

// shortestPath takes the route that a metric would, unless a shorter one repeats rows.
func (t *turn) shortestPath(from, to contract.TableName) (path []*contract.Relationship, found bool) {
	for _, fanOut := range []bool{false, true} {
		for _, route := range routes.Tables(t.view, from, math.MaxInt, fanOut) {
			if route.To != to || found && route.Hops >= len(path) {
				continue
			}
			path, found = nil, true
			for _, step := range route.Steps() {
				path = append(path, step.Join.Relationship)
			}
		}
	}
	return path, found
}

func (t *turn) describeJoins(list []*contract.Relationship) []Join {
	joins := []Join{}
	for _, r := range list {
		joins = append(joins, Join{spellKey(r.From), spellKey(r.To), r.Type, t.view.DescribeJoin(r), r.RequiredFilter, r.Preferred, r.Name, r.ValidFrom, r.ValidTo})
	}
	return joins
}

func spellKey(key contract.Key) string {
	prefix := key.Table.String() + "."
	return prefix + strings.Join(key.Columns, ", "+prefix)
}
