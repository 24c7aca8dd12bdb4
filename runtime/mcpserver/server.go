// Package mcpserver serves a contract's tools over the Model Context Protocol,
// on stdio or streamable HTTP. Each caller has their own prompt, answers and budget.
package mcpserver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/govern/auth"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/session"
	"github.com/dcgen/dcgen/runtime/tools"
)

// The defaults of Config.
const (
	DefaultSessionIdle = 2 * time.Minute
	DefaultCostWindow  = time.Hour
)

// Config says how to serve. The zero value is stdio, for an unidentified caller.
type Config struct {
	// Addr is where Serve listens for HTTP, as host:port. Without Keys or OIDC it must be on loopback.
	Addr string
	// Listening, if set, is told the address once Serve is listening.
	Listening func(net.Addr)
	// Principal is the caller of every request. It cannot go with Keys or OIDC.
	Principal string
	// Keys and OIDC each identify a caller by a bearer token.
	Keys *auth.Store
	OIDC *OIDC
	// Origins are the web pages that may call the server, as https://app.example.com.
	Origins []string

	// Budgets is where each caller's spending is kept: in memory by default.
	Budgets session.Store
	// SessionIdle and CostWindow are as in session.WithRenewal.
	SessionIdle, CostWindow time.Duration
	// Strict stops a caller, until their budget renews, at the first query that breaks a block rule.
	Strict bool

	// Audit, if set, is given each decision on a query before the caller is. If it fails, the answer is withheld.
	Audit func(context.Context, tools.Call) error
	// ToolOptions are for observers and tracing. The server sets the caller and the session.
	ToolOptions []tools.Option
	// Logger takes each decision, and the faults that callers are not told the details of.
	Logger *slog.Logger
}

// Serve serves until ctx is done or, on stdio, until the input ends. The db may be nil.
func Serve(ctx context.Context, g *guard.Guard, db adapter.Adapter, config Config) error {
	if config.Addr == "" && (config.authenticates() || len(config.Origins) > 0) {
		return errors.New("keys, OIDC and origins are for HTTP, and there is no address to listen on")
	}
	s, err := newServer(ctx, g, db, config)
	if err != nil {
		return err
	}
	if config.Addr == "" {
		return s.serveStream(ctx, os.Stdin, os.Stdout)
	}
	return s.listenAndServe(ctx)
}

// Handler returns the HTTP routes, for a server of your own. Without Keys or OIDC it answers only on loopback.
func Handler(ctx context.Context, g *guard.Guard, db adapter.Adapter, config Config) (http.Handler, error) {
	s, err := newServer(ctx, g, db, config)
	if err != nil {
		return nil, err
	}
	return s.routes(), nil
}

func (c Config) authenticates() bool { return c.Keys != nil || c.OIDC != nil }

type server struct {
	Config
	mcp      *mcp.Server
	verifier *verifier
	guard    *guard.Guard
	db       adapter.Adapter
	live     atomic.Pointer[liveGuard]
	running  running
}

func newServer(ctx context.Context, g *guard.Guard, db adapter.Adapter, config Config) (*server, error) {
	switch {
	case config.Principal != "" && config.authenticates():
		return nil, errors.New("a fixed principal cannot go with keys or OIDC, which name the caller")
	case config.SessionIdle < 0 || config.CostWindow < 0:
		return nil, errors.New("the session's idle time and the cost window cannot be negative")
	}
	kit, err := tools.New(g, db)
	if err != nil {
		return nil, err
	}
	s := &server{Config: config, guard: g, db: cmp.Or(db, g.Policy().DB)}
	s.SessionIdle, s.CostWindow = cmp.Or(s.SessionIdle, DefaultSessionIdle), cmp.Or(s.CostWindow, DefaultCostWindow)
	if s.Budgets == nil {
		s.Budgets = new(session.MemoryStore)
	}
	if s.Logger == nil {
		s.Logger = slog.New(slog.DiscardHandler)
	} else {
		s.ToolOptions = append([]tools.Option{tools.WithLogger(s.Logger)}, s.ToolOptions...)
	}
	if s.Keys != nil {
		if _, err := s.Keys.Keys(); err != nil {
			return nil, err
		}
	}
	if s.OIDC != nil {
		if s.verifier, err = newVerifier(ctx, *s.OIDC); err != nil {
			return nil, err
		}
	}
	s.mcp = s.protocolServer(kit.All())
	return s, nil
}

// liveGuard remembers the database's columns, and so must not be kept for long.
type liveGuard struct {
	*guard.Guard
	since time.Time
}

const columnsLast = 30 * time.Second

func (s *server) currentGuard() (*guard.Guard, error) {
	if s.db == nil {
		return s.guard, nil
	}
	if live := s.live.Load(); live != nil && time.Since(live.since) < columnsLast {
		return live.Guard, nil
	}
	g, err := s.guard.WithDatabase(s.db)
	if err == nil {
		s.live.Store(&liveGuard{g, time.Now()})
	}
	return g, err
}

// kitFor is cheap, since all that lasts is in the guard and the store.
func (s *server) kitFor(principal string, observe func(tools.Call)) (*tools.Kit, error) {
	g, err := s.currentGuard()
	if err != nil {
		return nil, err
	}
	options := []session.Option{
		session.WithStore(s.Budgets, fmt.Sprintf("%q %q", g.Contract().Name, principal)), session.WithRenewal(s.SessionIdle, s.CostWindow),
	}
	if s.Strict {
		options = append(options, session.Strict())
	}
	return tools.New(g, nil, append(slices.Clip(s.ToolOptions), tools.WithObserver(observe), tools.WithPrincipal(principal), tools.WithSession(session.New(g.Contract().Limits, options...)))...)
}
