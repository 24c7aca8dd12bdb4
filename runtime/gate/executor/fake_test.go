package executor_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/executor"
)

const testKey = "sk-test-0123456789"

type heard struct {
	route, body string
	header      http.Header
}

// fake serves its replies in order, and then the last one again. A reply may start with a status, as in "429 {}".
type fake struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []heard
}

func serve(t *testing.T, replies ...string) *fake {
	t.Helper()
	for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "LANGGRAPH_API_KEY", "CREWAI_BEARER_TOKEN"} {
		t.Setenv(name, testKey)
	}
	f := &fake{}
	f.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		f.mutex.Lock()
		reply := replies[min(len(f.requests), len(replies)-1)]
		f.requests = append(f.requests, heard{r.Method + " " + r.URL.Path, string(body), r.Header})
		f.mutex.Unlock()
		first, rest, _ := strings.Cut(reply, " ")
		if status, err := strconv.Atoi(first); err == nil {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
			reply = rest
		}
		_, _ = io.WriteString(w, reply)
	}))
	t.Cleanup(f.Close)
	return f
}

func (f *fake) heard() []heard {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.requests
}

func ask(t *testing.T, config executor.Config, request gate.Request) (gate.Reply, error) {
	t.Helper()
	agent, err := executor.New(config)
	require.NoError(t, err)
	return agent(t.Context(), request)
}

// says is an OpenAI reply.
func says(text string) string {
	quoted, _ := json.Marshal(text)
	return `{"choices":[{"message":{"role":"assistant","content":` + string(quoted) + `},"finish_reason":"stop"}],"usage":{"prompt_tokens":10,"completion_tokens":5}}`
}
