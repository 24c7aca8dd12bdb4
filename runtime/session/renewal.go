package session

import (
	"fmt"
	"time"
)

// renewal says when budgets start afresh. Zero is never.
type renewal struct{ idle, costWindow time.Duration }

// WithRenewal is for a session that outlives any one run. Its retries, tokens and
// duration renew after idle with no call at all, so an agent that loops stays
// stopped. Its cost renews costWindow after the first charge.
func WithRenewal(idle, costWindow time.Duration) Option {
	return func(s *Session) { s.renewal = renewal{idle, costWindow} }
}

func (r renewal) apply(u *usage, now time.Time) {
	if r.idle > 0 && now.Sub(u.LastCall) >= r.idle {
		*u = usage{NanoUSD: u.NanoUSD, SecretCost: u.SecretCost, CostSince: u.CostSince}
	}
	if r.costWindow > 0 && now.Sub(u.CostSince) >= r.costWindow {
		u.NanoUSD, u.SecretCost, u.CostSince = 0, false, time.Time{}
	}
}

// untilCost is how long the cost has to wait to be renewed, or zero if it is not waiting.
func (r renewal) untilCost(u *usage, now time.Time) time.Duration {
	if r.costWindow == 0 || u.CostSince.IsZero() {
		return 0
	}
	return (u.CostSince.Add(r.costWindow).Sub(now) + time.Second - 1).Truncate(time.Second)
}

// exhausted returns nil while the session allows calls.
func (s *Session) exhausted(u *usage, now time.Time) error {
	state, reason := u.state(s.limits, now)
	if state == Active || state == Drafted {
		return nil
	}
	e := &ExhaustedError{State: state, Reason: reason}
	withoutCost := s.limits
	withoutCost.CostUSD = nil
	if other, _ := u.state(withoutCost, now); other != Active && s.renewal.idle > 0 {
		e.RenewsAfter, e.when = s.renewal.idle, fmt.Sprintf(" The budget renews after %s with no call.", s.renewal.idle)
	}
	if wait := s.renewal.untilCost(u, now); u.costSpent(s.limits) && wait > 0 {
		e.RenewsAfter, e.when = max(e.RenewsAfter, wait), e.when+fmt.Sprintf(" The cost budget renews in %s.", wait)
	}
	return e
}

func (s *Session) remaining(u *usage, now time.Time) Remaining {
	left := u.remaining(s.limits, now)
	if wait := s.renewal.untilCost(u, now); wait > 0 && s.limits.CostUSD != nil {
		left.CostRenewsIn = new(wait.Seconds())
	}
	return left
}
