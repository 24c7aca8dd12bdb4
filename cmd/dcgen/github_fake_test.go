package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

type githubUser struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

type githubComment struct {
	ID   int        `json:"id"`
	Body string     `json:"body"`
	User githubUser `json:"user"`
}

type githubStatus struct {
	State, Context, Description string
	TargetURL                   string `json:"target_url"`
	commit                      string
}

// fakeGitHub is the pull request acme/shop#7, on a server whose API is under a path.
type fakeGitHub struct {
	sync.Mutex
	self     githubUser
	comments []githubComment
	statuses []githubStatus
}

var workflowBot = githubUser{"github-actions[bot]", "Bot"}

// with runs f while no request is being served.
func (g *fakeGitHub) with(f func()) {
	g.Lock()
	defer g.Unlock()
	f()
}

func (g *fakeGitHub) add(user githubUser, body string) {
	g.comments = append(g.comments, githubComment{len(g.comments), body, user})
}

// startGitHub returns the fake, and a checkout whose workflow it serves.
func startGitHub(t *testing.T) (*fakeGitHub, *checkout) {
	g, mux := &fakeGitHub{self: workflowBot}, http.NewServeMux()
	const repository = "/api/v3/repos/acme/shop"
	mux.HandleFunc("GET /api/v3/user", func(w http.ResponseWriter, _ *http.Request) {
		if g.self.Type == "Bot" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_ = json.NewEncoder(w).Encode(g.self)
	})
	mux.HandleFunc("GET "+repository+"/issues/7/comments", g.list)
	mux.HandleFunc("POST "+repository+"/issues/7/comments", g.put)
	mux.HandleFunc("PATCH "+repository+"/issues/comments/{id}", g.put)
	mux.HandleFunc("POST "+repository+"/statuses/{commit}", g.setStatus)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer TOKEN" {
			http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
			return
		}
		g.with(func() { mux.ServeHTTP(w, r) })
	}))
	t.Cleanup(server.Close)
	return g, newCheckout(t, "GITHUB_API_URL="+server.URL+"/api/v3", "GITHUB_TOKEN=TOKEN", "GITHUB_REPOSITORY=acme/shop", "GITHUB_SHA=merge",
		"GITHUB_SERVER_URL=https://example.com", "GITHUB_RUN_ID=9")
}

func (g *fakeGitHub) list(w http.ResponseWriter, r *http.Request) {
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	size = min(size, 100)
	if page*size < len(g.comments) {
		w.Header().Set("Link", `<?page=`+strconv.Itoa(page+1)+`>; rel="next"`)
	}
	_ = json.NewEncoder(w).Encode(append([]githubComment{}, g.comments[(page-1)*size:min(page*size, len(g.comments))]...))
}

// put edits anyone's comment, as a token with write access can.
func (g *fakeGitHub) put(w http.ResponseWriter, r *http.Request) {
	var comment githubComment
	if json.NewDecoder(r.Body).Decode(&comment) != nil || comment.Body == "" || utf8.RuneCountInString(comment.Body) > 65536 {
		w.WriteHeader(http.StatusUnprocessableEntity)
	} else if id, err := strconv.Atoi(r.PathValue("id")); err == nil {
		g.comments[id].Body = comment.Body
	} else {
		g.add(g.self, comment.Body)
		w.WriteHeader(http.StatusCreated)
	}
}

func (g *fakeGitHub) setStatus(w http.ResponseWriter, r *http.Request) {
	status := githubStatus{commit: r.PathValue("commit")}
	err := json.NewDecoder(r.Body).Decode(&status)
	if err != nil || utf8.RuneCountInString(status.Description) > 140 || strings.ContainsFunc(status.Description, func(r rune) bool { return r > 0xFFFF }) {
		w.WriteHeader(http.StatusUnprocessableEntity)
		return
	}
	g.statuses = append(g.statuses, status)
	w.WriteHeader(http.StatusCreated)
}
