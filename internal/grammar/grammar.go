// Package grammar describes a SQL dialect to the binder and the guard: how to
// read it, how it compares names and which functions are safe.
package grammar

import (
	"strings"

	"github.com/dcgen/dcgen/internal/query"
)

// Grammar is everything that differs between dialects.
type Grammar struct {
	Name string
	// Convert parses one read-only query. Callers use Parse, which guards it.
	Convert func(sql string) (*query.Query, *query.Error)

	// Fold gives the stored spelling of an unquoted name.
	Fold func(string) string
	// TableKey and ColumnKey map stored spellings that the engine takes for
	// the same name to the same string. TableKey serves schemas too.
	TableKey, ColumnKey func(string) string

	// QuoteName and QuoteText write an identifier and a string literal.
	QuoteName, QuoteText func(string) string
}

// Exact is the key of a name that the engine compares byte for byte.
func Exact(name string) string { return name }

// LowerASCII folds as engines do that leave other letters alone.
func LowerASCII(name string) string {
	for i := range len(name) {
		if 'A' <= name[i] && name[i] <= 'Z' {
			folded := []byte(name)
			for j, c := range folded {
				if 'A' <= c && c <= 'Z' {
					folded[j] = c + 'a' - 'A'
				}
			}
			return string(folded)
		}
	}
	return name
}

// Doubling returns a function that wraps text in quote, doubling any inside.
func Doubling(quote string) func(string) string {
	return func(text string) string {
		return quote + strings.ReplaceAll(text, quote, quote+quote) + quote
	}
}
