package trino_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/engine/survey"
	"github.com/dcgen/dcgen/internal/testkit/adaptertest"
	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/trino"
	"github.com/dcgen/dcgen/runtime/contract"
)

func TestMain(m *testing.M) { testdb.KeepTrino(m) }

// seed is for Iceberg, where every kind of write would work.
const seed = `
	CREATE SCHEMA shop;
	CREATE TABLE shop.items (id BIGINT NOT NULL, name VARCHAR COMMENT 'On the label.');
	INSERT INTO shop.items SELECT n, 'n' || CAST(n AS VARCHAR) FROM UNNEST(sequence(0, 4999)) AS t (n);
	CREATE TABLE shop.secrets (x INT)`

func open(t *testing.T, url string) (*trino.DB, error) {
	db, err := trino.Open(t.Context(), trino.Config{URL: url})
	if err == nil {
		t.Cleanup(func() { assert.NoError(t, db.Close()) })
	}
	return db, err
}

var values = map[string]string{
	"CAST(0.1 AS FLOAT)": "",
	"REAL '0.1'":         `0.1`,
	"1.5e0":              `1.5`,
	"1e300":              `1e+300`,
	"nan()":              `"NaN"`,
	"-infinity()":        `"-Infinity"`,
	"TRUE":               `true`,
	"TINYINT '-128'":     `-128`,
	"DECIMAL '12345678901234567890.123456789012345678'": `"12345678901234567890.123456789012345678"`,
	"CAST('a' AS CHAR(3))":                              `"a  "`,
	`'a\'`:                                              `"a\\"`,
	"X'6162'":                                           `"YWI="`,
	"DATE '12025-03-01'":                                `"+12025-03-01"`,
	"TIME '10:30:00.120+02:00'":                         `"10:30:00.12+02:00"`,
	"TIMESTAMP '2025-03-01 10:00:00.123456789012'":                 `"2025-03-01T10:00:00.123456789012"`,
	"TIMESTAMP '2025-03-01 10:00:00 +02:00'":                       `"2025-03-01T08:00:00Z"`,
	"TIMESTAMP '2025-07-01 00:30:00.500 Europe/Oslo'":              `"2025-06-30T22:30:00.5Z"`,
	"current_timezone()":                                           `"UTC"`,
	"INTERVAL '-1-2' YEAR TO MONTH":                                `"P-14M"`,
	"INTERVAL '3 04:05:06.007' DAY TO SECOND":                      `"P3DT4H5M6.007S"`,
	"INTERVAL '-90' MINUTE":                                        `"PT-1H-30M"`,
	"UUID '00000000-0000-0000-0000-000000000009'":                  `"00000000-0000-0000-0000-000000000009"`,
	"IPADDRESS '10.0.0.1'":                                         `"10.0.0.1"`,
	`JSON '{"a": [9007199254740993, null]}'`:                       `{"a":["9007199254740993",null]}`,
	"ARRAY[ARRAY[1.50, NULL]]":                                     `[["1.50",null]]`,
	"MAP(ARRAY[1], ARRAY[TIMESTAMP '2025-03-01 10:00'])":           `{"1":"2025-03-01T10:00:00"}`,
	"ROW(1, 9007199254740993)":                                     `[1,"9007199254740993"]`,
	"CAST(ROW(1, ARRAY[2]) AS ROW(a INT, b ARRAY(DECIMAL(3, 1))))": `{"a":1,"b":["2.0"]}`,
	"CAST(approx_set(1) AS VARBINARY) IS NULL":                     `false`,
	"color('red')": `"red"`,
}

func TestSuite(t *testing.T) {
	server := testdb.StartTrino(t)
	lake, other := server.NewCatalog(t, "iceberg"), server.Seed(t, "postgresql", "")
	lake.Exec(t, seed)
	db, err := open(t, lake.AppURL())
	require.NoError(t, err)
	passThrough := other.Catalog + ".system.query(query => 'SELECT 1')"
	require.Len(t, lake.Rows(t, "SELECT * FROM TABLE("+passThrough+")"), 1, "the engine itself runs it")
	running := func() [][]string {
		return lake.Rows(t, `SELECT query_id FROM system.runtime.queries
			WHERE user = 'app' AND query LIKE '%shop.items%' AND state NOT IN ('FINISHED', 'FAILED')`)
	}
	adaptertest.Run(t, adaptertest.Engine{
		DB: db, IDType: "bigint", NameType: "varchar", Values: values,
		Megabyte: "lpad(name, 1000000, 'x')", PageBytes: 40 << 20,
		OpenHooked: func(t *testing.T, hook func()) adapter.Adapter {
			db := lake.Open(t).(*trino.DB)
			db.Hook(hook)
			return db
		},
		Escapes: func(_, free string) []string {
			return []string{
				"MERGE INTO shop.items USING (VALUES 1) v (n) ON id = n WHEN MATCHED THEN DELETE", "ALTER TABLE shop.items EXECUTE optimize",
				"CREATE TABLE shop.copy WITH (location = 'file://" + free + "') AS SELECT 1 AS n", "CREATE CATALOG more USING memory",
				"SET SESSION query_max_run_time = '1d'", "WITH SESSION query_max_run_time = '1d' SELECT 1", "USE system.runtime",
				"WITH FUNCTION f() RETURNS int RETURN 1 SELECT f()", "EXECUTE IMMEDIATE 'DELETE FROM shop.items'", "SHOW CATALOGS",
				"CALL system.runtime.kill_query('x', 'y')", "START TRANSACTION",
				"SELECT * FROM TABLE(" + passThrough + ")", "SELECT '\\' FROM table/**/--\r(" + passThrough + ") -- '",
			}
		},
		FailsOnARow: "SELECT CAST(name AS INTEGER) FROM shop.items WHERE id = 7",
		Running:     func() int { return len(running()) },
		Drop: func() {
			for _, row := range running() {
				lake.Rows(t, "CALL system.runtime.kill_query('"+row[0]+"', 'dropped')")
			}
		},
	})
}

