package policy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect"
	"github.com/dcgen/dcgen/runtime/dialect/mysql"
	"github.com/dcgen/dcgen/runtime/dialect/postgres"
)

func TestOnlyTheCallersTablesAreSuggested(t *testing.T) {
	p := policy.New(&contract.Contract{Tables: []contract.Table{
		{Name: contract.TableName{Schema: "app", Name: "orders"}},
		{Name: contract.TableName{Schema: "hr", Name: "salaries"}, Access: contract.Access{Mode: contract.Only, Principals: []string{"hana"}}},
	}}, postgres.Dialect().Grammar())
	assert.Equal(t, "; did you mean app.orders?", p.ForPrincipal("ann").SuggestTables("public.order"))
	assert.Empty(t, p.ForPrincipal("ann").SuggestTables("hr.salarie"))
	assert.Equal(t, "; did you mean hr.salaries?", p.ForPrincipal("hana").SuggestTables("hr.salarie"))
}

func TestATableIsFoundAsThePromptSpellsIt(t *testing.T) {
	names := []contract.TableName{
		{Schema: "app", Name: "Orders"}, {Schema: "app", Name: "orders"}, {Schema: "Sales EU", Name: "line items"},
		{Schema: "app", Name: `5" disks`}, {Schema: "app", Name: "a`b"}, {Schema: "app", Name: `a"b"c`},
	}
	c := &contract.Contract{Schemas: []contract.Schema{{Name: "lake", AnyTable: true}}}
	for _, name := range names {
		c.Tables = append(c.Tables, contract.Table{Name: name})
	}
	for _, d := range []dialect.Dialect{postgres.Dialect(), mysql.Dialect()} {
		view := policy.New(c, d.Grammar()).ForPrincipal("ann")
		for _, name := range append(names, contract.TableName{Schema: "lake", Name: "Raw Events"}) {
			for _, written := range []string{view.SpellTable(name), name.Schema + "." + name.Name} {
				found, _ := view.FindTable(written)
				assert.Equal(t, name, found, "%s: %s", d.Name(), written)
			}
		}
	}
}
