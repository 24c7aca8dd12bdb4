package guard_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/runtime/guard"
)

const shardedCatalog = `tables:
  - {schema: web, table: "hits_*", columns: &columns [{name: id, type: INT64}, {name: ip, type: STRING}, {name: tenant, type: STRING}]}
  - {schema: web, table: "hits_2024*", columns: *columns}
  - {schema: web, table: hits_20240101, columns: *columns}
  - {schema: web, table: "logs_*", columns: *columns}
  - {schema: web, table: logs_secret, columns: *columns}
  - {schema: open, table: plain, columns: *columns}
  - {schema: web, table: daily, columns: [{name: _PARTITIONTIME, type: TIMESTAMP}, {name: id, type: INT64}, {name: tenant, type: STRING}]}
`

const shardedContract = `name: web
dialect: bigquery
database: my-project
semantic:
  allowed_functions: [external_query, ml.predict, web.host]
  allowed_tables:
    - {schema: web, tables: ["hits_*", "hits_2024*", hits_20240101, "logs_*", daily]}
    - {schema: web, tables: [logs_secret], allowed_principals: [admin]}
    - {schema: open, tables: ["*"]}
  rules:
    - {name: ip, table: web.hits_20240101, query_check: {blocked_columns: [ip]}}
    - {name: recent, table: "web.hits_2024*", query_check: {required_filter: _TABLE_SUFFIX}}
    - {name: days, table: web.daily, query_check: {required_filter: _partitiontime}}
`

func shardedGuard(t *testing.T, catalog string) *guard.Guard {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "catalog.yml"), []byte(shardedCatalog), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "contract.yml"), []byte(shardedContract+catalog), 0o600))
	project, diagnostics, err := compiler.Compile(compiler.Options{Contract: filepath.Join(dir, "contract.yml")})
	require.NoError(t, err)
	require.NotNil(t, project, "%v", diagnostics)
	g, err := guard.New(project.Contract, project.Dialect)
	require.NoError(t, err)
	return g
}

func TestBigQueryWildcardsAndPartitions(t *testing.T) {
	const recent = " WHERE _TABLE_SUFFIX BETWEEN '01' AND '02'"
	for _, catalog := range []string{"", "catalog: catalog.yml\n"} {
		expect(t, shardedGuard(t, catalog), map[string]bool{
			"SELECT id, _table_suffix FROM `my-project.web.hits_*`" + recent:              true,
			"SELECT h.id FROM my-project.web.`hits_2024*` h" + recent:                     true,
			"SELECT id FROM `web.hits_*`":                                                 false,
			"SELECT ip FROM `web.hits_*`" + recent:                                        false,
			"SELECT * FROM `web.hits_2024*`" + recent:                                     false,
			"SELECT * EXCEPT (ip) FROM `web.hits_2024*`" + recent:                         true,
			"SELECT id FROM web.hits_20240101":                                            true,
			"SELECT id FROM `web.hits_20*`" + recent:                                      false,
			"SELECT id FROM `web.*`" + recent:                                             false,
			"SELECT id FROM `web.logs_*`":                                                 false,
			"SELECT id FROM web.daily WHERE _PARTITIONTIME > '2025-01-01'":                true,
			"SELECT id FROM web.daily":                                                    false,
			"SELECT web.host(tenant) FROM `web.hits_*`" + recent:                          true,
			"SELECT 1 FROM (SELECT * FROM web.daily) WHERE _PARTITIONTIME > '2025-01-01'": false,
			"SELECT 1 FROM EXTERNAL_QUERY('c', 'q')":                                      false,
			"SELECT 1 FROM `ml.predict`((SELECT 1))":                                      false,
		})
	}
	expect(t, shardedGuard(t, ""), map[string]bool{
		"SELECT 1 FROM open.anything":     true,
		"SELECT 1 FROM `open.any*`":       false,
		"SELECT 1 FROM open.__TABLES__":   false,
		"SELECT 1 FROM `open.anything@0`": false,
	})
	require.True(t, shardedGuard(t, "").Check(as("admin"), "SELECT id FROM `web.logs_*`").Valid())
}
