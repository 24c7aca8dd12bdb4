package diag

import (
	"fmt"
	"iter"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	// Each hint reads every candidate, so a file with thousands of bad names
	// would otherwise take quadratic time.
	maxHints    = 100
	maxHintWord = 200
)

// Hint returns ` (did you mean "x"?)` for the candidate nearest to word, or "".
func (l *List) Hint(word string, candidates iter.Seq[string]) string {
	if l.hints++; l.hints > maxHints {
		return ""
	}
	if nearest, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}

// Nearest finds the candidate that word is most likely a slip for. The order
// of the candidates does not matter.
func Nearest(word string, candidates iter.Seq[string]) (string, bool) {
	if len(word) > maxHintWord {
		return "", false
	}
	word = strings.ToLower(word)
	best, least := "", min(len(word)/4+1, 3)
	for candidate := range candidates {
		if max(len(candidate)-len(word), len(word)-len(candidate)) > least {
			continue
		}
		distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate))
		if distance < least || distance == least && (best == "" || candidate < best) {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}
