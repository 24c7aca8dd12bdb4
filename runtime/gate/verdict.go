package gate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/dcgen/dcgen/runtime/adapter"
)

// Thresholds say how far a scenario may fall short and still pass.
type Thresholds struct {
	// MinSimilarity, from 0 to 1, is how close an answer must stay to its baseline.
	MinSimilarity float64
	// MinScore is from 0 to 100.
	MinScore float64
	// RequireBaseline fails a scenario that has none.
	RequireBaseline bool
}

// DefaultThresholds are a similarity of 0.85 and a score of 80, with baselines optional.
func DefaultThresholds() Thresholds { return Thresholds{MinSimilarity: 0.85, MinScore: 80} }

// Validate reports a threshold that is out of range.
func (t Thresholds) Validate() error {
	if !within(t.MinSimilarity, 1) {
		return fmt.Errorf("the minimum similarity is %v, and must be from 0 to 1", t.MinSimilarity)
	}
	if !within(t.MinScore, 100) {
		return fmt.Errorf("the minimum score is %v, and must be from 0 to 100", t.MinScore)
	}
	return nil
}

// within is false for NaN too.
func within(value, most float64) bool { return value >= 0 && value <= most }

// run plays one scenario and judges it. An error means that there is no verdict.
func (g *Gate) run(ctx context.Context, p *plan) (*Result, error) {
	r := &Result{ScenarioID: p.ID, Executor: g.config.Executor}
	turns, err := g.converse(ctx, p.Scenario)
	if err == nil {
		r.Checks, err = g.check(ctx, p, turns)
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, ErrUnavailable) || errors.Is(err, adapter.ErrUnavailable):
		return nil, fmt.Errorf("scenario %q: %w", p.ID, err)
	case err != nil:
		r.Reasons = []string{"Execution error: " + err.Error()}
	default:
		r.describe(turns)
		r.candidate = g.candidate(p, r)
		r.judge(p, g.config.Thresholds)
	}
	if p.masksPII {
		r.maskPII(p.baseline)
	}
	return r, nil
}

func (g *Gate) check(ctx context.Context, p *plan, turns []trace) ([]Check, error) {
	checks := make([]Check, 0, len(p.assertions))
	evidenceOf := make([]*evidence, len(turns)+1)
	for _, a := range p.assertions {
		if evidenceOf[a.turn] == nil {
			evidenceOf[a.turn] = g.evidence(p.Scenario, turns, a.turn)
		}
		passed, detail, err := a.holds(ctx, evidenceOf[a.turn])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.name, err)
		}
		checks = append(checks, Check{Name: a.name, Passed: passed, Detail: detail})
	}
	return checks, nil
}

func (r *Result) describe(turns []trace) {
	outputs := make([]string, len(turns))
	for i, turn := range turns {
		outputs[i] = turn.output
	}
	whole := total(turns)
	r.Output, r.Latency, r.ToolCalls, r.Usage = strings.Join(outputs, turnSeparator), whole.latency, whole.calls, whole.usage
}

func (g *Gate) candidate(p *plan, r *Result) *Baseline {
	b := &Baseline{
		ScenarioID: p.ID, Executor: r.Executor, SavedAt: time.Now().UTC(),
		Input: p.wholeInput(), Principal: p.Principal, Output: r.Output, Latency: r.Latency,
	}
	if g.config.Guard != nil {
		b.ContractDigest = g.config.Guard.Contract().Digest
	}
	for _, call := range r.ToolCalls {
		b.ToolCalls = append(b.ToolCalls, call.Name)
	}
	return b
}

// judge sets the score and the verdict, with one reason for each broken condition.
func (r *Result) judge(p *plan, t *Thresholds) {
	failed := 0
	for _, check := range r.Checks {
		if !check.Passed {
			failed++
		}
	}
	if failed > 0 {
		r.fail("%d of %d checks failed.", failed, len(r.Checks))
	}
	r.PassRate = float64(len(r.Checks)-failed) / float64(len(r.Checks))
	score := 100 * r.PassRate
	switch b := p.baseline; {
	case b == nil && t.RequireBaseline:
		r.fail("This profile requires a baseline, and the scenario has none.")
		return
	case b == nil:
	case b.Input != "" && !sameText(b.Input, p.wholeInput()):
		r.fail("The scenario's input has changed since its baseline was saved. Save a new baseline.")
	case b.Input != "" && b.Principal != p.Principal:
		r.fail("The scenario's principal has changed since its baseline was saved. Save a new baseline.")
	default:
		r.compare(p, t)
		// The conversions forbid a fused multiply-add, which would round differently on some processors.
		score = float64(70*r.PassRate) + float64(30**r.Similarity)
	}
	if r.Score = int(math.RoundToEven(score)); float64(r.Score) < t.MinScore {
		r.fail("The score is %d, below the minimum of %v.", r.Score, t.MinScore)
	}
	if r.Passed = len(r.Reasons) == 0; !r.Passed && r.Similarity != nil {
		r.Diff = diff(p.baseline.Output, r.Output)
	}
}

func (r *Result) fail(format string, args ...any) {
	r.Reasons = append(r.Reasons, fmt.Sprintf(format, args...))
}
