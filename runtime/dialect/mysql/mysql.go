// Package mysql reads the SQL of MySQL, MariaDB and TiDB. It is pure Go.
package mysql

import (
	_ "embed"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/dcgen/dcgen/internal/base/ascii"
	"github.com/dcgen/dcgen/internal/base/quote"
	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/internal/sql/sqltype"
	"github.com/dcgen/dcgen/runtime/dialect"
)

// Dialect returns the MySQL dialect.
func Dialect() dialect.Dialect { return grammar.Dialect(mysql) }

//go:embed functions.txt
var functions string

var lexical = grammar.Lexical{Backslashes: true, Backticks: true, HashComments: true, MySQLComments: true}

var mysql = grammar.MustBeComplete(&grammar.Grammar{
	Name:      "mysql",
	Lexical:   lexical,
	Convert:   convert,
	Fold:      grammar.Exact,
	TableKey:  grammar.Exact,
	ColumnKey: ascii.Lower,
	LooseKey:  looseKey,
	QuoteName: quote.Doubling("`"),
	QuoteText: func(text string) string { return "'" + textEscaper.Replace(text) + "'" },
	// A quotient has only four more decimals than its dividend.
	Widen:    " * 1.000000000000",
	Truncate: truncate,
	Calendar: calendar,

	TypeNames: map[sqltype.Class]string{
		sqltype.Number: "SIGNED", sqltype.Time: "DATETIME",
	},
	BareSubqueries: true,

	Scoping:       scoping,
	Fence:         fence,
	Reserved:      func([]string, bool) bool { return false },
	PseudoColumns: []string{"_rowid", "_tidb_rowid", "_tidb_commit_ts", "my_row_id", "row_start", "row_end"},

	Functions:   grammar.FunctionList(functions),
	FunctionKey: ascii.Lower,
	// These identifiers are made of the time, or of a count of the calls.
	Clocks: map[string]string{"sysdate": "now", "sys_guid": "", "uuid": "", "uuid_short": "", "uuid_v7": ""},
})

var textEscaper = strings.NewReplacer(`\`, `\\`, `'`, `''`, "\x00", `\0`)

// truncations stand in for date_trunc, which MySQL lacks. Weeks start on Monday.
var truncations = map[string]string{
	"second":  "CAST(DATE_FORMAT(@, '%Y-%m-%d %H:%i:%s') AS DATETIME)",
	"minute":  "CAST(DATE_FORMAT(@, '%Y-%m-%d %H:%i:00') AS DATETIME)",
	"hour":    "CAST(DATE_FORMAT(@, '%Y-%m-%d %H:00:00') AS DATETIME)",
	"day":     "DATE(@)",
	"week":    "DATE_SUB(DATE(@), INTERVAL WEEKDAY(@) DAY)",
	"month":   "DATE(DATE_FORMAT(@, '%Y-%m-01'))",
	"quarter": "DATE_ADD(MAKEDATE(YEAR(@), 1), INTERVAL QUARTER(@) - 1 QUARTER)",
	"year":    "MAKEDATE(YEAR(@), 1)",
}

func truncate(grain, expr string) (string, bool) {
	template, ok := truncations[grain]
	return strings.ReplaceAll(template, "@", expr), ok
}

// looseKey drops case and accents, as some servers do when they look up a name.
func looseKey(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case r == 'ß':
			return 's'
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFD.String(name))
}
