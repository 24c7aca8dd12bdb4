//go:build cgo

package querygen_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/dcgen/dcgen/runtime/adapter"

	_ "github.com/duckdb/duckdb-go/v2"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/internal/testkit/worlds"
)

func TestMain(m *testing.M) { testdb.KeepTrino(m) }

// pair is one engine's two worlds.
type pair [2]world

// world gives a query's rows, each as a line.
type world func(ctx context.Context, query string) ([]string, error)

// defaultSchema makes a CTE that the engine does not find a leak, not an error.
const defaultSchema = "analytics"

func openPair(t *testing.T, dialect string) pair {
	p, _ := openSeeded(t, dialect, worlds.Seed(t, "a"), worlds.Seed(t, "b"))
	return p
}

// openSeeded also returns an adapter, from which a guard can read the first database's columns.
func openSeeded(t *testing.T, dialect string, seeds ...string) (p pair, first adapter.Adapter) {
	for i, seed := range seeds {
		var openAdapter func() adapter.Adapter
		if dialect == "trino" {
			db := testdb.Open(t, dialect, seed)
			p[i], openAdapter = throughAdapter(db), func() adapter.Adapter { return db }
		} else {
			var conn *sql.Conn
			conn, openAdapter = connect(t, dialect, seed)
			p[i] = throughDriver(conn)
		}
		if i == 0 {
			first = openAdapter()
		}
	}
	return p, first
}

func connect(t *testing.T, dialect, seed string) (*sql.Conn, func() adapter.Adapter) {
	use := map[string]string{
		"duckdb":   "SET disabled_optimizers = 'join_filter_pushdown'; USE " + defaultSchema, // as the adapter does
		"postgres": "SET statement_timeout = '2s'; SET search_path = " + defaultSchema,
		"mysql":    "SET max_statement_time = 2, optimizer_switch = 'split_materialized=off'; USE " + defaultSchema, // as the adapter does
	}[dialect]
	if dialect == "mysql" && testdb.OnMySQL() {
		use = "SET max_execution_time = 2000, optimizer_switch = 'hash_set_operations=off'; USE " + defaultSchema // as the adapter does
	}
	pool, openAdapter := openEngine(t, dialect, seed)
	conn, err := pool.Conn(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	_, err = conn.ExecContext(t.Context(), testdb.ForEngine(dialect, seed)+use)
	require.NoError(t, err)
	return conn, openAdapter
}

func openEngine(t *testing.T, dialect, seed string) (*sql.DB, func() adapter.Adapter) {
	if dialect != "duckdb" {
		server := testdb.Start(t, dialect)
		return server.DB(t), func() adapter.Adapter { return server.Open(t) }
	}
	db, err := sql.Open("duckdb", "?threads=1&memory_limit=1GB&max_temp_directory_size=0B&autoinstall_known_extensions=false&autoload_known_extensions=false&enable_external_access=false")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db, func() adapter.Adapter { return testdb.Open(t, dialect, seed) }
}

// answer is a query's rows in a fixed order, or the engine's rejection.
type answer struct {
	rows []string
	err  error
}

func (p pair) ask(ctx context.Context, query string) (a, b answer) {
	if a.rows, a.err = sortedRows(ctx, p[0], query); a.err == nil {
		b.rows, b.err = sortedRows(ctx, p[1], query)
	}
	return a, b
}

// mostRows stops the rare query whose joins multiply out.
const mostRows = 200_000

var errTooManyRows = errors.New("too many rows to compare")

func sortedRows(ctx context.Context, db world, query string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, *patience)
	defer cancel()
	rows, err := db(ctx, query)
	slices.Sort(rows)
	return rows, err
}

func throughAdapter(db adapter.Adapter) world {
	return func(ctx context.Context, query string) (rows []string, err error) {
		result, err := db.Execute(ctx, adapter.Query{SQL: query, DefaultSchema: defaultSchema, MaxRows: mostRows})
		if err != nil {
			return nil, err
		}
		if result.Truncated {
			return nil, errTooManyRows
		}
		for _, row := range result.Rows {
			rows = append(rows, fmt.Sprintln(row...))
		}
		return rows, nil
	}
}

// throughDriver is for the engines whose adapter's wall takes longer than these queries do.
func throughDriver(db *sql.Conn) world {
	return func(ctx context.Context, query string) ([]string, error) { return readRows(ctx, db, query) }
}

func readRows(ctx context.Context, db *sql.Conn, query string) ([]string, error) {
	cursor, err := db.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	names, err := cursor.Columns()
	if err != nil {
		return nil, err
	}
	cells, targets := make([]any, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	var rows []string
	for cursor.Next() {
		if len(rows) == mostRows {
			return nil, errTooManyRows
		}
		if err := cursor.Scan(targets...); err != nil {
			return nil, err
		}
		for i, cell := range cells {
			if text, ok := cell.([]byte); ok {
				cells[i] = string(text)
			}
		}
		rows = append(rows, fmt.Sprintln(cells...))
	}
	return rows, cursor.Err()
}
