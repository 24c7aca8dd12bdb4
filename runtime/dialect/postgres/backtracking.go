package postgres

import (
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/query"
)

var queryWords = []string{"select", "with", "values", "table"}

// refuseCostlyBacktracking bounds the parser's work. It tries each parenthesis
// of "((SELECT" as the start of a query and reads the text again if it is not,
// so nesting these takes exponential time.
func refuseCostlyBacktracking(sql string) {
	if strings.Count(sql, "(") < 8 {
		return
	}
	budget := 200_000 + 20*len(sql)
	// readings is how often the text in each open parenthesis may be read.
	readings := append(make([]int, 0, 32), 1)
	run := 0
	for at := range lexical.Tokens(sql) {
		token, top := sql[at.Start:at.End], len(readings)-1
		switch {
		case token[0] <= ' ', strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
			continue
		case token == "(":
			readings, run = append(readings, readings[top]), run+1
			continue
		case token == ")" && top > 0:
			readings = readings[:top]
		case run > 1 && slices.ContainsFunc(queryWords, func(word string) bool { return strings.EqualFold(word, token) }):
			for i := range run {
				readings[top-i] *= run - i
			}
		}
		if run, budget = 0, budget-readings[len(readings)-1]; budget < 0 {
			query.Refuse(query.Unreadable, at, "the query's subqueries in double parentheses are too intricate to check; move them into a WITH")
		}
	}
}
