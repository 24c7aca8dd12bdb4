package testdb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/base/quote"
	"github.com/dcgen/dcgen/internal/base/trinohttp"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/trino"
	trinosql "github.com/dcgen/dcgen/runtime/dialect/trino"
)

// Trino is one catalog of a running cluster.
type Trino struct {
	*cluster
	Catalog string
}

// StartTrino returns the catalog "system" of a coordinator with one worker. DCGEN_TEST_TRINO names the folder
// that has the server's lib and plugin; without it the test is skipped.
func StartTrino(t testing.TB) *Trino {
	t.Helper()
	return &Trino{cluster: joinCluster(t), Catalog: "system"}
}

// Lakes are the connectors that keep their tables in files, here in a temporary folder.
var Lakes = []string{"iceberg", "delta_lake", "hive"}

// NewCatalog adds an empty catalog: "memory", one of Lakes, "tpch" or "tpcds".
func (s *Trino) NewCatalog(t testing.TB, connector string) *Trino {
	t.Helper()
	name := newCatalogName(connector)
	folder := fmt.Sprintf(`"hive.metastore.catalog.dir" = 'file://%s/%s', "fs.hadoop.enabled" = 'true', `, s.lake, name)
	return s.addCatalog(t, name, connector, map[string]string{
		"iceberg":    folder + `"iceberg.catalog.type" = 'TESTING_FILE_METASTORE'`,
		"delta_lake": folder + `"hive.metastore" = 'file', "delta.enable-non-concurrent-writes" = 'true'`,
		"hive":       folder + `"hive.metastore" = 'file', "hive.security" = 'allow-all', "hive.timestamp-precision" = 'MICROSECONDS'`,
		"tpch":       `"tpch.column-naming" = 'STANDARD', "tpch.splits-per-node" = '1'`,
		"tpcds":      `"tpcds.split-count" = '1'`,
	}[connector])
}

func newCatalogName(connector string) string {
	return connector + "_" + strings.ToLower(rand.Text()[:8])
}

func (s *Trino) addCatalog(t testing.TB, name, connector, properties string) *Trino {
	t.Helper()
	if properties != "" {
		properties = " WITH (" + properties + ")"
	}
	s.Rows(t, "CREATE CATALOG "+name+" USING "+connector+properties)
	return &Trino{cluster: s.cluster, Catalog: name}
}

var createsView = regexp.MustCompile(`(?i)^\s*CREATE VIEW`)

// Seed adds a catalog with the tables of a script for PostgreSQL, since Trino has no keys or sequences and cannot always
// delete. The connector "postgresql" reads them where they are, and any other gets a copy, with the script's views.
func (s *Trino) Seed(t testing.TB, connector, script string) *Trino {
	t.Helper()
	database := newCatalogName("postgresql")
	s.postgres.Exec(t, "CREATE DATABASE "+database)
	pool, err := sql.Open("pgx", strings.Replace(s.postgres.URL(), "/postgres?", "/"+database+"?", 1))
	require.NoError(t, err)
	defer pool.Close()
	var tables, views string
	for _, statement := range statements(script) {
		if createsView.MatchString(statement) {
			views += statement + ";"
		} else {
			tables += statement + ";"
		}
	}
	_, err = pool.ExecContext(t.Context(), tables+"SELECT 1")
	require.NoError(t, err)
	source := s.addCatalog(t, database, "postgresql", fmt.Sprintf(`"connection-url" = 'jdbc:postgresql://%s/%s?sslmode=disable',
		"connection-user" = '%s', "connection-password" = '%s', "case-insensitive-name-matching" = 'true',
		"decimal-mapping" = 'allow_overflow', "decimal-default-scale" = '6'`, s.postgres.address, database, appLogin, s.postgres.password))
	if connector == "postgresql" {
		return source
	}
	copied, quoted := s.NewCatalog(t, connector), quote.Doubling(`"`)
	for _, row := range source.Rows(t, "SELECT schema_name FROM information_schema.schemata WHERE schema_name NOT IN ('information_schema', 'pg_catalog', 'public')") {
		copied.Rows(t, "CREATE SCHEMA "+quoted(row[0]))
		for _, table := range source.Rows(t, "SHOW TABLES FROM "+quoted(row[0])) {
			name := quoted(row[0]) + "." + quoted(table[0])
			copied.Rows(t, "CREATE TABLE "+name+" AS TABLE "+database+"."+name)
		}
	}
	copied.Exec(t, views)
	return copied
}

// statements splits a script at its semicolons, and drops the comments between statements.
func statements(script string) (all []string) {
	lexical, start := trinosql.Dialect().Grammar().Lexical, -1
	script += "\n;"
	for at := range lexical.Tokens(script) {
		switch token := script[at.Start:at.End]; {
		case token == ";" && start >= 0:
			all = append(all, script[start:at.Start])
			start = -1
		case token != ";" && start < 0 && !lexical.IsBlank(token):
			start = at.Start
		}
	}
	return all
}

// Exec runs Trino's own statements as an administrator.
func (s *Trino) Exec(t testing.TB, script string) {
	t.Helper()
	for _, statement := range statements(script) {
		s.Rows(t, statement)
	}
}

// ExecIn runs one statement with a default schema.
func (s *Trino) ExecIn(t testing.TB, schema, statement string) {
	t.Helper()
	_, err := s.texts(t.Context(), trinohttp.Statement{SQL: statement, Catalog: s.Catalog, Schema: schema})
	require.NoError(t, err, statement)
}

// Rows runs one statement as an administrator, and returns its cells as text.
func (s *Trino) Rows(t testing.TB, statement string) [][]string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Second) {
		rows, err := s.texts(context.WithoutCancel(t.Context()), trinohttp.Statement{SQL: statement, Catalog: s.Catalog})
		// The worker loads a new catalog for the first task that needs it, and a busy one may start that task too soon.
		if err == nil || !strings.HasPrefix(err.Error(), "No catalog") || time.Now().After(deadline) {
			require.NoError(t, err, statement)
			return rows
		}
	}
}

// AppURL logs in over TLS as "app", with a password. The cluster lets every login do anything.
func (s *Trino) AppURL() string { return s.TLSURL(url.UserPassword(appLogin, s.secrets.password)) }

// TLSURL is AppURL with other credentials, or none. It ends in an option.
func (s *Trino) TLSURL(user *url.Userinfo) string {
	options := url.Values{"ssl-ca": {s.secrets.certificate}}
	return (&url.URL{Scheme: "trino", User: user, Host: "127.0.0.1:" + s.tlsPort, Path: "/" + s.Catalog, RawQuery: options.Encode()}).String()
}

// PlainURL has no TLS, and so no password.
func (s *Trino) PlainURL() string {
	return "trino://" + appLogin + "@127.0.0.1:" + s.plainPort + "/" + s.Catalog + "?ssl-mode=disabled"
}

// Open connects the adapter to PlainURL. The test's cleanup closes it.
func (s *Trino) Open(t testing.TB) adapter.Adapter {
	t.Helper()
	db, err := trino.Open(t.Context(), trino.Config{URL: s.PlainURL()})
	return closeAfter(t, db, err)
}
