package mysql

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/base/quote"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/bounded"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

var quoteName = quote.Doubling("`")

// literal spells text so that no setting changes how it is read.
func literal(text string) string { return fmt.Sprintf("_utf8mb4 X'%x'", text) }

var errNotAQuery = collect.Refusal("only a SELECT can be run")

var (
	// preamble is one space, parenthesis or comment.
	preamble   = regexp.MustCompile(`^(?s:[\s\v(]+|(#|--[ \t\r\v\f])[^\n]*|--\n|/\*.*?\*/)`)
	executable = regexp.MustCompile(`^/\*([MT]?!|\+)`)
	queryStart = regexp.MustCompile(`^(?i:SELECT|WITH|VALUES|TABLE)\b`)
)

// checkQuery keeps out what a read-only transaction allows, such as SET, DO,
// CALL and KILL, by the first word. The server itself refuses a second statement.
func checkQuery(text string) error {
	for !queryStart.MatchString(text) {
		skipped := preamble.FindString(text)
		if skipped == "" || executable.MatchString(skipped) {
			return errNotAQuery
		}
		text = text[len(skipped):]
	}
	return nil
}

// readOnly calls use in a read-only transaction, with q's schema and time limit set.
func (db *DB) readOnly(ctx context.Context, q adapter.Query, use func(context.Context, *session) error) error {
	if db.closed.Load() {
		return unavailable(errors.New("the database is closed"))
	}
	if err := collect.CheckText(q.SQL, q.DefaultSchema); err != nil {
		return err
	}
	select {
	case db.slots <- struct{}{}:
		defer func() { <-db.slots }()
	case <-ctx.Done():
		return bounded.Interrupted(ctx)
	}
	s, err := connect(ctx, db.settings)
	if err == nil {
		defer s.close(ctx, db.settings)
		err = s.begin(ctx, q)
	}
	if err != nil {
		err = unavailable(err)
	} else if err = s.use(ctx, q.DefaultSchema); err == nil {
		err = use(ctx, s)
	}
	if err == nil {
		return nil
	} else if stopped := bounded.Interrupted(ctx); stopped != nil {
		return stopped
	}
	if s != nil {
		// The query has failed or its connection is gone, and after a restart its id would be another's.
		s.running = false
	}
	return classify(err)
}

// keptModes change what the engine accepts or computes, but not how it reads text. All others are dropped.
var keptModes = []string{
	"ONLY_FULL_GROUP_BY", "NO_UNSIGNED_SUBTRACTION", "NO_ZERO_DATE", "NO_ZERO_IN_DATE", "ALLOW_INVALID_DATES",
	"ERROR_FOR_DIVISION_BY_ZERO", "TIME_TRUNCATE_FRACTIONAL", "TIME_ROUND_FRACTIONAL",
}

func (s *session) begin(ctx context.Context, q adapter.Query) error {
	// The server's defaults must not cut an answer short, or recode it.
	if err := s.exec(ctx, "SET NAMES utf8mb4, SESSION sql_select_limit = 18446744073709551615"); err != nil {
		return err
	}
	server, err := s.records(ctx, "SELECT CONNECTION_ID() AS id, VERSION() AS version, @@SESSION.sql_mode AS modes, @@SESSION.optimizer_switch AS switches")
	if err != nil {
		return err
	} else if len(server) != 1 {
		return errors.New("the server did not give its version")
	}
	s.id, s.version = server[0]["id"], server[0]["version"]
	if err := s.checkLogin(ctx); err != nil {
		return err
	}
	modes := slices.DeleteFunc(strings.Split(server[0]["modes"], ","), func(mode string) bool { return !slices.Contains(keptModes, mode) })
	// The list is never empty, since under EMPTY_STRING_IS_NULL that would be NULL.
	pin := "SET SESSION sql_mode = '" + strings.Join(append(modes, "NO_ENGINE_SUBSTITUTION"), ",") + "', " +
		"SESSION sql_auto_is_null = 0, SESSION autocommit = 0, @dcgen.principal = " + literal(q.Principal)
	for _, name := range faultySwitches {
		if strings.Contains(server[0]["switches"], name+"=on") {
			pin += ", SESSION optimizer_switch = '" + name + "=off'"
		}
	}
	// The engine's own limit holds if this process dies. It comes a little later, so that ours is the one reported.
	if limit := min(q.Timeout.Milliseconds()+100, math.MaxInt32); q.Timeout > 0 && s.is("MariaDB") {
		pin += fmt.Sprintf(", SESSION max_statement_time = %.3f", float64(limit)/1000)
	} else if q.Timeout > 0 {
		pin += fmt.Sprintf(", SESSION max_execution_time = %d", limit)
	}
	if err := s.exec(ctx, pin); err != nil || s.is("TiDB") {
		// TiDB has no read-only transactions. Without autocommit, it commits nothing.
		return err
	}
	// Unlike START TRANSACTION READ ONLY, this outlasts an implicit commit.
	return s.exec(ctx, "SET SESSION TRANSACTION READ ONLY")
}

func (s *session) is(product string) bool { return strings.Contains(s.version, product) }

func (s *session) use(ctx context.Context, schema string) error {
	if schema == "" {
		return nil
	}
	return s.exec(ctx, "USE "+quoteName(schema))
}

var fileGrant = regexp.MustCompile(`^GRANT ([A-Z_ ]+, ?)*(FILE|ALL PRIVILEGES)(, ?[A-Z_ ]+)* ON \*\.\* TO `)

// checkLogin refuses the FILE privilege, which a session cannot give up. The grants of its active roles are listed too.
func (s *session) checkLogin(ctx context.Context) error {
	grants, err := s.records(ctx, "SHOW GRANTS")
	for _, grant := range grants {
		for _, text := range grant {
			if fileGrant.MatchString(text) {
				return errors.New(`the login has the FILE privilege, which a read-only transaction does not restrain; use one that can only read:
  CREATE USER dcgen IDENTIFIED BY '...';
  GRANT SELECT, SHOW VIEW ON my_database.* TO dcgen;`) //nolint:revive,staticcheck // It ends with SQL to copy.
			}
		}
	}
	return err
}

// faultySwitches are optimizations that give wrong rows under some plans, and a plan depends on hidden rows.
var faultySwitches = []string{
	"hash_set_operations", // MySQL 8.4, in a correlated INTERSECT or EXCEPT
	"split_materialized",  // MariaDB 10.11, in a grouped subquery of FROM whose key is tested with IN
}
