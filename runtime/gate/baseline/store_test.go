package baseline_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/baseline"
)

func Example() {
	dir, err := os.MkdirTemp("", "baselines")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, store := context.Background(), baseline.Dir(dir)
	_ = store.Save(ctx, &gate.Baseline{ScenarioID: "refund", Output: "Within 5 days."})
	approved, _ := store.Approve(ctx, "refund", baseline.Approval{By: "finance"})
	_ = store.Save(ctx, &gate.Baseline{ScenarioID: "refund", Output: "Within 50 days."})
	now, _ := store.Status(ctx, "refund")
	fmt.Println(approved.State, now.State)
	// Output: approved draft
}

func save(t *testing.T, store *baseline.Store, id, output string) {
	t.Helper()
	require.NoError(t, store.Save(t.Context(), &gate.Baseline{ScenarioID: id, Output: output}))
}

func approve(t *testing.T, store *baseline.Store, id string) baseline.Lifecycle {
	t.Helper()
	life, err := store.Approve(t.Context(), id, baseline.Approval{By: "lead"})
	require.NoError(t, err)
	return life
}

func approved(t *testing.T, store *baseline.Store, id string) bool {
	t.Helper()
	b, err := store.Load(t.Context(), id)
	require.NoError(t, err)
	return b.Approved
}

func rewrite(t *testing.T, path, old, with string) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, bytes.ReplaceAll(data, []byte(old), []byte(with)), 0o600))
}

func TestAnApprovalIsOfOneContent(t *testing.T) {
	store := baseline.Dir(t.TempDir())
	_, err := store.Approve(t.Context(), "s", baseline.Approval{})
	require.ErrorIs(t, err, gate.ErrNoBaseline)

	save(t, store, "s", "Five days.")
	assert.False(t, approved(t, store, "s"))
	first := approve(t, store, "s")
	rewrite(t, store.Location("s"), "\n", "\r\n  ")
	assert.True(t, approved(t, store, "s"), "line ends are not content")
	assert.True(t, approved(t, baseline.File(store.Location("s")), "s"))

	save(t, store, "s", "Five days.")
	assert.False(t, approved(t, store, "s"))
	_, err = store.Approve(t.Context(), "s", baseline.Approval{Hash: first.Hash})
	require.ErrorIs(t, err, baseline.ErrOtherContent)
	second := approve(t, store, "s")
	require.Len(t, second.History, 1)
	assert.Equal(t, first.Hash, second.History[0].Hash)

	versions, err := store.Versions(t.Context(), "s")
	require.NoError(t, err)
	require.Len(t, versions, 2)
	assert.Equal(t, []string{first.Hash, second.Hash}, []string{versions[0].Hash, versions[1].Hash})
	assert.FileExists(t, versions[0].Location)

	rewrite(t, store.Location("s"), "Five", "Fifty")
	assert.False(t, approved(t, store, "s"))
}

func TestAnExpiredBaselineIsAbsentUntilSavedAgain(t *testing.T) {
	store := baseline.Dir(t.TempDir())
	save(t, store, "s", "Hello.")
	approve(t, store, "s")
	_, err := store.Expire(t.Context(), "s", "old")
	require.NoError(t, err)
	_, err = store.Load(t.Context(), "s")
	require.ErrorIs(t, err, gate.ErrNoBaseline)
	assert.False(t, approved(t, baseline.File(store.Location("s")), "s"))
	save(t, store, "s", "Hello.")
	assert.False(t, approved(t, store, "s"))
}

func TestStatesWithoutAHash(t *testing.T) {
	for life, want := range map[string]baseline.State{
		`{"state": "approved", "version": 1, "approved_at": "2999-01-01T00:00:00.5+00:00"}`: baseline.Approved,
		`{"state": "approved", "version": 1, "approved_at": "2001-01-01T00:00:00+00:00"}`:   baseline.Draft,
		`{"state": "expired", "version": 1}`:                                                baseline.Expired,
	} {
		dir := t.TempDir()
		store := baseline.Dir(dir)
		save(t, store, "s", "Old.")
		require.NoError(t, os.WriteFile(filepath.Join(dir, "s__lifecycle.json"), []byte(life), 0o600))
		status, err := store.Status(t.Context(), "s")
		require.NoError(t, err)
		assert.Equal(t, want, status.State, life)

		// Even a clock that is behind cannot carry the state over.
		require.NoError(t, store.Save(t.Context(), &gate.Baseline{ScenarioID: "s", Output: "New.", SavedAt: time.Unix(1, 0)}))
		assert.False(t, approved(t, store, "s"), life)
		assert.Equal(t, 2, approve(t, store, "s").Version)
	}
}

func TestDamagedFilesAreNamedAndKept(t *testing.T) {
	for _, name := range []string{"s.json", "s__lifecycle.json"} {
		for _, damage := range []string{"", `{"sta`, "{}", "null", `{"format_version": 2}`} {
			dir := t.TempDir()
			store, path := baseline.Dir(dir), filepath.Join(dir, name)
			save(t, store, "s", "Hello.")
			require.NoError(t, os.WriteFile(path, []byte(damage), 0o600))
			_, load := store.Load(t.Context(), "s")
			_, approval := store.Approve(t.Context(), "s", baseline.Approval{})
			for _, err := range []error{load, approval, store.Save(t.Context(), &gate.Baseline{ScenarioID: "s"})} {
				assert.ErrorContains(t, err, path)
			}
			kept, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, damage, string(kept))
		}
	}
}

func TestIDsStayInTheFolder(t *testing.T) {
	parent := t.TempDir()
	store := baseline.Dir(filepath.Join(parent, "baselines"))
	for _, id := range []string{"../x", "..", ".", "/etc/x", `..\y`, "a/b", "café", "tenants"} {
		save(t, store, id, "One.")
		save(t, store, id, "Two.")
		approve(t, store, id)
		assert.True(t, approved(t, store, id), id)
	}
	entries, err := os.ReadDir(parent)
	require.NoError(t, err)
	assert.Len(t, entries, 1)

	assert.True(t, approved(t, store, "cafe\u0301"))
	require.ErrorContains(t, store.Save(t.Context(), &gate.Baseline{ScenarioID: "a_b"}), `belongs to the scenario "a/b"`)
	require.ErrorContains(t, store.Save(t.Context(), &gate.Baseline{ScenarioID: "a/b__lifecycle"}), "not a scenario's id")

	save(t, store, "thé", "One.")
	require.NoError(t, os.Rename(store.Location("thé"), filepath.Join(parent, "baselines", "the\u0301.json")))
	assert.False(t, approved(t, store, "thé"), "found under its decomposed name")
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	save(t, baseline.Dir(dir), "s", "First.")
	var writers sync.WaitGroup
	const each = 12
	for i := range each {
		writers.Go(func() {
			assert.NoError(t, baseline.Dir(dir).Save(t.Context(), &gate.Baseline{ScenarioID: "s", Output: fmt.Sprint(i)}))
		})
		writers.Go(func() {
			_, err := baseline.Dir(dir).Approve(t.Context(), "s", baseline.Approval{By: fmt.Sprint(i)})
			assert.NoError(t, err)
		})
	}
	writers.Wait()
	life, err := baseline.Dir(dir).Status(t.Context(), "s")
	require.NoError(t, err)
	assert.Equal(t, each, life.Version)
	assert.Len(t, life.History, each-1)
	versions, err := baseline.Dir(dir).Versions(t.Context(), "s")
	require.NoError(t, err)
	assert.Len(t, versions, each+1)
}
