package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dcgen/dcgen/internal/base/diag"
	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/runtime/adapter"
)

// findingCases each have a fault and its near miss in one schema, which @ stands for. They must give just these findings.
var findingCases = []struct {
	name, engines, schema string
	// Either access, the entries of the block, or rules is set. Every table is allowed, unless tables says which.
	tables, access, rules, joins string
	want                         []string
}{
	{
		name: "generated columns",
		schema: `CREATE TABLE @.t (ssn VARCHAR(20), name VARCHAR(20), last4 VARCHAR(20) GENERATED ALWAYS AS (RIGHT(ssn, 4)) STORED,
			loud VARCHAR(20) GENERATED ALWAYS AS (UPPER(name)) STORED, first3 VARCHAR(20) GENERATED ALWAYS AS (LEFT(ssn, 3)) STORED)`,
		access: `@.t: {shared: true, columns: {ssn: {hide: true}, first3: {hide: true}}}`,
		want:   []string{"leaky-column @.t.last4/@.t.ssn"},
	},
	{
		name:   "a generated column under a rule",
		schema: `CREATE TABLE @.t (ssn VARCHAR(20), last4 VARCHAR(20) GENERATED ALWAYS AS (RIGHT(ssn, 4)) STORED)`,
		rules:  `{name: hide, query_check: {blocked_columns: [ssn]}}`,
		want:   []string{"leaky-column @.t.last4/@.t.ssn"},
	},
	{
		name: "partitions", engines: "postgres",
		schema: `CREATE TABLE @.t (org INTEGER, day DATE, ssn TEXT) PARTITION BY RANGE (day); CREATE INDEX ON @.t (org);
			CREATE TABLE @.t1 PARTITION OF @.t FOR VALUES FROM ('2025-01-01') TO ('2026-01-01');
			CREATE TABLE @.t2 PARTITION OF @.t DEFAULT PARTITION BY LIST (org); CREATE TABLE @.t21 PARTITION OF @.t2 DEFAULT;
			CREATE VIEW @.v AS SELECT count(*) FROM @.t21`,
		access: `@.t: &terms {rows: org = caller.org, columns: {ssn: {hide: true}}}, @.t1: *terms, @.t21: {rows: org = caller.org}, @.*: shared`,
		want: []string{
			"leaky-partition @.t2.ssn/@.t.ssn", "leaky-partition @.t2/@.t", "leaky-partition @.t2/@.t21", "leaky-partition @.t21.ssn/@.t.ssn",
			"leaky-view @.v/@.t", "leaky-view @.v/@.t21",
		},
	},
	{
		name: "inheritance", engines: "postgres",
		schema: `CREATE TABLE @.parent (id INTEGER); CREATE TABLE @.child (org INTEGER PRIMARY KEY) INHERITS (@.parent);
			CREATE TABLE @.sibling () INHERITS (@.parent)`,
		access: `@.child: {rows: org = caller.org}, @.*: shared`,
		want:   []string{"leaky-partition @.parent/@.child"},
	},
	{
		name: "shared tables",
		schema: `CREATE TABLE @.plans (id INTEGER PRIMARY KEY);
			CREATE TABLE @.orgs (id INTEGER PRIMARY KEY, plan INTEGER, FOREIGN KEY (plan) REFERENCES @.plans (id));
			CREATE TABLE @.teams (org INTEGER PRIMARY KEY, org_id INTEGER UNIQUE); CREATE TABLE @.by_name (org_id INTEGER);
			CREATE TABLE @.by_key (x INTEGER, FOREIGN KEY (x) REFERENCES @.orgs (id)); CREATE TABLE @.by_join (x INTEGER);
			CREATE TABLE @.closed (id INTEGER PRIMARY KEY, x INTEGER, FOREIGN KEY (x) REFERENCES @.orgs (id));
			CREATE TABLE @.far (x INTEGER, FOREIGN KEY (x) REFERENCES @.closed (id))`,
		tables: "[plans, orgs, teams, by_name, by_key, by_join, far]", joins: `{from: @.by_join.x, to: @.orgs.id}`,
		access: `@.orgs: {rows: id = caller.org}, @.teams: {rows: org_id = caller.org}, @.*: shared`,
		want:   []string{"shared-tenant-data @.by_join", "shared-tenant-data @.by_key", "shared-tenant-data @.by_name", "shared-tenant-data @.far"},
	},
	{
		name: "other spellings, and keys that are not declared",
		schema: `CREATE TABLE @.visits (id INTEGER PRIMARY KEY, clinic_id INTEGER UNIQUE); CREATE TABLE @.pay (clinicid INTEGER);
			CREATE TABLE @.files (visit_id INTEGER); CREATE TABLE @.kinds (id INTEGER, pay_id INTEGER, visits INTEGER, valid INTEGER)`,
		access: `@.visits: {rows: clinic_id = caller.org}, @.*: shared`,
		want:   []string{"shared-tenant-data @.files", "shared-tenant-data @.pay"},
	},
	{
		name: "a table that a rule skips",
		schema: `CREATE TABLE @.rentals (id INTEGER PRIMARY KEY, store INTEGER UNIQUE); CREATE TABLE @.films (id INTEGER);
			CREATE TABLE @.payments (rental INTEGER, FOREIGN KEY (rental) REFERENCES @.rentals (id));
			CREATE VIEW @.own AS SELECT store, COUNT(*) AS n FROM @.rentals GROUP BY store; CREATE VIEW @.total AS SELECT COUNT(*) AS n FROM @.rentals`,
		rules: `{name: own, query_check: {required_filter_values: {column: store, values_by_principal: {ann: [1], bob: [2]}}}}`,
		want:  []string{"shared-tenant-data @.payments", "leaky-view @.total/@.rentals"},
	},
	{
		name: "a key on a partition", engines: "postgres",
		schema: `CREATE TABLE @.orgs (id INTEGER PRIMARY KEY); CREATE TABLE @.pay (x INTEGER) PARTITION BY LIST (x);
			CREATE TABLE @.pay1 PARTITION OF @.pay DEFAULT; ALTER TABLE @.pay1 ADD FOREIGN KEY (x) REFERENCES @.orgs`,
		tables: "[orgs, pay]", access: `@.orgs: {rows: id = caller.org}, @.pay: shared`,
		want: []string{"shared-tenant-data @.pay"},
	},
	{
		name: "owners",
		schema: `CREATE TABLE @.orders (org INTEGER, id INTEGER, code INTEGER UNIQUE, PRIMARY KEY (org, id));
			CREATE TABLE @.loose (id INTEGER); CREATE TABLE @.whole (org INTEGER, id INTEGER); CREATE TABLE @.coded (code INTEGER)`,
		joins:  `{from: @.loose.id, to: @.orders.id}, {from: [@.whole.id, @.whole.org], to: [@.orders.id, @.orders.org]}, {from: @.coded.code, to: @.orders.code}`,
		access: `@.orders: {rows: org = caller.org}, @.loose: &o {owned_by: @.orders}, @.whole: *o, @.coded: *o`,
		want:   []string{"ambiguous-owner @.loose"},
	},
	{
		name: "collations on DuckDB", engines: "duckdb",
		schema: `CREATE TABLE @.a (t VARCHAR COLLATE nocase); CREATE TABLE @.b (t VARCHAR COLLATE noaccent); CREATE TABLE @.c (t VARCHAR);
			CREATE TABLE @.d (t VARCHAR COLLATE nfc); CREATE VIEW @.e AS SELECT 'x' COLLATE nocase AS t`,
		access: byName, want: []string{"loose-collation @.a.t", "loose-collation @.b.t", "loose-collation @.e.t"},
	},
	{
		name: "collations on PostgreSQL", engines: "postgres",
		schema: `CREATE EXTENSION citext SCHEMA @; CREATE COLLATION @.ci (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
			CREATE DOMAIN @.code AS CHAR(8);
			CREATE TABLE @.a (t TEXT COLLATE @.ci PRIMARY KEY); CREATE TABLE @.b (t @.code PRIMARY KEY); CREATE TABLE @.c (t VARCHAR(8) PRIMARY KEY);
			CREATE TABLE @.d (t TEXT COLLATE "und-x-icu" PRIMARY KEY); CREATE TABLE @.e (t @.citext PRIMARY KEY)`,
		access: byName, want: []string{"loose-collation @.a.t", "loose-collation @.b.t", "loose-collation @.e.t"},
	},
	{
		name: "collations on MariaDB", engines: "mysql",
		schema: `CREATE TABLE @.a (t VARCHAR(8) COLLATE utf8mb4_general_ci PRIMARY KEY); CREATE TABLE @.b (t VARCHAR(8) COLLATE utf8mb4_bin PRIMARY KEY);
			CREATE TABLE @.c (t VARCHAR(8) COLLATE utf8mb4_nopad_bin PRIMARY KEY); CREATE TABLE @.d (t VARBINARY(8) PRIMARY KEY);
			CREATE TABLE @.e (t VARCHAR(8) COLLATE ascii_general_ci PRIMARY KEY)`,
		access: byName, want: []string{"loose-collation @.a.t", "loose-collation @.b.t", "loose-collation @.e.t"},
	},
	{
		name: "indexes", engines: "postgres mysql",
		schema: `CREATE TABLE @.a (id INTEGER, org INTEGER); CREATE TABLE @.b (id INTEGER, org INTEGER, PRIMARY KEY (id, org));
			CREATE TABLE @.c (id INTEGER, org INTEGER); CREATE INDEX c_org ON @.c (org, id)`,
		access: `@.a: &r {rows: org = caller.org}, @.b: *r, @.c: *r`,
		want:   []string{"unindexed-tenant @.a.org", "unindexed-tenant @.b.org"},
	},
	{
		name: "conditions and masks",
		schema: `CREATE TABLE @.a (org INTEGER PRIMARY KEY); CREATE TABLE @.b (x VARCHAR(20)); CREATE TABLE @.c (id INTEGER);
			CREATE TABLE @.d (org INTEGER PRIMARY KEY, x VARCHAR(20)); CREATE TABLE @.e (x INTEGER); INSERT INTO @.e VALUES (1), (2)`,
		access: `@.a: {rows: org = nothing(caller.org)}, @.b: {shared: true, columns: {x: {mask: nothing(x)}}}, @.c: {rows: org = caller.org},
			@.d: {rows: org = caller.org, columns: {x: {mask: UPPER(x)}}}, @.e: {shared: true, columns: {x: {mask: (SELECT e.x FROM @.e e)}}}`,
		want: []string{"broken-condition @.a", "broken-condition @.b", "broken-condition @.c", "broken-condition @.e"},
	},
	{
		name:   "a table that is missing",
		schema: `CREATE TABLE @.a (id INTEGER)`, tables: "[a, b]", access: `@.*: shared`,
		want: []string{"unusable-table @.b"},
	},
}

