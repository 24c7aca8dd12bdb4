package guard

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
)

// CheckResult adds the findings of the result checks that apply to v's query.
// If the new verdict is not valid, the rows must be discarded.
func (g *Guard) CheckResult(v Verdict, result *adapter.Result) Verdict {
	rows := max(result.Seen, len(result.Rows))
	for _, rule := range v.resultRules {
		if least := rule.Result.MinRows; least != nil && rows < *least {
			v = v.failing(rule, fmt.Sprintf("the result has %d rows, but needs at least %d; check the filters", rows, *least))
		}
		if most := rule.Result.MaxRows; most != nil && rows > *most {
			v = v.failing(rule, fmt.Sprintf("the result has more than %d rows; aggregate it or narrow it", *most))
		}
	}
	return g.CheckValues(v, result)
}

// CheckValues is CheckResult for a sample: it leaves out the bounds on the number of rows.
func (g *Guard) CheckValues(v Verdict, result *adapter.Result) Verdict {
	for _, rule := range v.resultRules {
		for i, name := range result.Columns {
			if rule.Result.Column != "" && strings.EqualFold(name, rule.Result.Column) {
				for _, message := range columnFaults(rule.Result, name, i, result.Rows) {
					v = v.failing(rule, message)
				}
			}
		}
	}
	return v
}

func (v Verdict) failing(rule *contract.Rule, message string) Verdict {
	return v.with(Finding{Check: CheckResult, Rule: rule.Name, Level: rule.Enforcement, Message: message})
}

func columnFaults(check *contract.ResultCheck, name string, column int, rows [][]any) []string {
	low, _ := decimal(check.Min)
	high, _ := decimal(check.Max)
	var nulls int
	var below, above, unordered []any
	for _, row := range rows {
		cell := row[column]
		if cell == nil {
			nulls++
			continue
		}
		if low == nil && high == nil {
			continue
		}
		switch value, ok := decimal(fmt.Sprint(cell)); {
		case !ok:
			unordered = append(unordered, cell)
		case low != nil && value.Cmp(low) < 0:
			below = append(below, cell)
		case high != nil && value.Cmp(high) > 0:
			above = append(above, cell)
		}
	}
	var faults []string
	report := func(values []any, fault string) {
		if len(values) > 0 {
			faults = append(faults, fmt.Sprintf("the column %s has values %s: %s", name, fault, quoteSome(values)))
		}
	}
	report(below, "below "+check.Min)
	report(above, "above "+check.Max)
	report(unordered, "that are not finite numbers")
	if check.NotNull && nulls > 0 {
		faults = append(faults, fmt.Sprintf("the column %s is NULL in %d rows; it must have a value in each", name, nulls))
	}
	return faults
}

// decimal reads a number exactly. A float is read by its shortest digits, so
// that 0.1 is within a bound of 0.1.
func decimal(text string) (*big.Rat, bool) {
	// big.Rat would also read fractions, and exponents that fill the memory.
	if _, err := strconv.ParseFloat(text, 64); err != nil || len(text) > 1000 || strings.ContainsAny(text, "xX") {
		return nil, false
	}
	if _, exponent, ok := strings.Cut(strings.ToLower(text), "e"); ok && len(exponent) > len("-308") {
		return nil, false
	}
	return new(big.Rat).SetString(text)
}

func quoteSome(values []any) string {
	const shown = 5
	var quoted []string
	for _, value := range values[:min(len(values), shown)] {
		quoted = append(quoted, fmt.Sprintf("%.60s", fmt.Sprint(value)))
	}
	if len(values) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(values)-shown))
	}
	return strings.Join(quoted, ", ")
}