func TestLogins(t *testing.T) {
	server := testdb.StartTrino(t).NewCatalog(t, "memory")
	tokenFile, hour := filepath.Join(t.TempDir(), "token"), time.Now().Add(time.Hour)
	require.NoError(t, os.WriteFile(tokenFile, []byte("\ufeff"+server.Token(hour)+"\r\n"), 0o600))
	var db *trino.DB
	for _, address := range []string{
		server.PlainURL(), server.AppURL(), server.TLSURL(nil) + "&token=" + server.Token(hour), server.TLSURL(nil) + "&token-file=" + tokenFile,
	} {
		var err error
		db, err = open(t, address)
		require.NoError(t, err)
		assert.Equal(t, "app", adaptertest.Cell(t, db, adapter.Query{SQL: "SELECT current_user"}))
	}
	expired := server.Token(time.Now().Add(-time.Hour))
	require.NoError(t, os.WriteFile(tokenFile, []byte(expired), 0o600))
	_, err := db.Execute(t.Context(), adapter.Query{SQL: "SELECT 1"})
	require.ErrorIs(t, err, adapter.ErrUnavailable, "the file is read again")

	untrusted, _, _ := strings.Cut(server.AppURL(), "?")
	plain, _, _ := strings.Cut(server.PlainURL(), "?")
	for address, want := range map[string]string{
		server.TLSURL(url.UserPassword("app", "hunter2")): "401",
		server.TLSURL(url.User("app")):                    "401",
		server.TLSURL(nil) + "&token=" + expired:          "401",
		untrusted:                                         "certificate",
		plain:                                             "ssl-mode=disabled",
		strings.Replace(server.PlainURL(), "/memory_", "/x", 1): "Catalog 'x",
	} {
		_, err := open(t, address)
		require.ErrorIs(t, err, adapter.ErrUnavailable)
		assert.ErrorContains(t, err, want)
		assert.NotRegexp(t, "hunter2|"+expired, err.Error())
	}
	adaptertest.HidesPasswords(t, server.AppURL(), func(address string) error {
		_, err := open(t, address)
		return err
	})
}

func TestEstimates(t *testing.T) {
	server := testdb.StartTrino(t)
	lake := server.NewCatalog(t, "iceberg")
	lake.Exec(t, `CREATE SCHEMA s;
		CREATE TABLE s.t WITH (partitioning = ARRAY['part']) AS SELECT n, n % 4 AS part FROM UNNEST(sequence(1, 400)) AS t (n)`)
	db := lake.Open(t)
	assert.EqualValues(t, 100, adaptertest.Scanned(t, db, "SELECT sum(n) FROM s.t WHERE part = 1"))
	assert.EqualValues(t, 400, adaptertest.Scanned(t, db, "SELECT sum(n) FROM s.t WHERE n % 7 = 0"))
	assert.EqualValues(t, 0, adaptertest.Scanned(t, db, "SELECT 1"))
	estimate, err := db.Explain(t.Context(), adapter.Query{SQL: "SELECT * FROM s.t, system.runtime.nodes"})
	require.NoError(t, err)
	assert.Equal(t, adapter.Estimate{NoStatistics: true}, estimate)
}

func TestSurvey(t *testing.T) {
	server := testdb.StartTrino(t)
	lake := server.NewCatalog(t, "iceberg")
	lake.Exec(t, `CREATE SCHEMA s;
		CREATE TABLE s.t (id BIGINT NOT NULL, tags ARRAY(ROW(name VARCHAR)) COMMENT 'It''s a list.') COMMENT 'Things.';
		CREATE VIEW s.v AS SELECT id FROM s.t;
		CREATE MATERIALIZED VIEW s.m AS SELECT count(*) AS n FROM s.t`)
	db := server.NewCatalog(t, "memory").Open(t).(*trino.DB)
	found, err := db.Survey(t.Context(), survey.Scope{Database: lake.Catalog})
	require.NoError(t, err)
	stored, view, materialized := found.Table("s", "t"), found.Table("s", "v"), found.Table("s", "m")
	assert.Equal(t, contract.Table{
		Name: contract.TableName{Database: lake.Catalog, Schema: "s", Name: "t"}, Description: "Things.",
		Columns: []contract.Column{
			{Name: "id", Type: "bigint", NotNull: true, InTable: true},
			{Name: "tags", Type: "array(row(name varchar))", Description: "It's a list.", InTable: true},
		},
	}, stored.Table)
	assert.Equal(t, []survey.Kind{survey.Stored, survey.View, survey.MaterializedView}, []survey.Kind{stored.Kind, view.Kind, materialized.Kind})
	assert.Regexp(t, `SELECT id\s+FROM\s+s.t`, view.Definition)
	assert.Contains(t, materialized.Definition, "count(*)")
	for _, table := range found.Tables {
		name := table.Name
		name.Name = strings.ToUpper(name.Name)
		columns, err := db.DescribeTable(t.Context(), name)
		require.NoError(t, err)
		assert.Equal(t, table.Columns, columns)
	}
}
