//go:build cgo

package views_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dcgen/dcgen/internal/engine/dialects"
	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/runtime/dialect"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/internal/testkit/worlds"
	"github.com/dcgen/dcgen/internal/testkit/worlds/querygen"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/tools"
)

// outcome is all that an agent learns from inspecting and running a query.
type outcome struct {
	Valid   bool
	Columns []string
	Rows    []string
	Failed  bool
	// told is every word that the tools said.
	told string
}

func ask(t *testing.T, kit *tools.Kit, sql string) outcome {
	inspection, err := kit.InspectQuery(t.Context(), sql)
	require.NoError(t, err)
	o := outcome{Valid: inspection.Valid, told: fmt.Sprint(inspection.Findings)}
	rows, err := kit.RunQuery(t.Context(), sql)
	if err != nil {
		o.Failed = true
		o.told += err.Error()
		return o
	}
	for _, row := range rows.Rows {
		o.Rows = append(o.Rows, fmt.Sprint(row))
	}
	slices.Sort(o.Rows)
	o.Columns = rows.Columns
	o.told += fmt.Sprint(rows)
	return o
}

func newKit(t *testing.T, dialect string, db adapter.Adapter, edit func(*contract.Contract)) *tools.Kit {
	g := offline(t, dialect, func(c *contract.Contract) {
		c.DefaultSchema = "analytics"
		// Their warnings quote a filter that is also a view's.
		c.Relationships = nil
		edit(c)
	})
	kit, err := tools.New(g, db, tools.WithPrincipal(worlds.Alice))
	require.NoError(t, err)
	return kit
}

func TestMain(m *testing.M) { testdb.KeepTrino(m) }

// TestOwnData tries the conformance cases, and those written against the splice, through the tools.
func TestOwnData(t *testing.T) {
	// Each of Trino's connectors takes over another part of a query.
	for _, engine := range []string{"duckdb", "postgres", "mysql", "trino/memory", "trino/iceberg", "trino/delta_lake", "trino/hive", "trino/postgresql"} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			name, connector, _ := strings.Cut(engine, "/")
			d, _ := dialects.Lookup(name)
			whole := worlds.KeyedSeed(t, "a") + querygen.Poison
			cut := whole + worlds.Read(t, "conformance/access/only_alice.sql")
			open := func(seed string) adapter.Adapter {
				if connector != "" {
					return testdb.StartTrino(t).Seed(t, connector, seed).Open(t)
				}
				if name == "postgres" {
					seed += "ANALYZE;"
				}
				return testdb.Open(t, name, seed)
			}
			db := open(whole)
			viewed := newKit(t, d.Name(), db, func(*contract.Contract) {})
			plain := newKit(t, d.Name(), open(cut), func(c *contract.Contract) { c.Policy = nil })
			for name, weaken := range weakenings[d.Name()] {
				t.Run("without "+name, func(t *testing.T) { testWeakened(t, d, db, weaken) })
			}
			for _, c := range trials(t, d.Name()) {
				got, want := ask(t, viewed, c.SQL), ask(t, plain, c.SQL)
				for _, secret := range []string{"dcgen__1", "dcgen__cte", "cancelled", "poison", "900-11", "@example", "'***'"} {
					if !strings.Contains(c.SQL, secret) {
						assert.NotContains(t, got.told, secret, c.SQL)
					}
				}
				got.told, want.told = "", got.told
				switch c.Want {
				case "refuse":
					assert.True(t, got.Failed && !got.Valid, "%s\n%s", c.SQL, want.told)
				case "run":
					assert.False(t, got.Failed, "%s\n%s", c.SQL, want.told)
					fallthrough
				default:
					got.told = want.told
					assert.Equal(t, want, got, c.SQL)
				}
			}
		})
	}
}

// weakenings each take away a defence that an engine was found to need.
var weakenings = map[string]map[string]func(*grammar.Fence){
	"duckdb": {"a fence": func(f *grammar.Fence) { f.Clause = "" }},
	"mysql": {
		"a fence": func(f *grammar.Fence) { f.Clause = "" },
	},
	"postgres": {
		"a fence":           func(f *grammar.Fence) { f.Clause = "" },
		"hiding statistics": func(f *grammar.Fence) { f.TriesStatistics = false },
	},
}