const byName = `@.a: &r {rows: t = caller.name}, @.b: *r, @.c: *r, @.d: *r, @.e: *r`

func TestFindings(t *testing.T) {
	for _, d := range testdb.Dialects() {
		t.Run(d.Name(), func(t *testing.T) {
			t.Parallel()
			seed := ""
			for i, c := range findingCases {
				if c.engines == "" || strings.Contains(c.engines, d.Name()) {
					seed += inSchema(i, forEngine(d.Name(), "CREATE SCHEMA @;"+c.schema+";"))
				}
			}
			db := testdb.Open(t, d.Name(), seed)
			for i, c := range findingCases {
				if c.engines != "" && !strings.Contains(c.engines, d.Name()) {
					continue
				}
				t.Run(c.name, func(t *testing.T) {
					tables := c.tables
					if tables == "" {
						tables = `["*"]`
					}
					contract := fmt.Sprintf("default_schema: @\nsemantic: {allowed_tables: [{schema: @, tables: %s}], source: {inline: {relationships: [%s]}}, rules: [%s]}\n",
						tables, c.joins, c.rules)
					if c.access != "" {
						contract += "access: {attributes: {org: {type: integer}, name: {type: text}}, tables: {" + strings.ReplaceAll(c.access, "\t", " ") + "}}"
					}
					var want []string
					for _, finding := range c.want {
						want = append(want, inSchema(i, finding))
					}
					got, messages := summary(t, db, inSchema(i, contract), diag.WritableLogin)
					assert.ElementsMatch(t, want, got, messages)
				})
			}
		})
	}
}

