package dbt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/contract"
)

var warehouse = []string{
	entry("model.p.people.v1", `"name": "people", "version": 1, "latest_version": 2, "database": "dev", "schema": "shop", "alias": "people_v1"`),
	entry("model.p.people.v2", `"name": "people", "version": "2", "latest_version": 2, "database": "dev", "schema": "shop", "alias": "people_v2",
"description": "Buyers.\n", "columns": {"id": {"name": "id", "description": "The key.", "data_type": "int"}, "b": {"name": "\"Full Name\"", "data_type": null}}`),
	entry("source.p.raw.copy", `"source_name": "raw", "database": "dev", "schema": "shop", "identifier": "people_v2", "description": "A copy."`),
	entry("source.p.raw.people", `"source_name": "raw", "database": "dev", "schema": "shop", "identifier": "raw_people"`),
	entry("seed.other.zones", `"database": "dev", "schema": "shop", "alias": "their_zones"`),
	entry("snapshot.p.zones", `"database": "dev", "schema": "shop", "alias": "zones"`),
	model("pay", `"schema": "hr"`),
	model("draft", `"config": {"materialized": "ephemeral"}`),
}

func test(column, to string, keys ...string) string {
	return model("orders") + "," + entry("test.p.fk", append([]string{fmt.Sprintf(`"test_metadata": {"name": "relationships",
"kwargs": {"model": "{{ get_where_subquery(ref('orders')) }}", "column_name": %q, "to": %q, "field": "id"}}`, column, to)}, keys...)...)
}

func foreignKey(keys string) string {
	return model("orders", `"columns": {"k": {"name": "k", "constraints": [{"type": "not_null"}, {"type": "foreign_key", `+keys+`}]}}`)
}

func joinsOf(c *contract.Contract) []string {
	var joins []string
	for _, r := range c.Relationships {
		joins = append(joins, fmt.Sprintf("%s%v %s%v", r.From.Table.Name, r.From.Columns, r.To.Table.Name, r.To.Columns))
	}
	return joins
}

func TestJoinsAndTheirGaps(t *testing.T) {
	for _, c := range [][2]string{
		{test("k", "ref('people')"), "orders[k] people_v2[id]"},
		{test("k", "ref('people')", dependsOn("model.p.people.v1", "model.p.orders")), "orders[k] people_v1[id]"},
		{test("k", "ref('people', v=1)"), "orders[k] people_v1[id]"},
		{test("k", `{{ ref("p", "people", version='1') }}`), "orders[k] people_v1[id]"},
		{test("k", "ref('people')", `"attached_node": "model.p.people.v1"`), "people_v1[k] people_v2[id]"},
		{test("k", "source('raw', 'people')"), "orders[k] raw_people[id]"},
		{test("k", "ref('zones')"), "orders[k] zones[id]"},
		{test("k", "ref('other', 'zones')"), "orders[k] their_zones[id]"},
		{test(`"Parent Id"`, "ref('orders')"), "orders[Parent Id] orders[id]"},
		{test("k", "shop.elsewhere"), "orders[k] elsewhere[id]"},
		{test("k", "ref('pay')"), ""},
		{test("a || b", "ref('pay')"), ""},
		{test("k", "ref('zones')", `"config": {"enabled": false}`), ""},
		{test("a || b", "ref('zones')"), `the relationship of test fk is left out: the key "a || b" is an SQL expression, not a column`},
		{test("k", "ref('gone')", `"config": {"enabled": false}`), "the relationship of test fk is left out: ref('gone') is not in the manifest"},
		{test("k", "ref('draft')"), "the relationship of test fk is left out: model draft is ephemeral, so it has no table"},
		{foreignKey(`"expression": "zones(id)"`), "orders[k] zones[id]"},
		{foreignKey(`"expression": "REFERENCES \"shop\".ZONES ( \"id\" ) on delete cascade"`), "orders[k] zones[id]"},
		{foreignKey(`"expression": "{{ ref('people') }} (id)"`), "orders[k] people_v2[id]"},
		{foreignKey(`"to": "ref('people')", "to_columns": ["id"]`), "orders[k] people_v2[id]"},
		{foreignKey(`"to": "\"dev\".\"shop\".\"zones\"", "to_columns": ["id"]`), "orders[k] zones[id]"},
		{foreignKey("\"to\": \"`dev`.`shop`.`zones`\", \"to_columns\": [\"id\"]"), "orders[k] zones[id]"},
		{foreignKey("\"to\": \"`dev.shop.zones`\", \"to_columns\": [\"id\"]"), "orders[k] zones[id]"},
		{model("orders", `"constraints": [{"type": "foreign_key", "columns": ["a", "b"], "expression": "zones (x, y)"}]`), "orders[a b] zones[x y]"},
		{foreignKey(`"expression": "zones"`), "the relationship of a foreign key of model orders is left out: it does not name the columns at both ends"},
		{foreignKey(`"expression": "gone (id)"`), "the relationship of a foreign key of model orders is left out: 0 tables of the manifest are called gone"},
	} {
		compiled, warnings := fixture{nodes: append([]string{c[0]}, warehouse...)}.compile(t, "duckdb")
		assert.Equal(t, c[1], strings.Join(append(joinsOf(compiled), warnings...), "; "), c[0])
	}
}

