package gate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	"golang.org/x/text/unicode/norm"
)

func round(value float64, decimals int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'f', decimals, 64), 64)
	return rounded
}

func sameText(a, b string) bool { return a == b || norm.NFC.String(a) == norm.NFC.String(b) }

// maxDiffLines bounds each side of a diff, which is quadratic in its lines.
const maxDiffLines = 1000

// diff is a unified diff, or empty when the texts are the same.
func diff(baseline, candidate string) string {
	if baseline == candidate {
		return ""
	}
	a, b := difflib.SplitLines(baseline), difflib.SplitLines(candidate)
	text, _ := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{ // writing to memory cannot fail
		A: a[:min(len(a), maxDiffLines)], FromFile: "baseline",
		B: b[:min(len(b), maxDiffLines)], ToFile: "candidate",
		Context: 3,
	})
	if max(len(a), len(b)) > maxDiffLines {
		text += fmt.Sprintf("(lines past %d are not shown)", maxDiffLines)
	}
	return strings.TrimSuffix(text, "\n")
}
