//go:build cgo

package duckdb_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
	"github.com/dcgen/dcgen/runtime/contract"
)

const seed = `
	CREATE SCHEMA shop;
	CREATE SEQUENCE shop.ids;
	CREATE TABLE shop.items (id BIGINT NOT NULL, name VARCHAR);
	COMMENT ON COLUMN shop.items.name IS 'On the label.';
	INSERT INTO shop.items SELECT i, 'n' || i FROM range(5000) t(i);
	CREATE TABLE shop.secrets (x INT)`

func open(t *testing.T, config duckdb.Config) *duckdb.DB {
	t.Helper()
	db, err := duckdb.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func TestValuesHaveAJSONForm(t *testing.T) {
	db := open(t, duckdb.Config{})
	for expr, want := range map[string]string{
		"9007199254740992":                             `9007199254740992`,
		"9007199254740993":                             `"9007199254740993"`,
		"18446744073709551615::UBIGINT":                `"18446744073709551615"`,
		"12::HUGEINT":                                  `12`,
		"-0.50::DECIMAL(10,2)":                         `"-0.50"`,
		"0.1::FLOAT":                                   `0.1`,
		"['nan'::DOUBLE, '-inf'::DOUBLE]":              `["NaN","-Infinity"]`,
		"[DATE '2025-03-01', 'infinity']":              `["2025-03-01","infinity"]`,
		"TIMESTAMP '2025-03-01 10:00:00.5'":            `"2025-03-01T10:00:00.5"`,
		"TIMESTAMPTZ '2025-03-01 10:00:00+02'":         `"2025-03-01T08:00:00Z"`,
		"TIME '10:30'":                                 `"10:30:00"`,
		"INTERVAL '1 month 2 days 90 minutes 1.5 sec'": `"P1M2DT1H30M1.5S"`,
		"'00000000-0000-0000-0000-000000000001'::UUID": `"00000000-0000-0000-0000-000000000001"`,
		"'ab'::BLOB":                                   `"YWI="`,
		"{'d': DATE '2025-03-01', 'n': NULL::INT}":     `{"d":"2025-03-01","n":null}`,
		"MAP {1: 1.5}":                                 `{"1":"1.5"}`,
		`'{"a": [1]}'::JSON`:                           `{"a":[1]}`,
		"'a'::ENUM('a')":                               `"a"`,
		"list_transform([1], x -> x + 1)":              `[2]`,
	} {
		result, err := db.Execute(t.Context(), adapter.Query{SQL: "SELECT " + expr})
		if assert.NoError(t, err, expr) {
			text, err := json.Marshal(result.Rows[0][0])
			require.NoError(t, err)
			assert.Equal(t, want, string(text), expr)
		}
	}
}

func TestTextRunsAsWritten(t *testing.T) {
	result, err := open(t, duckdb.Config{Seed: seed}).Execute(t.Context(), adapter.Query{
		SQL: "SELECT id, id, 'it''s' AS s FROM items ORDER BY 1 DESC; -- done", DefaultSchema: "shop", MaxRows: 2, CountRows: 10,
	})
	require.NoError(t, err)
	assert.Equal(t, &adapter.Result{
		Columns:   []string{"id", "id", "s"},
		Rows:      [][]any{{int64(4999), int64(4999), "it's"}, {int64(4998), int64(4998), "it's"}},
		Seen:      10,
		Truncated: true,
	}, result)
}

func TestWall(t *testing.T) {
	dir := t.TempDir()
	notes := filepath.Join(dir, "notes.csv")
	require.NoError(t, os.WriteFile(notes, []byte("a\n1\n"), 0o600))
	file := filepath.Join(dir, "shop data.duckdb")
	writer, err := sql.Open("duckdb", file+"?autoinstall_known_extensions=false&autoload_known_extensions=false")
	require.NoError(t, err)
	_, err = writer.Exec(seed)
	require.NoError(t, err)
	require.NoError(t, writer.Close())

	for _, config := range []duckdb.Config{{Seed: seed}, {Path: file}, {Path: file}} {
		db := open(t, config)
		for _, text := range []string{
			"DELETE FROM shop.items", "SELECT 1; DELETE FROM shop.items", "COMMIT; DELETE FROM shop.items; SELECT 1",
			"SELECT nextval('shop.ids')", "SET enable_external_access = true", "CREATE TEMP TABLE t AS SELECT 1",
			"SELECT * FROM read_csv('" + notes + "')", "SELECT * FROM '" + notes + "'", "COPY shop.items TO '" + notes + "'",
		} {
			_, err := db.Execute(t.Context(), adapter.Query{SQL: text})
			assert.ErrorAs(t, err, new(*adapter.QueryError), text)
		}
		result, err := db.Execute(t.Context(), adapter.Query{SQL: "SELECT count(*) FROM shop.items"})
		require.NoError(t, err)
		assert.EqualValues(t, 5000, result.Rows[0][0])
	}
}

func TestLimits(t *testing.T) {
	db := open(t, duckdb.Config{})
	_, err := db.Execute(t.Context(), adapter.Query{SQL: "SELECT sum(hash(i)) FROM range(1e13::BIGINT) t(i)", Timeout: 50 * time.Millisecond})
	require.ErrorIs(t, err, adapter.ErrTimeout)

	result, err := db.Execute(t.Context(), adapter.Query{SQL: "SELECT repeat('x', 1000000) FROM range(30)"})
	require.NoError(t, err)
	assert.Len(t, result.Rows, 16)
	assert.True(t, result.Truncated)
}

func TestExplainCountsRowsScanned(t *testing.T) {
	db := open(t, duckdb.Config{Seed: seed})
	estimate, err := db.Explain(t.Context(), adapter.Query{SQL: "SELECT max(length(a.name || b.name)) FROM shop.items a JOIN shop.items b USING (id)"})
	require.NoError(t, err)
	assert.Equal(t, new(int64(10_000)), estimate.RowsScanned)

	_, err = db.Explain(t.Context(), adapter.Query{SQL: "SELECT 1 FROM shop.secret"})
	assert.Equal(t, &adapter.QueryError{Class: "Catalog Error", Message: "Catalog Error: Table with name secret does not exist!", Static: true}, err)
}

func TestCatalog(t *testing.T) {
	db := open(t, duckdb.Config{Seed: seed})
	columns, err := db.DescribeTable(t.Context(), contract.TableName{Schema: "SHOP", Name: "Items"})
	require.NoError(t, err)
	assert.Equal(t, []contract.Column{{Name: "id", Type: "BIGINT", NotNull: true}, {Name: "name", Type: "VARCHAR", Description: "On the label."}}, columns)
	_, err = db.DescribeTable(t.Context(), contract.TableName{Schema: "main", Name: "duckdb_tables"})
	require.ErrorIs(t, err, adapter.ErrNoTable)
	tables, err := db.ListTables(t.Context(), "", "")
	require.NoError(t, err)
	assert.Equal(t, []contract.TableName{{Schema: "shop", Name: "items"}, {Schema: "shop", Name: "secrets"}}, tables)
}

func TestOpenNamesTheCause(t *testing.T) {
	_, err := duckdb.Open(t.Context(), duckdb.Config{Path: filepath.Join(t.TempDir(), "missing.duckdb")})
	require.ErrorIs(t, err, adapter.ErrUnavailable)
	_, err = duckdb.Open(t.Context(), duckdb.Config{Seed: "CREATE TABEL t"})
	require.ErrorContains(t, err, "running the seed")
}