func TestOneJoinStatedThreeWays(t *testing.T) {
	f := shop()
	f.nodes[0] = test("customer_id", "ref('customers')", `"meta": {"preferred": true, "relationship_type": "many_to_many"},
"config": {"where": "id > 5", "meta": {"relationship_type": "one-to-one", "required_filter": "status <> 'void'"}}`)
	f.nodes[0] = strings.Replace(f.nodes[0], `"alias"`, `"constraints": [{"type": "foreign_key", "columns": ["customer_id"], "expression": "customers (id)"}], "alias"`, 1)
	compiled, warnings := f.compile(t, "duckdb")
	assert.Empty(t, warnings)
	require.Equal(t, []string{"orders[customer_id] customers[id]"}, joinsOf(compiled))
	r := compiled.Relationships[0]
	assert.Equal(t, "one_to_one true status <> 'void' dbt tests it only where id > 5.", fmt.Sprint(r.Type, " ", r.Preferred, " ", r.RequiredFilter, " ", r.Description))
}

func TestEntityJoins(t *testing.T) {
	semantic := func(name, entities string) string {
		return entry("semantic_model.p."+name, `"node_relation": {"schema_name": "shop", "alias": "`+name+`"}, "entities": [`+entities+`]`)
	}
	compiled, warnings := fixture{semanticModels: []string{
		semantic("a", `{"name": "k", "type": "foreign"}, {"name": "alone", "type": "foreign"}`),
		semantic("b", `{"name": "k", "type": "unique", "expr": "code"}`),
		semantic("c", `{"name": "k", "type": "natural"}`),
		semantic("d", `{"name": "k", "type": "primary", "expr": "lower(code)"}`),
	}}.compile(t, "duckdb")
	assert.Equal(t, []string{"a[k] b[code]"}, joinsOf(compiled))
	assert.ElementsMatch(t, []string{
		"the relationship of entity k in semantic model a is left out: it is a natural key of c, which has a row for each period",
		`the relationship of entity k in semantic model a is left out: the key "lower(code)" is an SQL expression, not a column`,
	}, warnings)
}

func TestTables(t *testing.T) {
	compiled, _ := fixture{nodes: warehouse}.compile(t, "duckdb")
	var names []string
	for _, table := range compiled.Tables {
		names = append(names, table.Name.String())
	}
	require.Equal(t, []string{"shop.people_v1", "shop.people_v2", "shop.raw_people", "shop.their_zones", "shop.zones"}, names)
	people := compiled.Tables[1]
	assert.Equal(t, "Buyers.", people.Description)
	assert.False(t, people.Complete)
	assert.Equal(t, []contract.Column{{Name: "id", Type: "int", Description: "The key."}, {Name: "Full Name"}}, people.Columns)
}
