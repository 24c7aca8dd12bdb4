package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
)

func TestPullFromCube(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/cubejs-api/v1/meta" || r.Header.Get("Authorization") != "secret" {
			http.Error(w, `{"error": "Invalid token"}`, http.StatusForbidden)
			return
		}
		_, _ = io.WriteString(w, `{"cubes": [{"name": "orders", "type": "cube", "measures": [{"name": "orders.count", "type": "number", "aggType": "count"}]}]}`)
	}))
	t.Cleanup(server.Close)
	runScripts(t, filepath.Join(scripts, "cube"), "CUBE_URL="+server.URL)
}
