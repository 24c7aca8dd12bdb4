package grammar

import (
	"regexp"
	"strings"
	"time"

	"github.com/dcgen/dcgen/internal/base/ascii"
	"github.com/dcgen/dcgen/internal/sql/query"
	"github.com/dcgen/dcgen/internal/sql/sqltype"
)

// Grammar is everything that differs between dialects.
type Grammar struct {
	Name    string
	Lexical Lexical
	// Convert parses one read-only query, or calls query.Refuse. Callers use Parse.
	Convert func(sql string) *query.Query

	// Fold gives the stored spelling of an unquoted name.
	Fold func(string) string
	// TableKey and ColumnKey map stored spellings that the engine takes for
	// the same name to the same string. TableKey serves schemas too. Aliases
	// and CTEs are compared by ColumnKey.
	TableKey, ColumnKey func(string) string
	// LooseKey, if set, maps names that only some servers take for the same to
	// the same string. Names in ASCII must have their ColumnKey.
	LooseKey func(string) string
	// QuoteName and QuoteText write an identifier and a string literal.
	QuoteName, QuoteText func(string) string

	// OutputName, if set, changes a name into one that a result's column may have.
	OutputName func(string) string
	// Widen follows a dividend, where the quotient would otherwise be truncated.
	Widen string
	// NullsLast follows a sort key, where the engine has words for it.
	NullsLast string
	// Truncate writes the start of the period that holds a time. It reports
	// false for a grain that is not one of Grains.
	Truncate func(grain, expr string) (string, bool)
	Calendar Calendar
	// OnlyValue, if set, writes an aggregate that gives the one value that is not NULL, where MAX does not take every type.
	OnlyValue func(expr string) string

	// TypeNames spell a type of each class for CAST. Number's is a 64-bit integer. A class that has
	// none is one that a bare NULL or a quoted literal takes from what it is compared with.
	TypeNames map[sqltype.Class]string
	// TypedLiterals says that text is never taken for a time or a uuid, which must be written as DATE '2025-01-01' is.
	TypedLiterals bool
	// TextRules names the text types whose values compare by a rule of their own, such as without trailing spaces.
	TextRules map[string]sqltype.TextRule
	// BareSubqueries says that FROM takes parentheses around a lone table, and not around a subquery and its alias.
	BareSubqueries bool

	Scoping Scoping
	// Fence is nil for an engine whose views get none.
	Fence *Fence
	// Reserved reports whether the engine may take a table name for a system
	// object or a file. Listed says that the contract names the table itself.
	Reserved func(parts []string, listed bool) bool
	// Wildcards makes a table's name that ends in * stand for all that start with the rest.
	Wildcards bool
	// HiddenColumns, if set, lists those that a table may have and that a star leaves out.
	HiddenColumns func(table string) []Hidden
	// PseudoColumns reveal where a row is stored, and so how many others there are.
	PseudoColumns []string

	// Functions returns the built-ins, by name in lower case.
	Functions func() Functions
	// FunctionKey maps a function's name to its key in Functions.
	FunctionKey func(string) string
	// BuiltinFields are the fields of the records that built-ins return.
	BuiltinFields []string
	// BuiltinSchemas are the qualifiers under which a built-in may be called.
	BuiltinSchemas []string
	// Clocks are the functions whose time advances within a statement, each with one that stands still
	// in its place, or with "".
	Clocks map[string]string
	// Reveals, if set, says why a call could tell of rows or of text that the caller may not see, or returns "".
	Reveals func(*query.Call) string
	// RevealsDeleted is Reveals for a call that tells of deleted rows too, and so is refused on any table.
	RevealsDeleted func(*query.Call) string
	// Niladic are functions that look like columns, and whether each is safe.
	Niladic map[string]bool
}

// Hidden is a column that can be used and filtered on, though no catalog lists it.
type Hidden struct{ Name, Type string }

// Null writes a NULL that compares with values of a class.
func (g *Grammar) Null(class sqltype.Class) string {
	if name := g.TypeNames[class]; name != "" {
		return "CAST(NULL AS " + name + ")"
	}
	return "NULL"
}

var bareUUID = regexp.MustCompile(`^(\w{8})(\w{4})(\w{4})(\w{4})(\w{12})$`)

// TextAs writes a text as a literal that compares with values of a class.
func (g *Grammar) TextAs(class sqltype.Class, text string) string {
	switch {
	case !g.TypedLiterals:
	case class == sqltype.UUID:
		// Other engines take one without its hyphens too.
		return "UUID " + g.QuoteText(bareUUID.ReplaceAllString(text, "$1-$2-$3-$4-$5"))
	case class == sqltype.Time && len(text) == len(time.DateOnly):
		return "DATE " + g.QuoteText(text)
	case class == sqltype.Time:
		return "TIMESTAMP " + g.QuoteText(strings.Replace(text, "T", " ", 1))
	}
	return g.QuoteText(text)
}

// QuoteTable writes a table's name in full.
func (g *Grammar) QuoteTable(parts []string) string {
	if g.Scoping.RowsFirst.Holds() {
		// In pieces, it would be a column if a table's alias were the schema's name.
		return g.QuoteName(strings.Join(parts, "."))
	}
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = g.QuoteName(part)
	}
	return strings.Join(quoted, ".")
}

// MayMatch reports whether two different keys may name one thing on some server.
func (g *Grammar) MayMatch(a, b string) bool {
	return g.LooseKey != nil && (!ascii.Only(a) || !ascii.Only(b)) && g.LooseKey(a) == g.LooseKey(b)
}

// Exact is the key of a name that the engine compares byte for byte.
func Exact(name string) string { return name }
