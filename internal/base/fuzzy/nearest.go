// Package fuzzy finds what someone probably meant.
package fuzzy

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestWord bounds the cost of one comparison.
const longestWord = 200

// Nearest finds the candidate that word is most likely a slip for. The order
// of the candidates does not matter.
func Nearest(word string, candidates iter.Seq[string]) (string, bool) {
	if word == "" || len(word) > longestWord {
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

// OneSlip reports whether two words differ, but only in letter case, by one letter, or by two that changed places.
func OneSlip(a, b string) bool {
	if a == b || max(len(a), len(b)) > longestWord {
		return false
	}
	a, b = strings.ToLower(a), strings.ToLower(b)
	for i := 0; i+1 < len(a); i++ {
		if a[:i]+a[i+1:i+2]+a[i:i+1]+a[i+2:] == b {
			return true
		}
	}
	return levenshtein.ComputeDistance(a, b) <= 1
}

// Closest finds up to three candidates that word may stand for: the one that it is a slip for,
// or else the shortest that hold it or are held in it, as total and order_total.
func Closest(word string, candidates iter.Seq[string]) []string {
	if nearest, ok := Nearest(word, candidates); ok {
		return []string{nearest}
	}
	// Shorter names, such as id, are in too many others.
	const shortest = 4
	if len(word) < shortest || len(word) > longestWord {
		return nil
	}
	word = strings.ToLower(word)
	var related []string
	for candidate := range candidates {
		lower := strings.ToLower(candidate)
		if strings.Contains(lower, word) || len(lower) >= shortest && strings.Contains(word, lower) {
			related = append(related, candidate)
		}
	}
	slices.SortFunc(related, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	related = slices.Compact(related)
	return related[:min(len(related), 3)]
}

// Ask offers names to whoever mistyped one, as the end of a message. It is empty if there are none.
func Ask(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; did you mean " + strings.Join(names, " or ") + "?"
}

var wordBreaks = strings.NewReplacer("_", "", "-", "", " ", "")

// Squeeze is the same for all the ways to write a name's words together: orgid for org_id, orgId and "Org ID".
func Squeeze(name string) string { return strings.ToLower(wordBreaks.Replace(name)) }