func inSchema(i int, text string) string { return strings.ReplaceAll(text, "@", fmt.Sprint("s", i)) }

// summary lists the ids and subjects of all findings but one kind, and gives their messages.
func summary(t *testing.T, db adapter.Adapter, contract string, ignored diag.ID) (found []string, messages string) {
	for _, f := range findings(t, db, contract) {
		if f.ID != ignored {
			found = append(found, string(f.ID)+" "+f.Subject)
			messages += f.Message + "\n"
		}
	}
	return found, messages
}

func TestLogins(t *testing.T) {
	const schema = `CREATE SCHEMA s; CREATE TABLE s.a (id INTEGER PRIMARY KEY); CREATE TABLE s.b (id INTEGER, FOREIGN KEY (id) REFERENCES s.a (id));
		CREATE VIEW s.v AS SELECT 1 AS n FROM (SELECT 1 AS one) x;`
	const contract = `semantic: {allowed_tables: [{schema: s, tables: [a, b, v]}]}
access: {attributes: {org: {type: integer}}, tables: {s.a: {rows: id = caller.org}, s.*: shared}}`
	type step struct {
		grant string
		want  []string
	}
	// A login that can only read must still be shown the foreign key.
	const shared = "shared-tenant-data s.b"
	for dialect, steps := range map[string][]step{
		"postgres": {
			{"CREATE ROLE reader LOGIN NOINHERIT; GRANT USAGE ON SCHEMA s TO reader; GRANT SELECT ON s.a, s.b TO reader", []string{shared, "unusable-table s.v"}},
			{"GRANT SELECT ON s.v TO reader", []string{shared}},
			{"CREATE ROLE writer; GRANT UPDATE (id) ON s.a TO writer; GRANT writer TO reader", []string{shared, "writable-login reader"}},
		},
		"mysql": {
			{"CREATE USER reader; GRANT SELECT ON s.* TO reader", []string{shared, "unreadable-view s.v", "unusable-table s.v"}},
			{"GRANT SHOW VIEW, CREATE TEMPORARY TABLES ON s.* TO reader", []string{shared}},
			{"GRANT UPDATE (id) ON s.a TO reader", []string{shared, "writable-login reader"}},
		},
	} {
		t.Run(dialect, func(t *testing.T) {
			t.Parallel()
			server := testdb.Start(t, dialect)
			server.Exec(t, schema)
			for _, s := range steps {
				server.Exec(t, s.grant)
				got, messages := summary(t, server.OpenURL(t, server.LoginURL(t, "reader")), contract, "")
				assert.ElementsMatch(t, s.want, got, "after %s\n%s", s.grant, messages)
				assert.NotContains(t, messages, "IDENTIFIED")
			}
		})
	}
}