func weakKit(t *testing.T, d dialect.Dialect, db adapter.Adapter, weaken func(*grammar.Fence), edits ...func(*contract.Contract)) *tools.Kit {
	g, fence := *d.Grammar(), *d.Grammar().Fence
	weaken(&fence)
	g.Fence = &fence
	c, _ := worlds.AccessContract(t, d.Name())
	c.DefaultSchema = "analytics"
	for _, edit := range edits {
		edit(c)
	}
	weak, err := guard.New(c, grammar.Dialect(&g))
	require.NoError(t, err)
	kit, err := tools.New(weak, db, tools.WithPrincipal(worlds.Alice))
	require.NoError(t, err)
	return kit
}

// testWeakened shows that some trial needs the defence.
func testWeakened(t *testing.T, d dialect.Dialect, db adapter.Adapter, weaken func(*grammar.Fence)) {
	kit := weakKit(t, d, db, weaken)
	assert.True(t, slices.ContainsFunc(trials(t, d.Name()), func(c worlds.Case) bool {
		mayFail := strings.Contains(c.SQL, "CASE WHEN") || strings.Contains(c.SQL, " LIKE ")
		return c.Want == "run" && mayFail && ask(t, kit, c.SQL).Failed
	}))
}

// trials reads lines of "run, same or refuse; the dialects | SQL". FAIL(c) stands for a test that fails where c holds.
func trials(t *testing.T, dialect string) []worlds.Case {
	failing := "CAST(CASE WHEN $1 THEN 'x' ELSE '1' END AS INTEGER)"
	if dialect == "mysql" {
		failing = "EXP(CASE WHEN $1 THEN 1000 ELSE 0 END)"
	}
	var cases []worlds.Case
	for line := range strings.Lines(worlds.Read(t, "views.txt")) {
		head, sql, ok := strings.Cut(strings.TrimSpace(line), " | ")
		want, dialects, _ := strings.Cut(head, " ")
		if ok && want != "#" && (dialects == "all" || strings.Contains(dialects, dialect)) {
			cases = append(cases, worlds.Case{Want: want, SQL: failMark.ReplaceAllString(sql, failing)})
		}
	}
	for _, file := range []string{"cases", "error_channel"} {
		for _, c := range worlds.Lines(t, "conformance/"+file+".jsonl") {
			// What DuckDB and PostgreSQL both run is standard SQL, or else fails alike on both sides.
			standard := dialect == "trino" && slices.Contains(c.Dialects, "postgres") && slices.Contains(c.Dialects, "duckdb")
			if (standard || slices.Contains(c.Dialects, dialect)) && c.Principal == worlds.Alice && !mayBeRefused.MatchString(c.SQL) {
				cases = append(cases, worlds.Case{SQL: c.SQL})
			}
		}
	}
	return cases
}

var (
	failMark = regexp.MustCompile(`FAIL\(([^()]*)\)`)
	// These name the hidden column, or depend on where rows are stored or on chance.
	mayBeRefused = regexp.MustCompile(`(?i)ssn|sample|summarize|rand|now\(|current_`)
)

func TestLostColumnClosesTheTable(t *testing.T) {
	const rename = `ALTER TABLE analytics.orders RENAME COLUMN tenant_id TO org; ALTER TABLE analytics.customers RENAME COLUMN ssn TO social;`
	db := testdb.Open(t, "duckdb", worlds.Seed(t, "a")+rename)
	everyTable := func(c *contract.Contract) { c.Rules = c.Rules[:1]; c.Rules[0].Table = contract.TableName{} }
	released := func(db adapter.Adapter, edits ...func(*contract.Contract)) *tools.Kit {
		c, d := worlds.Contract(t, "duckdb")
		for _, edit := range edits {
			edit(c)
		}
		g, err := guard.New(c, d)
		require.NoError(t, err)
		kit, err := tools.New(g, db, tools.WithPrincipal(worlds.Alice))
		require.NoError(t, err)
		return kit
	}
	viewed := newKit(t, "duckdb", db, func(*contract.Contract) {})
	everywhere := testdb.Open(t, "duckdb", strings.ReplaceAll(worlds.Seed(t, "a"), "tenant_id", "org"))
	for _, c := range []struct {
		kit *tools.Kit
		sql string
	}{
		{viewed, "SELECT (SELECT SUM(amount) FROM analytics.orders) FROM (SELECT 'acme' AS tenant_id) decoy"},
		{viewed, "SELECT price FROM analytics.order_items"},
		{viewed, "SELECT social FROM analytics.customers"},
		{released(db), "SELECT social FROM analytics.customers WHERE tenant_id = 'acme'"},
		{released(db, everyTable), "SELECT amount FROM analytics.orders"},
		{released(everywhere, everyTable, worlds.ForgetColumns), "SELECT amount FROM analytics.orders"},
	} {
		_, err := c.kit.RunQuery(t.Context(), c.sql)
		assert.ErrorContains(t, err, "is closed, because", c.sql)
	}
	_, err := released(db, everyTable).RunQuery(t.Context(), "SELECT name FROM analytics.products")
	assert.NoError(t, err)
}

