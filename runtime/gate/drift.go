package gate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
	"golang.org/x/text/unicode/norm"

	"github.com/dcgen/dcgen/runtime/gate/internal/words"
)

// compare measures the drift from a scenario's baseline.
func (r *Result) compare(p *plan, t *Thresholds) {
	similarity := round(words.Similarity(p.baseline.Output, r.Output), 6)
	r.Similarity = &similarity
	if similarity >= t.MinSimilarity {
		return
	}
	r.fail("The answer has drifted from its baseline: similarity is %v, below the minimum of %v.", similarity, t.MinSimilarity)
	if saved, now := p.baseline.ContractDigest, r.candidate.ContractDigest; saved != "" && saved != now {
		r.Reasons[len(r.Reasons)-1] += " The contract has changed since the baseline was saved."
	}
}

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
