package gate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/runtime/gate/internal/claims"
	"github.com/dcgen/dcgen/runtime/gate/internal/seqmatch"
	"github.com/dcgen/dcgen/runtime/gate/internal/words"
)

// Drift says how an answer is compared with its baseline. In the zero value the
// method is Words, negations warn, and the rest fail.
type Drift struct {
	Method Method `json:",omitzero"`
	// These are changes that similarity cannot see.
	Numbers, Tools, Results, Negations Level `json:",omitzero"`
}

// Method is a measure of similarity.
type Method string

// The methods. Difflib is ContractOps' measure; Embeddings is their cosine.
const (
	Words      Method = "words"
	Difflib    Method = "difflib"
	Embeddings Method = "embeddings"
)

// Level is what a kind of drift does to a scenario.
type Level string

// The levels.
const (
	Fail Level = "fail"
	Warn Level = "warn"
	Off  Level = "off"
)

func (d Drift) validate() error {
	if !slices.Contains([]Method{"", Words, Difflib, Embeddings}, d.Method) {
		return fmt.Errorf("the drift method %q is not words, difflib or embeddings", d.Method)
	}
	for _, level := range []Level{d.Numbers, d.Tools, d.Results, d.Negations} {
		if !slices.Contains([]Level{"", Fail, Warn, Off}, level) {
			return fmt.Errorf("the drift level %q is not fail, warn or off", level)
		}
	}
	return nil
}

// compare measures the drift from a scenario's baseline.
func (t *trial) compare(ctx context.Context, r *Result) error {
	before, now, drift := t.plan.baseline, r.candidate, t.config.Drift
	similarity, err := t.similarity(ctx, before.Output, now.Output)
	if err != nil {
		return err
	}
	r.Similarity = new(round(similarity, 6))
	reasons := len(r.Reasons)
	if least := t.config.Thresholds.MinSimilarity; *r.Similarity < least {
		r.fail("The answer has drifted from its baseline: similarity is %v, below the minimum of %v.", *r.Similarity, least)
	}
	if before.Output != now.Output {
		was, is := claims.Of(before.Output), claims.Of(now.Output)
		change := difference(was.Numbers, is.Numbers)
		if change != "" && t.plan.masksPII && len(findPII(before.Output, now.Output)) > 0 {
			// Part of a card number would slip past the mask.
			change = "they are not shown, as they may be personal data"
		}
		r.drifted(cmp.Or(drift.Numbers, Fail), change != "", "The numbers in the answer have changed: %s.", change)
		r.drifted(cmp.Or(drift.Negations, Warn), was.Negations != is.Negations,
			"The number of negations has gone from %d to %d.", was.Negations, is.Negations)
	}
	if change := difference(sortedSet(before.ToolCalls), sortedSet(now.ToolCalls)); change != "" {
		r.drifted(cmp.Or(drift.Tools, Fail), true, "The tools called have changed: %s.", change)
	}
	r.drifted(cmp.Or(drift.Results, Fail), before.ResultDigest != "" && before.ResultDigest != now.ResultDigest,
		"The last query result has changed: its row count is %d, and was %d.", now.ResultRows, before.ResultRows)
	if len(r.Reasons) > reasons && before.ContractDigest != "" && before.ContractDigest != now.ContractDigest {
		r.Warnings = append(r.Warnings, "The contract has changed since the baseline was saved.")
	}
	return nil
}

func (t *trial) similarity(ctx context.Context, baseline, candidate string) (float64, error) {
	switch t.config.Drift.Method {
	case Difflib:
		return seqmatch.Ratio(baseline, candidate), nil
	case Embeddings:
		cosine, err := t.cosine(ctx, baseline, candidate, Model{})
		return max(cosine, 0), err
	}
	return words.Similarity(baseline, candidate), nil
}

func (r *Result) drifted(level Level, changed bool, format string, args ...any) {
	switch {
	case changed && level == Fail:
		r.fail(format, args...)
	case changed && level == Warn:
		r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
	}
}

func sortedSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

// difference names what two sorted sets do not share, or is empty.
func difference(before, now []string) string {
	var parts []string
	for _, side := range []struct {
		label       string
		set, others []string
	}{{"gone ", before, now}, {"new ", now, before}} {
		const shown = 8
		var only []string
		for _, value := range side.set {
			if _, found := slices.BinarySearch(side.others, value); !found && len(only) < shown {
				only = append(only, fmt.Sprintf("%.60s", value))
			}
		}
		if len(only) > 0 {
			parts = append(parts, side.label+strings.Join(only, ", "))
		}
	}
	return strings.Join(parts, "; ")
}
