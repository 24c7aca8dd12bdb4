package contract

// Enforcement says what happens when a rule is broken.
type Enforcement string

// Only Block stops a query.
const (
	Block Enforcement = "block"
	Warn  Enforcement = "warn"
	Log   Enforcement = "log"
)

// Rule has a query check, a result check or neither. With neither it is advice
// for the prompt.
type Rule struct {
	Name        string
	Description string
	Enforcement Enforcement
	// Table is the table that the rule is about, or zero for every table.
	Table TableName
	// Scope says whom the rule applies to: see Access.Covers.
	Scope  Access
	Query  *QueryCheck
	Result *ResultCheck
}

// QueryCheck constrains the text of a query. Every field that is set must hold.
type QueryCheck struct {
	RequiredFilter       string
	RequiredFilterValues *FilterValues
	NoSelectStar         bool
	BlockedColumns       []string
	RequireLimit         bool
	MaxJoins             *int
	UseMetrics           bool
}

// FilterValues limits each caller to the rows where Column holds one of their values.
type FilterValues struct {
	Column      string
	ByPrincipal map[string][]Value
}

// Value is a scalar from a contract, kept as text so that no digit is lost.
type Value struct {
	Text string
	// Number says that it was written as a number; Text is then plain decimal digits.
	Number bool
}

// ResultCheck constrains the rows that a query returns.
type ResultCheck struct {
	Column string
	// Min and Max are inclusive decimal bounds on Column, or empty.
	Min, Max         string
	NotNull          bool
	MinRows, MaxRows *int
}
