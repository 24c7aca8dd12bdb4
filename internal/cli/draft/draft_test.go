package draft

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/internal/engine/catalog"
	"github.com/dcgen/dcgen/internal/engine/survey"
	"github.com/dcgen/dcgen/internal/testkit/testdb"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/tools"
)

func compile(t *testing.T, p Project) *compiler.Project {
	files, err := p.Files()
	require.NoError(t, err)
	dir := t.TempDir()
	for _, name := range []string{"contract.yml", "catalog.yml", "semantic.yml"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), files[name], 0o600))
	}
	project, diags, err := compiler.Compile(compiler.Options{Contract: filepath.Join(dir, "contract.yml")})
	require.NoError(t, err)
	require.Empty(t, diags)
	return project
}

func TestDraftedJoinsCompile(t *testing.T) {
	end := func(table string, columns ...string) contract.Key {
		return contract.Key{Table: contract.TableName{Schema: "shop", Name: table}, Columns: columns}
	}
	p := Project{Dialect: "postgres", Joins: []contract.Relationship{
		{From: end(`Order: "lines"`, "a.b", "x, y"), To: end("v1.orders", "a.b", "x, y")},
		{From: end("v1.orders", "parent"), To: end("v1.orders", "a.b")},
	}}
	for _, name := range []string{`Order: "lines"`, "v1.orders"} {
		p.Tables = append(p.Tables, &survey.Table{Table: contract.Table{Name: end(name).Table, Columns: []contract.Column{{Name: "a.b"}, {Name: "x, y"}, {Name: "parent"}}}})
	}
	project := compile(t, p)
	for i := range p.Joins {
		p.Joins[i].Type = contract.ManyToOne
	}
	assert.ElementsMatch(t, p.Joins, project.Contract.Relationships)
}

// oddShop has names that need quoting in YAML, in SQL and in a contract, between ‹ and ›.
const oddShop = `
	CREATE SCHEMA shop;
	CREATE TABLE shop.‹v1.stores› (id INTEGER PRIMARY KEY);
	CREATE TABLE shop.addresses (id INTEGER PRIMARY KEY);
	CREATE TABLE shop.‹order› (id INTEGER PRIMARY KEY, ‹StoreId› INTEGER NOT NULL, address INTEGER, ‹Contact Email› VARCHAR(30), email_count INTEGER,
		ssn INTEGER, FOREIGN KEY (‹StoreId›) REFERENCES shop.‹v1.stores› (id), FOREIGN KEY (address) REFERENCES shop.addresses (id));
	CREATE TABLE shop.‹a: #b'› (id INTEGER PRIMARY KEY, ‹x, y› INTEGER, payer INTEGER NOT NULL,
		FOREIGN KEY (‹x, y›) REFERENCES shop.‹order› (id), FOREIGN KEY (payer) REFERENCES shop.‹order› (id));
	CREATE TABLE shop.far (near INTEGER, FOREIGN KEY (near) REFERENCES shop.‹a: #b'› (id));
	CREATE TABLE shop.legacy (storeid VARCHAR(9));
	CREATE TABLE shop.staff (store_id INTEGER, email VARCHAR(30));
	CREATE VIEW shop.own AS SELECT ‹StoreId›, MAX(ssn) AS highest FROM shop.‹order› GROUP BY ‹StoreId›;
	CREATE VIEW shop.total AS SELECT COUNT(*) AS n FROM shop.‹order›;
	INSERT INTO shop.‹v1.stores› VALUES (1), (2);
	INSERT INTO shop.‹order› VALUES (1, 1, NULL, 'ann@x', 3, 9), (2, 2, NULL, 'bob@x', 4, 9);
	INSERT INTO shop.‹a: #b'› VALUES (1, 2, 1), (2, 1, 2), (3, NULL, 1);
	INSERT INTO shop.staff VALUES (1, NULL), (2, 'eve@x');
	INSERT INTO shop.far VALUES (1), (2), (3);
	INSERT INTO shop.legacy VALUES ('1'), ('2'), ('01'), (NULL)`

func TestDraftForATenant(t *testing.T) {
	for _, d := range testdb.Dialects() {
		t.Run(d.Name(), func(t *testing.T) {
			t.Parallel()
			mark := d.Grammar().QuoteName("")[:1]
			quoted := strings.NewReplacer("‹", mark, "›", mark).Replace
			db := testdb.Open(t, d.Name(), quoted(oddShop))
			surveyed, err := catalog.Survey(db, d.Grammar())
			require.NoError(t, err)
			_, err = FromDatabase(t.Context(), surveyed, nil, "StorId")
			require.ErrorContains(t, err, "did you mean")
			p, err := FromDatabase(t.Context(), surveyed, nil, "StoreId")
			require.NoError(t, err)
			assert.Equal(t, []contract.TableName{{Schema: "shop", Name: "addresses"}}, p.Access.PointedAt)

			g, err := guard.New(compile(t, p).Contract, d)
			require.NoError(t, err)
			kit, err := tools.New(g, db, tools.WithCaller(contract.Caller{Attributes: contract.Attributes{"storeid": contract.Integer(1)}}))
			require.NoError(t, err)
			for sql, want := range map[string]string{
				"SELECT * FROM ‹v1.stores›":           "[[1]]",
				"SELECT * FROM ‹order›":               "[[1 1 <nil> a*** 3]]",
				"SELECT id FROM ‹a: #b'› ORDER BY id": "[[1] [3]]",
				"SELECT near FROM far ORDER BY near":  "[[1] [3]]",
				"SELECT * FROM legacy":                "[[1]]",
				"SELECT * FROM staff":                 "[[1 <nil>]]",
				"SELECT * FROM own":                   "[[1]]",
			} {
				rows, err := kit.RunQuery(t.Context(), quoted(sql))
				require.NoError(t, err, sql)
				assert.Equal(t, want, fmt.Sprint(rows.Rows), sql)
			}
			_, err = kit.RunQuery(t.Context(), "SELECT * FROM total")
			assert.ErrorContains(t, err, "is not allowed")
		})
	}
}
