package numbers

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestUnbackedNumbers(t *testing.T) {
	var sources Sources
	sources.AddText("Top 7 for 2026-03-31, about 250 each")
	for _, v := range []float64{1234567.891, 0.4237, -18, 12345} {
		sources.Add(v)
	}
	for text, want := range map[string][]string{
		"$1,234,567.89, or 1.234.567,89 €, or 1 234 568": nil,
		"1.2M, 1.23 million, 1,235k, 1.2e6, 12,34,568":   nil,
		"42% or 42.4 percent, that is .42":               nil,
		"fell by 18 in Q1 on 31.03.2026":                 nil,
		"1. first\n2. second":                            nil,
		"about 12,000":                                   nil,
		"7 250":                                          nil,
		"1,234,567.88":                                   {"1,234,567.88"},
		"1.3M and 43%":                                   {"1.3M", "43%"},
		"10,000 or 13,000":                               {"10,000", "13,000"},
		"USD99 in 2030":                                  {"99", "2030"},
		"売上は９９円":                                         {"99"},
		"7,8,18":                                         {"8"},
	} {
		var got []string
		for _, n := range Claims(text) {
			if !sources.Back(n) {
				got = append(got, n.Text)
			}
		}
		assert.Equal(t, want, got, text)
	}
}
