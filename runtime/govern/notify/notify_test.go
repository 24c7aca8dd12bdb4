package notify_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/govern/notify"
)

func failures(n int, id string, reasons ...string) *gate.Report {
	report := &gate.Report{Results: []*gate.Result{{ScenarioID: "fine", Passed: true, Score: 100}}}
	for range n {
		report.Results = append(report.Results, &gate.Result{ScenarioID: id, Score: 50, Reasons: reasons})
	}
	return report
}

func TestServices(t *testing.T) {
	const markup = "<!channel> <https://example.com|a> [b](c) *d* [~ann] &amp;"
	for kind, accept := range map[string]service{"slack": slack, "teams": teams, "jira": jira} {
		t.Run(kind, func(t *testing.T) {
			url, shown := start(t, accept)
			hook := notify.Hook{Type: kind, URL: url + "/\n", Email: "ann@example.com", Token: "secret\n", Project: "OPS"}
			require.NoError(t, hook.Gate(t.Context(), failures(1, markup, "{noformat}{NoFormat:a}\n\x1bnext", "second", "third"), "profile staging"))
			text := <-shown
			for _, want := range []string{"Release gate failed: 1 of 2", "profile staging", "Failed: " + markup + " (score 50)", "} next", "second"} {
				assert.Contains(t, text, want)
			}
			assert.NotRegexp(t, "third|fine", text)

			hook.Email, hook.Token = "", "personal"
			for _, unit := range []string{"&", "😀", "\xff", "{a"} {
				long := strings.Repeat(unit, 5000)
				require.NoError(t, hook.Gate(t.Context(), failures(100, long, long, long), long))
				assert.Regexp(t, `9[05] more failed`, <-shown)
			}

			require.NoError(t, hook.Gate(t.Context(), failures(0, ""), ""))
			require.NoError(t, hook.Event(t.Context(), notify.Event{Message: markup}))
			if kind == "jira" {
				assert.Empty(t, shown)
				return
			}
			assert.Contains(t, <-shown, "Release gate passed: 1 of 1")
			assert.Contains(t, <-shown, markup)
		})
	}
}

func TestWebhookKeepsContractOpsKeys(t *testing.T) {
	url, sent := start(t, func(t *testing.T, r *http.Request, body []byte) string {
		assert.Equal(t, "k", r.Header.Get("X-Key"))
		return string(body)
	})
	hook := notify.Hook{Type: "webhook", URL: url, Headers: map[string]string{"X-Key": "k"}}
	require.NoError(t, hook.Gate(t.Context(), failures(1, "a", "why"), "ci"))
	assert.JSONEq(t, `{"event": "gate_result", "passed": false, "total": 2, "passed_count": 1, "failed_count": 1, "score": 75,
		"context": "ci", "failed_scenarios": [{"id": "a", "score": 50, "reasons": ["why"]}]}`, <-sent)
	require.NoError(t, hook.Event(t.Context(), notify.Event{Type: "e", ScenarioID: "a", Actor: "ann", Message: "m", Details: json.RawMessage(`{"n":1}`)}))
	assert.JSONEq(t, `{"event": "e", "scenario_id": "a", "actor": "ann", "message": "m", "details": {"n": 1}}`, <-sent)
}

func TestErrorsHoldNoSecret(t *testing.T) {
	elsewhere, followed := start(t, func(*testing.T, *http.Request, []byte) string { return "" })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch strings.Split(r.URL.Path, "/")[1] {
		case "moved":
			http.Redirect(w, r, elsewhere, http.StatusTemporaryRedirect)
		case "slack":
			w.WriteHeader(http.StatusGone)
			fmt.Fprint(w, "channel_is_archived")
		case "jira":
			http.Error(w, `{"errors": {"project": "SECRET"}}`, http.StatusBadRequest)
		default:
			http.Error(w, "cannot POST "+r.URL.Path, http.StatusNotFound)
		}
	}))
	defer server.Close()
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	for want, hook := range map[string]notify.Hook{
		"answered 307":        {Type: "webhook", URL: server.URL + "/moved/SECRET"},
		"channel_is_archived": {Type: "slack", URL: server.URL + "/slack/SECRET"},
		"the fields project":  {Type: "jira", URL: server.URL + "/jira", Token: "SECRET"},
		"answered 404":        {Type: "slack", URL: server.URL + "/SECRET"},
		"refused":             {Type: "teams", URL: closed.URL + "/?sig=SECRET"},
		"not an http":         {Type: "teams", URL: "SECRET"},
		"header is malformed": {Type: "webhook", URL: server.URL, Headers: map[string]string{"A": "SECRET\r\nB: c"}},
		"the types are":       {Type: "fax", URL: server.URL},
	} {
		err := hook.Gate(t.Context(), failures(1, "a"), "")
		require.ErrorContains(t, err, want)
		assert.NotRegexp(t, `SECRET|127\.0`, err.Error())
	}
	assert.Empty(t, followed)

	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	assert.EqualError(t, notify.Hook{Type: "slack", URL: server.URL}.Event(late, notify.Event{}), "there was no answer in time")
}

func ExampleHook_Gate() {
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Println(string(body))
	}))
	defer receiver.Close()

	report := &gate.Report{Results: []*gate.Result{{ScenarioID: "refund", Passed: true, Score: 100}}}
	if err := (notify.Hook{Type: "webhook", URL: receiver.URL}).Gate(context.Background(), report, "nightly"); err != nil {
		fmt.Println(err)
	}
	// Output: {"event":"gate_result","passed":true,"total":1,"passed_count":1,"failed_count":0,"score":100,"context":"nightly","failed_scenarios":[]}
}
