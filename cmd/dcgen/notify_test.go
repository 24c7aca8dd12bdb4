package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// checkout is a project with one scenario that passes, and one that fails.
type checkout struct {
	*testing.T
	dir string
	env []string
}

func newCheckout(t *testing.T, env ...string) *checkout {
	c := &checkout{t, t.TempDir(), append([]string{"PATH=" + os.Getenv("PATH")}, env...)}
	c.write("dcgen.yaml", "default_executor: mock-v1\n")
	c.write("good/a.yaml", "{id: refund, description: d, input: I want a refund., expected: {must_include: 5 business days}}")
	c.write("bad/a.yaml", `{id: "@all #1 😀", description: d, input: Hello., expected: {must_include: absent}}`)
	return c
}

func (c *checkout) write(name, text string) string {
	path := filepath.Join(c.dir, name)
	require.NoError(c, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(c, os.WriteFile(path, []byte(text), 0o755))
	return path
}

func (c *checkout) exits(code int, args ...string) string {
	c.Helper()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = c.dir, c.env
	output, err := cmd.CombinedOutput()
	require.Equal(c, code, cmd.ProcessState.ExitCode(), "%q: %v\n%s", args, err, output)
	return string(output)
}

func TestNotifications(t *testing.T) {
	posts := make(chan string, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/broken") {
			http.NotFound(w, r)
			return
		}
		body, _ := io.ReadAll(r.Body)
		posts <- r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(body)
	}))
	defer server.Close()
	received := func() (all []string) {
		for len(posts) > 0 {
			all = append(all, <-posts)
		}
		return all
	}
	c := newCheckout(t, "HOOKS="+server.URL, "KEY=SECRET")
	c.write("dcgen.yaml", `default_executor: mock-v1
notifications:
  - {type: teams, url: "${HOOKS}/broken/${KEY}", notify_on_pass: true}
  - {type: teams, url: "${UNSET}"}
  - {type: slack, url: "${HOOKS}/slack", channel: "#gates"}
  - {type: jira, url: "${HOOKS}", token: "${KEY}", project: OPS}
  - {type: webhook, url: "${HOOKS}/hook", headers: {Authorization: "Key ${KEY}"}, notify_on_pass: true}
`)
	output := c.exits(0, "dcgen", "run", "good")
	assert.Contains(t, output, "warning: the teams notification was not sent: the service answered 404")
	assert.NotContains(t, output, "SECRET")
	assert.Regexp(t, `^/hook Key SECRET .*"passed":true.*$`, strings.Join(received(), "\n"))

	assert.Contains(t, c.exits(1, "dcgen", "run", "bad"), "${UNSET}, which is not set")
	assert.Regexp(t, `^/slack .*gate failed.*#gates.*\n/rest/api/2/issue Bearer SECRET .*"OPS".*\n/hook .*"passed":false.*$`, strings.Join(received(), "\n"))

	c.exits(0, "dcgen", "baseline", "good")
	c.exits(0, "dcgen", "lifecycle", "approve", "--scenario-id", "refund", "--approver", "ann")
	assert.Regexp(t, `^/slack .*ann approved.*\n/hook .*"scenario_id":"refund","actor":"ann".*$`, strings.Join(received(), "\n"))
}
