package tools

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcgen/dcgen/runtime/contract"
)

// Column is a column or dimension as a generated package names it.
type Column interface {
	String() string
	Table() contract.TableName
}

// Selection builds a MetricQuery from a generated package's names: M is the
// type of one table's metrics, and C that of the columns which they can reach.
// Each method returns a changed copy.
type Selection[M ~string, C Column] struct{ query MetricQuery }

// With adds metrics.
func (s Selection[M, C]) With(metrics ...M) Selection[M, C] {
	for _, metric := range metrics {
		s.query.Metrics = extended(s.query.Metrics, string(metric))
	}
	return s
}

// By adds columns to group by.
func (s Selection[M, C]) By(columns ...C) Selection[M, C] {
	for _, column := range columns {
		s.query.GroupBy = extended(s.query.GroupBy, fullName(column))
	}
	return s
}

// Per sets the time grain.
func (s Selection[M, C]) Per(grain Grain) Selection[M, C] {
	s.query.TimeGrain = grain
	return s
}

// Where adds a Condition.
func (s Selection[M, C]) Where(column C, op string, value any) Selection[M, C] {
	s.query.Where = extended(s.query.Where, Condition{fullName(column), op, value})
	return s
}

// Ascending sorts by one of the metrics or groups, after any order given so far.
func (s Selection[M, C]) Ascending(by fmt.Stringer) Selection[M, C] {
	s.query.OrderBy = extended(s.query.OrderBy, fullName(by)+" asc")
	return s
}

// Descending is Ascending, with the greatest first.
func (s Selection[M, C]) Descending(by fmt.Stringer) Selection[M, C] {
	s.query.OrderBy = extended(s.query.OrderBy, fullName(by)+" desc")
	return s
}

// Limit keeps only the first rows.
func (s Selection[M, C]) Limit(rows int) Selection[M, C] {
	s.query.Limit = rows
	return s
}

// Query runs the selection with Kit.QueryMetric.
func (s Selection[M, C]) Query(ctx context.Context, kit *Kit) (*Rows, error) {
	return kit.QueryMetric(ctx, s.query)
}

// extended never writes into a list that another copy shares.
func extended[T any](list []T, item T) []T { return append(slices.Clip(list), item) }

func fullName(named fmt.Stringer) string {
	if column, ok := named.(Column); ok {
		return column.Table().String() + "." + column.String()
	}
	return named.String()
}
