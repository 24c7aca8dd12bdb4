package gate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"
)

const maxTrials = 1000

// run plays a scenario's trials in turn. An error means that there is no verdict.
func (g *Gate) run(ctx context.Context, p *plan) (*Result, error) {
	results := make([]*Result, max(g.config.Trials, 1))
	for i := range results {
		var err error
		if results[i], err = g.attempt(ctx, p, i); err != nil {
			return nil, err
		}
	}
	if len(results) == 1 {
		return results[0], nil
	}
	return sumUp(results, *g.config.PassThreshold), nil
}

// sumUp shows the worst trial, with the verdict and the means of them all.
func sumUp(results []*Result, threshold float64) *Result {
	s := stabilityOf(results)
	rank := func(r *Result) int {
		if r.Passed {
			return 1000 + r.Score
		}
		return r.Score
	}
	worst := slices.MinFunc(results, func(a, b *Result) int { return cmp.Compare(rank(a), rank(b)) })
	worst.Stability, worst.Score = s, int(math.RoundToEven(s.MeanScore))
	worst.Latency = time.Duration(math.RoundToEven(s.MeanLatencyMS)) * time.Millisecond
	// People write two in three as 0.67, but only every trial is 1.
	worst.Passed = s.Passed > 0 && (s.PassRate >= threshold || threshold < 1 && round(s.PassRate, 2) == threshold)
	if worst.Passed {
		for _, reason := range worst.Reasons {
			worst.Warnings = append(worst.Warnings, "In a trial that failed: "+reason)
		}
		worst.Reasons = nil
	} else {
		worst.fail("%d of %d trials passed, and the threshold is %v.", s.Passed, s.Trials, threshold)
	}
	if s.Flaky != "" {
		worst.fail("FLAKY: %s", s.Flaky)
	}
	return worst
}

func stabilityOf(results []*Result) *Stability {
	s := &Stability{Trials: len(results)}
	n := float64(s.Trials)
	var scores, latencies, squares float64
	for _, r := range results {
		if r.Passed {
			s.Passed++
		}
		scores, latencies = scores+float64(r.Score), latencies+float64(r.Latency.Milliseconds())
	}
	mean := scores / n
	for _, r := range results {
		squares += (float64(r.Score) - mean) * (float64(r.Score) - mean)
	}
	rate, stddev := float64(s.Passed)/n, math.Sqrt(squares/n)
	s.PassRate, s.MeanScore, s.MeanLatencyMS = round(rate, 4), round(mean, 2), round(latencies/n, 2)
	s.ScoreVariance, s.ScoreStddev = round(squares/n, 4), round(stddev, 4)

	const z = 1.959964
	centre, spread := rate+z*z/(2*n), z*math.Sqrt(rate*(1-rate)/n+z*z/(4*n*n))
	s.Low, s.High = round(max(centre-spread, 0)/(1+z*z/n), 4), round((centre+spread)/(1+z*z/n), 4)

	// The chances that k trials, drawn without replacement, all fail and all pass.
	allFail, allPass := 1.0, 1.0
	for k := range s.Trials {
		allFail *= float64(max(s.Trials-s.Passed-k, 0)) / float64(s.Trials-k)
		allPass *= float64(max(s.Passed-k, 0)) / float64(s.Trials-k)
		s.PassAtK, s.PassAllK = append(s.PassAtK, round(1-allFail, 4)), append(s.PassAllK, round(allPass, 4))
	}
	if s.Passed > 0 && s.Passed < s.Trials || mean > 0 && stddev > 0.2*mean {
		s.Flaky = fmt.Sprintf("%d of %d trials passed, and the scores' standard deviation is %.1f.", s.Passed, s.Trials, stddev)
	}
	return s
}
