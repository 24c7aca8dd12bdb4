package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/internal/sql/sqltype"
	"github.com/dcgen/dcgen/runtime/contract"
)

// personal are the endings of names, in snake case, that look personal or secret. The first that fits wins.
// One without a mask is hidden. People's names are not here, since most questions about customers need them.
var personal = []struct {
	name *regexp.Regexp
	mask mask
	// anyType says that a number or a date of this name is personal too.
	anyType bool
}{
	{name: ending(`(password|passwd|pwd|passcode|secret|token|api_?key|private_key|secret_key|access_key|salt)(_hash|_digest|_encrypted)?`)},
	{name: ending(`ssn|social_security(_number)?|national_id|tax_id|passport(_number|_no)?|iban|cvv|cvc|(credit_)?card_(number|no)|credit_card`), anyType: true},
	{name: ending(`dob|birth_?date|date_of_birth|birthday|salary`), anyType: true},
	{name: ending(`e_?mail(_address)?`), mask: firstLetter},
	{name: ending(`(tele)?phone(_number|_no)?|mobile(_number)?|fax`), mask: lastDigits, anyType: true},
	{name: ending(`ip|ip_addr(ess)?|street|address(_line)?_?\d?`), mask: firstLetter},
}

// mask is an expression over a column, in two spellings, since not every engine has LEFT and RIGHT.
type mask struct{ usual, bySubstr string }

var (
	firstLetter = mask{"CONCAT(LEFT(%s, 1), '***')", "CONCAT(SUBSTR(%s, 1, 1), '***')"}
	lastDigits  = mask{"CONCAT('***', RIGHT(%s, 2))", "CONCAT('***', SUBSTR(%s, -2))"}
)

func (m mask) of(g *grammar.Grammar, column contract.Column) string {
	name, form := spell(g, column.Name, false), m.usual
	if g.Functions()["left"] == 0 {
		form = m.bySubstr
	}
	if column.NotNull {
		return fmt.Sprintf(form, name)
	}
	// On PostgreSQL and DuckDB, CONCAT would make up a value where there is none.
	return fmt.Sprintf("CASE WHEN %s IS NOT NULL THEN %s END", name, fmt.Sprintf(form, name))
}

func ending(pattern string) *regexp.Regexp { return regexp.MustCompile(`(^|_)(` + pattern + `)$`) }

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	separator = regexp.MustCompile(`[\s-]+`)
)

// protectPersonalColumns masks text, and hides other types, for which no mask suits every engine. It leaves keys alone.
func (d drafter) protectPersonalColumns(e *Entry) {
	keys := append(slices.Clone(e.table.PrimaryKey), e.tenantColumn)
	for _, key := range e.keys {
		keys = append(keys, key.Columns...)
	}
	for _, column := range e.table.Columns {
		class := sqltype.Of(column).Class
		if class == sqltype.Bool || strings.HasPrefix(column.Type, "tinyint") || slices.Contains(keys, column.Name) {
			continue
		}
		snake := strings.ToLower(separator.ReplaceAllString(wordStart.ReplaceAllString(column.Name, "${1}_${2}"), "_"))
		for _, kind := range personal {
			if !kind.name.MatchString(snake) || !kind.anyType && slices.Contains([]sqltype.Class{sqltype.Number, sqltype.Float, sqltype.Time}, class) {
				continue
			}
			protected := contract.ColumnPolicy{Name: column.Name, Hide: true}
			if kind.mask != (mask{}) && class == sqltype.Text {
				protected = contract.ColumnPolicy{Name: column.Name, Mask: kind.mask.of(d.db.Grammar, column)}
			}
			e.Columns = append(e.Columns, protected)
			break
		}
	}
}
