package claims

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOf(t *testing.T) {
	for text, want := range map[string]Claims{
		"It costs $1,200.50, or 1200.5.":         {Numbers: []string{"1200.5"}},
		"1. Five days\n2. 5 days, in Q1":         {Numbers: []string{"1", "5"}},
		"Down -$3 over 3-5 days\n- 7 items":      {Numbers: []string{"-3", "3", "5", "7"}},
		"５０ euros, .5 of 2 million, 5.000, 1,5":  {Numbers: []string{"0.5", "1,5", "2 million", "5.000", "50"}},
		"We can’t, don't and will NOT. Note it.": {Negations: 3},
	} {
		assert.Equal(t, want, Of(text), text)
	}
}