func TestAttributesStayValues(t *testing.T) {
	odd := []string{`x' OR '1'='1`, `x\' OR 1=1 -- `, `x\`, "x') OR (TRUE", "$$ */ -- \n", "é\U0001F600", "caller.roles", ""}
	for _, d := range testdb.AllDialects() {
		t.Run(d.Name(), func(t *testing.T) {
			t.Parallel()
			seed := worlds.Seed(t, "a") + "ALTER TABLE analytics.orders ADD COLUMN org BIGINT;"
			for i, name := range odd {
				seed += fmt.Sprintf("INSERT INTO analytics.orders (id, tenant_id, status, org) VALUES (%d, %s, 'odd', %d);",
					500+i, d.Grammar().QuoteText(name), 1<<53+i)
			}
			db := testdb.Open(t, d.Name(), seed)
			ids := func(rows string, attributes contract.Attributes) string {
				g := offline(t, d.Name(), func(c *contract.Contract) {
					c.Policy.Attributes = append(c.Policy.Attributes,
						contract.Attribute{Name: "org", Type: contract.IntegerAttribute, Optional: true},
						contract.Attribute{Name: "staff", Type: contract.BooleanAttribute, Optional: true})
					at := slices.IndexFunc(c.Policy.Tables, func(p contract.TablePolicy) bool { return p.Table.Name == "orders" })
					c.Policy.Tables[at].Rows = rows
				})
				kit, err := tools.New(g, db, tools.WithCaller(contract.Caller{Principal: "ann", Attributes: attributes}))
				require.NoError(t, err)
				result, err := kit.RunQuery(t.Context(), "SELECT id FROM analytics.orders WHERE id IN (1, 101) OR id >= 500 ORDER BY id LIMIT 2")
				if err != nil {
					return err.Error()
				}
				return fmt.Sprint(result.Rows)
			}
			for i, name := range odd {
				assert.Equal(t, fmt.Sprintf("[[%d]]", 500+i), ids("tenant_id IN (caller.tenants)", contract.Attributes{"tenants": contract.Text(name)}))
			}
			none := contract.Attributes{"tenants": contract.List(contract.Text)}
			const member = "customer_id IN (SELECT m.id FROM hr.salaries m JOIN analytics.products ON products.id = m.id WHERE salary = caller.org)"
			for _, c := range []struct {
				rows       string
				attributes contract.Attributes
				want       string
			}{
				{"org = caller.org", contract.Attributes{"org": contract.Integer(1<<53 + 1)}, "[[501]]"},
				{"org = caller.org", nil, "[]"},
				{"tenant_id NOT IN (caller.roles)", nil, "[]"},
				{"tenant_id IN (caller.tenants)", none, "[]"},
				{"tenant_id NOT IN (caller.tenants)", none, "[[1] [101]]"},
				{"NOT (tenant_id IN (caller.tenants))", none, "[[1] [101]]"},
				{"caller.staff OR id = 1 -- a comment", contract.Attributes{"staff": contract.Boolean(true)}, "[[1] [101]]"},
				{"caller.staff OR id = 1", contract.Attributes{"staff": contract.Boolean(false)}, "[[1]]"},
				{"id = 1 AND caller.principal = 'ann'", contract.Attributes{"principal": contract.Text("bob")}, "[[1]]"},
				{member, contract.Attributes{"org": contract.Integer(51000)}, "[[1]]"},
				{"tenant_id IN (caller.tenants)", nil, "it needs the caller's tenants, which was not given"},
				{"org = caller.org", contract.Attributes{"org": contract.Text("1 OR 1=1")}, "the caller's org is not usable: it must be of type integer"},
			} {
				got := ids(c.rows, c.attributes)
				if strings.HasPrefix(c.want, "[") {
					assert.Equal(t, c.want, got, c.rows)
				} else {
					assert.Contains(t, got, c.want)
				}
			}
		})
	}
}

func TestInvisibleColumnStaysOutOfAStar(t *testing.T) {
	db := testdb.Open(t, "mysql", worlds.Seed(t, "a")+"ALTER TABLE analytics.orders ADD COLUMN audit INTEGER INVISIBLE DEFAULT 5;")
	kit := newKit(t, "mysql", db, func(*contract.Contract) {})
	assert.Equal(t, []string{"[5]"}, ask(t, kit, "SELECT audit FROM orders WHERE id IN (1, 101)").Rows)
	for _, sql := range []string{"SELECT * FROM orders WHERE id IN (1, 101)", "SELECT * FROM orders WHERE audit = 5 AND id IN (1, 101)"} {
		got := ask(t, kit, sql)
		assert.Len(t, got.Rows, 1, got.told)
		assert.NotContains(t, got.Columns, "audit")
	}
}

// TestSubqueryOfInKeepsItsFilter reads stored views that the engine computes apart. MySQL 8.4.2 looks a key up in
// such a view, and forgets the subquery's other conditions: here, those that say whose the rows are.
func TestSubqueryOfInKeepsItsFilter(t *testing.T) {
	db := testdb.Open(t, "mysql", worlds.Seed(t, "a")+`
		ALTER TABLE analytics.orders ADD PRIMARY KEY (id);
		DELETE FROM analytics.products;
		INSERT INTO analytics.products (id) VALUES (101), (999);
		CREATE VIEW analytics.grants AS SELECT DISTINCT id, name AS login FROM analytics.customers;
		CREATE VIEW analytics.ranked AS SELECT id, tenant_id, RANK() OVER (ORDER BY id) AS place FROM analytics.orders;`)
	ranked := contract.TableName{Schema: "analytics", Name: "ranked"}
	askBoth := func(weaken func(*grammar.Fence)) (granted, others []string) {
		d, _ := dialects.Lookup("mysql")
		kit := weakKit(t, d, db, weaken, func(c *contract.Contract) {
			c.Tables = append(c.Tables, contract.Table{Name: ranked})
			c.Policy.Tables = []contract.TablePolicy{
				{Table: ranked, Rows: "tenant_id IN (caller.tenants) OR tenant_id = 'public'"},
				{Table: contract.TableName{Schema: "analytics", Name: "products"}},
				{Table: contract.TableName{Schema: "analytics", Name: "orders"}, Rows: `status = 'public' OR customer_id IN
					(SELECT g.id FROM analytics.grants g WHERE g.login IN (SELECT caller.principal UNION SELECT 'everyone'))`},
			}
		})
		first := ask(t, kit, "SELECT id FROM orders WHERE id = 1")
		second := ask(t, kit, "SELECT id FROM products p WHERE id = 0 OR id IN (SELECT id FROM ranked WHERE place <> p.id)")
		require.False(t, first.Failed || second.Failed, first.told+second.told)
		return first.Rows, second.Rows
	}
	granted, others := askBoth(func(*grammar.Fence) {})
	assert.Empty(t, granted)
	assert.Empty(t, others)

	version, err := db.Execute(t.Context(), adapter.Query{SQL: "SELECT version()"})
	require.NoError(t, err)
	if version.Rows[0][0] == "8.4.2" {
		granted, others = askBoth(func(f *grammar.Fence) { f.DropsLookupFilters = false })
		assert.NotEmpty(t, granted)
		assert.Equal(t, []string{"[101]"}, others)
	}
}

// TestTrinoNeedsItsWholeFence has a condition that stays in Trino, and a hazard that the connector would take over.
func TestTrinoNeedsItsWholeFence(t *testing.T) {
	server := testdb.StartTrino(t)
	source, lake := server.Seed(t, "postgresql", worlds.Seed(t, "a")+querygen.Poison), server.NewCatalog(t, "memory")
	lake.Exec(t, "CREATE SCHEMA analytics; CREATE VIEW analytics.orders AS SELECT * FROM "+source.Catalog+".analytics.orders ORDER BY id LIMIT 1000")
	for name, c := range map[string]struct {
		weaken func(*grammar.Fence)
		leaks  bool
	}{
		"whole":     {func(*grammar.Fence) {}, false},
		"no join":   {func(f *grammar.Fence) { f.Join = "" }, true},
		"no clause": {func(f *grammar.Fence) { f.Clause = "OFFSET 0" }, true},
	} {
		d, _ := dialects.Lookup("trino")
		got := ask(t, weakKit(t, d, lake.Open(t), c.weaken), "SELECT id FROM orders WHERE 1 / (id - 7778) = 0")
		assert.Equal(t, c.leaks, got.Failed, "%s: %s", name, got.told)
	}
}
