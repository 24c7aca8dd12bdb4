package auth_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/govern/auth"
)

func TestFilesOfContractOpsOpen(t *testing.T) {
	dir := t.TempDir()
	// The hash is that of "abc".
	const hash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	for name, text := range map[string]string{
		"users.json":    "\ufeff{\r\n" + `"zoë": {"user_id": "zoë", "email": "z@example.com"}}`,
		"api_keys.json": `{"` + hash + `": {"user_id": "zoë", "description": "", "created_at": "2026-01-02T03:04:05.678901+00:00", "active": true}}`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	user, err := auth.Dir(dir).Authenticate("abc")
	require.NoError(t, err)
	assert.Equal(t, auth.User{ID: "zoë", Email: "z@example.com", Role: auth.Viewer, Tenant: "default"}, user)
	_, err = auth.Dir(dir).Authenticate(hash)
	require.ErrorIs(t, err, auth.ErrInvalidKey)

	_, err = auth.Dir(dir).RevokeKey(t.Context(), hash[:12])
	require.NoError(t, err)
	saved, err := os.ReadFile(filepath.Join(dir, "api_keys.json"))
	require.NoError(t, err)
	assert.JSONEq(t, `{"`+hash+`": {"user_id": "zoë", "description": "", "created_at": "2026-01-02T03:04:05.678901+00:00", "active": false}}`, string(saved))
}

func TestWritersAtOnceLoseNothing(t *testing.T) {
	dir := t.TempDir()
	secrets := make([]string, 20)
	var writers sync.WaitGroup
	for i := range secrets {
		writers.Go(func() {
			store, id := auth.Dir(dir), fmt.Sprint("../user/", i)
			err := store.AddUser(t.Context(), auth.User{ID: id})
			if assert.NoError(t, err) {
				secrets[i], _, err = store.CreateKey(t.Context(), id, "", 0)
				assert.NoError(t, err)
			}
		})
	}
	writers.Wait()
	saved, err := os.ReadFile(filepath.Join(dir, "api_keys.json"))
	require.NoError(t, err)
	for i, secret := range secrets {
		user, err := auth.Dir(dir).Authenticate(secret)
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprint("../user/", i), user.ID)
		assert.NotContains(t, string(saved), secret)
	}
}
