// Package duckdb reads DuckDB's SQL. It is pure Go.
package duckdb

import (
	"github.com/dcgen/dcgen/internal/grammar"
	"github.com/dcgen/dcgen/runtime/dialect"
)

// Dialect returns the DuckDB dialect.
func Dialect() dialect.Dialect { return grammar.Dialect(duckdb) }

var duckdb = &grammar.Grammar{
	Name:      "duckdb",
	Fold:      grammar.Exact,
	TableKey:  grammar.LowerASCII,
	ColumnKey: grammar.LowerASCII,
	QuoteName: grammar.Doubling(`"`),
	QuoteText: grammar.Doubling(`'`),
}
