package trino

import "github.com/dcgen/dcgen/internal/sql/grammar"

// Trino reorders a filter's terms, drops OFFSET 0, and pushes conditions through all else that leaves rows as they are.
var fence = &grammar.Fence{
	Clause:          "LIMIT 9223372036854775807",
	Join:            "CROSS JOIN UNNEST(ARRAY[1])",
	Disguise:        "IF(random() < 2, %s)",
	ConvertsColumns: true,
	StrictTimes:     true,
	Operators: map[string]grammar.Operator{
		"<>": grammar.Comparing, "is distinct from": grammar.Comparing,
		"not":               grammar.Logical,
		"in":                grammar.Membership,
		"like":              grammar.Matching,
		"%":                 grammar.Remainder,
		"current_date":      grammar.Today,
		"current_timestamp": grammar.Now, "now": grammar.Now,
		"localtimestamp": grammar.LocalNow,
		"date_add":       grammar.Shifting,
	},
}
