package session_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/session"
)

func state(t *testing.T, s *session.Session) session.State {
	t.Helper()
	status, err := s.Status(t.Context())
	require.NoError(t, err)
	return status.State
}

func admits(t *testing.T, s *session.Session) bool {
	t.Helper()
	_, err := s.Admit(t.Context())
	if err != nil {
		require.ErrorAs(t, err, new(*session.ExhaustedError))
		require.ErrorContains(t, err, "Stop calling tools")
	}
	return err == nil
}

func TestRetries(t *testing.T) {
	for limit, calls := range map[int]int{0: 1, 1: 1, 3: 3} {
		s := session.New(contract.Limits{Retries: &limit})
		assert.Equal(t, session.Drafted, state(t, s))
		for range calls {
			require.True(t, admits(t, s))
			require.NoError(t, s.Fail(t.Context(), "rule"))
		}
		assert.False(t, admits(t, s))
		assert.Equal(t, session.Violated, state(t, s))
	}
}

func TestTokens(t *testing.T) {
	s := session.New(contract.Limits{Tokens: new(int64(100))})
	require.NoError(t, s.AddTokens(t.Context(), 99))
	require.NoError(t, s.AddTokens(t.Context(), -50))
	left, err := s.Admit(t.Context())
	require.NoError(t, err)
	assert.Equal(t, session.Remaining{Tokens: new(int64(1))}, left)
	require.NoError(t, s.AddTokens(t.Context(), 1))
	assert.False(t, admits(t, s))
}

func TestDurationRunsFromTheFirstCall(t *testing.T) {
	now := time.Unix(1e9, 0)
	s := session.New(contract.Limits{Duration: new(time.Minute)}, session.WithClock(func() time.Time { return now }))
	now = now.Add(time.Hour)
	require.True(t, admits(t, s))
	now = now.Add(time.Minute)
	require.True(t, admits(t, s))
	now = now.Add(time.Second)
	assert.False(t, admits(t, s))
	assert.Equal(t, session.Expired, state(t, s))
	require.NoError(t, s.ResetTimer(t.Context()))
	assert.True(t, admits(t, s))
}

func TestParallelCallsCannotOverspend(t *testing.T) {
	s := session.New(contract.Limits{CostUSD: new(1.0)})
	var paid atomic.Int32
	var calls sync.WaitGroup
	for range 100 {
		calls.Go(func() {
			if fits, err := s.Reserve(t.Context(), 0.1, false); assert.NoError(t, err) && fits {
				paid.Add(1)
			}
		})
	}
	calls.Wait()
	assert.EqualValues(t, 10, paid.Load())
	assert.False(t, admits(t, s))
}

func TestSecretCostIsNotReported(t *testing.T) {
	s := session.New(contract.Limits{CostUSD: new(1.0)})
	for _, step := range []struct {
		secret bool
		left   *float64
	}{{false, new(0.75)}, {true, nil}, {false, nil}} {
		_, err := s.Reserve(t.Context(), 0.25, step.secret)
		require.NoError(t, err)
		left, err := s.Admit(t.Context())
		require.NoError(t, err)
		assert.Equal(t, step.left, left.CostUSD)
	}
}

func TestEndings(t *testing.T) {
	strict := session.New(contract.Limits{}, session.Strict())
	require.NoError(t, strict.Fail(t.Context(), ""))
	require.True(t, admits(t, strict), "a typo breaks no rule")
	require.NoError(t, strict.Fail(t.Context(), "tenant"))
	require.NoError(t, strict.Fulfill(t.Context()))
	assert.Equal(t, session.Violated, state(t, strict))

	done, stopped := session.New(contract.Limits{}), session.New(contract.Limits{})
	require.NoError(t, done.Fulfill(t.Context()))
	require.NoError(t, stopped.Terminate(t.Context(), "the user left"))
	assert.Equal(t, session.Fulfilled, state(t, done))
	assert.Equal(t, session.Terminated, state(t, stopped))
	assert.False(t, admits(t, stopped))
}
