package mysql

import "github.com/dcgen/dcgen/internal/sql/grammar"

var fence = &grammar.Fence{
	Clause:                 "LIMIT 9223372036854775807",
	DatesAreNumbers:        true,
	MisreadsWindows:        true,
	MisreadsGroupKeys:      true,
	DropsLookupFilters:     true,
	NoSemijoin:             "/*+ NO_SEMIJOIN() */",
	LimitsBranches:         true,
	MisreadsQuantifiedSets: true,
	RollupsFollowPlan:      true,
	Operators: map[string]grammar.Operator{
		"<>": grammar.Comparing, "nulleq": grammar.Comparing,
		"not": grammar.Logical, "is true": grammar.Logical, "is false": grammar.Logical,
		"in":           grammar.Membership,
		"like":         grammar.Matching,
		"mod":          grammar.Remainder,
		"current_date": grammar.Today, "curdate": grammar.Today, "utc_date": grammar.Today,
		"current_timestamp": grammar.Now, "now": grammar.Now, "utc_timestamp": grammar.Now,
	},
}
