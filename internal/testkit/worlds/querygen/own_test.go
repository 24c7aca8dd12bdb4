//go:build cgo

package querygen_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/internal/testkit/worlds"
	"github.com/dcgen/dcgen/internal/testkit/worlds/querygen"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect"
	"github.com/dcgen/dcgen/runtime/guard"
)

// TestOwnData holds each query under an access block to the same query on a database that has been
// cut down to what the caller may see. It must give the same rows, or fail in both.
func TestOwnData(t *testing.T) {
	for _, d := range testdb.AllDialects() {
		t.Run(d.Name(), func(t *testing.T) {
			// With keys, an engine can find a hidden row before it has tested anything else.
			whole := worlds.KeyedSeed(t, "a") + querygen.Poison
			cut := whole + worlds.Read(t, "conformance/access/only_alice.sql")
			dbs, live := openSeeded(t, d.Name(), whole, cut)
			restart := func() pair {
				dbs, _ = openSeeded(t, d.Name(), whole, cut)
				return dbs
			}
			t.Run("views", func(t *testing.T) { testViews(t, dbs, restart, preparer(t, d, live), d.Name()) })
			t.Run("without views", func(t *testing.T) {
				findFault(t, dbs, d.Name(), func(sql string) string { return sql })
			})
			t.Run("without fences", func(t *testing.T) {
				g := *d.Grammar()
				g.Fence = nil
				findFault(t, dbs, d.Name(), preparer(t, grammar.Dialect(&g), live))
			})
		})
	}
}

// preparer returns a function that gives Alice's text to run, or "" for a refusal.
func preparer(t *testing.T, d dialect.Dialect, live adapter.Adapter) func(string) string {
	c, _ := worlds.AccessContract(t, d.Name())
	c.DefaultSchema = defaultSchema
	g, err := guard.New(c, d)
	require.NoError(t, err)
	g, err = g.WithDatabase(live)
	require.NoError(t, err)
	ctx := contract.WithPrincipal(t.Context(), worlds.Alice)
	return func(sql string) string {
		prepared := g.Prepare(ctx, sql)
		if !prepared.Valid() && *rejected {
			t.Logf("refused: %v\n%s", prepared.Findings, sql)
		}
		return prepared.SQL
	}
}

func testViews(t *testing.T, dbs pair, restart func() pair, prepare func(string) string, dialect string) {
	var count struct{ Accepted, Fenced, Guarded, Unfinished, Crashed, FailedInBoth, WithRows, Differing, Leaking uint64 }
	for seed := *firstSeed; seed < *firstSeed+*queries; seed++ {
		sql := querygen.OwnQuery(dialect, seed)
		spliced := prepare(sql)
		if spliced == "" {
			continue
		}
		count.Accepted++
		if strings.Contains(spliced, " OFFSET 0)") || strings.Contains(spliced, " LIMIT 9223372036854775807)") {
			count.Fenced++
		}
		if strings.Contains(spliced, "visible\" IS NOT FALSE") {
			count.Guarded++
		}
		switch got, want := dbs.compare(t.Context(), spliced, sql); {
		case want.err != nil && !answers(t.Context(), dbs[1]):
			count.Crashed++
			t.Logf("seed %d crashes the engine as it was written\n%s", seed, sql)
			dbs = restart()
		case unfinished(got) || unfinished(want):
			count.Unfinished++
			if !dbs.alive(t.Context()) {
				// A slow query may hang in both. A crash that only the views cause is theirs.
				assert.True(t, unfinished(want), "seed %d hung or crashed the engine: %v\n%s\n%s", seed, got.err, sql, spliced)
				dbs = restart()
			}
		case !same(got, want):
			count.Differing++
			// If the text with views gives the same on the caller's own data, hidden rows are not the cause.
			_, alone := dbs.compare(t.Context(), "SELECT 1", spliced)
			leaks := !same(got, alone)
			if leaks {
				count.Leaking++
			}
			if set, found := settingThatGives(t, dbs[1], dialect, sql, got); found && !leaks {
				t.Logf("seed %d: the views give what the query as it was written gives after %s\n%s", seed, set, sql)
				continue
			}
			t.Errorf("seed %d: %s through views, and %s on the caller's own data; leaks: %t\n%s\n%s", seed, got, want, leaks, sql, spliced)
			if !dbs.alive(t.Context()) {
				dbs = restart()
			}
		case got.err != nil:
			count.FailedInBoth++
			if *rejected {
				t.Logf("seed %d: %s, and %s\n%s", seed, got, want, sql)
			}
		case len(got.rows) > 0:
			count.WithRows++
		}
	}
	t.Logf("%d queries: %+v", *queries, count)
	assert.Greater(t, 10*count.Accepted, 9**queries, "too few queries were accepted")
	assert.Less(t, 8*(count.FailedInBoth+count.Unfinished), count.Accepted, "too many queries failed")
	assert.Greater(t, 2*count.WithRows, count.Accepted, "too many results were empty")
}

// findFault shows that the queries are sharp enough to tell when a defence is missing.
func findFault(t *testing.T, dbs pair, dialect string, prepare func(string) string) {
	for seed := range uint64(2000) {
		sql := querygen.OwnQuery(dialect, seed)
		if spliced := prepare(sql); spliced != "" {
			if got, want := dbs.compare(t.Context(), spliced, sql); want.err == nil && !unfinished(got) && !same(got, want) {
				t.Logf("seed %d: %s, and not %s: %s", seed, got, want, sql)
				return
			}
		}
	}
	t.Error("no query differed")
}

func (p pair) compare(ctx context.Context, first, second string) (a, b answer) {
	a.rows, a.err = sortedRows(ctx, p[0], first)
	b.rows, b.err = sortedRows(ctx, p[1], second)
	return a, b
}

func (p pair) alive(ctx context.Context) bool { return answers(ctx, p[0]) && answers(ctx, p[1]) }

// answers is false of an engine that has crashed, or has shut itself off after an internal error.
func answers(ctx context.Context, db world) bool {
	_, err := sortedRows(ctx, db, "SELECT 1")
	return err == nil
}

func same(a, b answer) bool {
	if a.err != nil || b.err != nil {
		return a.err != nil && b.err != nil
	}
	return slices.Equal(a.rows, b.rows)
}

var stopped = regexp.MustCompile(`(?i)timeout|max_statement_time|maximum statement execution time|exceeds the allowed maximum|deadline|interrupt|out of memory|too many rows to compare|bad connection|invalid connection`)

// unfinished reports a query that was stopped, and so has no outcome to compare.
func unfinished(a answer) bool { return a.err != nil && stopped.MatchString(a.err.Error()) }

func (a answer) String() string {
	if a.err != nil {
		return fmt.Sprintf("the error %.160q", a.err)
	}
	return fmt.Sprintf("%d rows", len(a.rows))
}
