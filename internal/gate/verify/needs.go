package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/access/condition"
	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/internal/sql/query"
	"github.com/dcgen/dcgen/runtime/contract"
)

// fact says something of some columns of a relation, which it names by their keys.
type fact struct {
	// kind is the same for two facts that say the same.
	kind    string
	columns []string
	// strict says that it is never true of NULL.
	strict bool
}

func (f fact) id() string { return fmt.Sprintf("%q %q", f.kind, f.columns) }

// need is a fact that a table's terms ask of a row.
type need struct {
	fact
	// text says it to a person.
	text string
	// plain is the condition, if it is about one column and no caller, so that a view may have it too.
	plain query.Expr
}

// readConditions splits a table's rows at AND, and finds its tenant columns. What does not compile is left for checkQueries.
func (v *verifier) readConditions(ctx context.Context, t *table) error {
	t.conditions = map[string][]need{}
	for _, entry := range v.policy.Entries(t.Name) {
		t.limitsRows = t.limitsRows || entry.Rows != "" || entry.Owner != nil
		if entry.Rows == "" {
			continue
		}
		for _, text := range condition.Conjuncts(v.policy.Grammar, entry.Rows) {
			template, _, err := v.policy.Compile(ctx, t.Table, text)
			if err != nil {
				return err
			} else if template != nil {
				t.conditions[entry.Rows] = append(t.conditions[entry.Rows], v.conditionNeed(t, text, template))
			}
		}
	}
	for _, rule := range t.Rules {
		if rule.Query == nil || rule.Query.RequiredFilterValues == nil || rule.Enforcement != contract.Block {
			continue
		}
		if column := rule.Query.RequiredFilterValues.Column; t.Covered(rule, column) {
			t.limitsRows = true
			v.addTenantColumn(t, column)
		}
	}
	return nil
}

func (v *verifier) conditionNeed(t *table, text string, template *condition.Template) need {
	n := need{text: text}
	n.kind, n.columns = template.Shape()
	parsed, uses := v.policy.Fragment(text), template.Uses()
	if _, attribute, ok := condition.Equates(parsed.Expr); ok {
		n.kind = "equals " + attribute
		n.strict = true
	}
	if len(n.columns) == 1 && len(uses) == 0 && !template.Subquery && isSpeltOut(parsed.Expr) {
		n.plain = parsed.Expr
	}
	if len(n.columns) == 1 && len(uses) > 0 && template.Subquery {
		v.addTenantColumn(t, n.columns[0])
	}
	for _, use := range uses {
		if use.Against.Table == t.Bound {
			v.addTenantColumn(t, use.Against.Key)
		}
	}
	return n
}

// isSpeltOut is false of an expression whose tree leaves out a constant's text or a cast's type, and so may equal another's.
func isSpeltOut(e query.Expr) bool {
	whole := true
	query.Visitor{Expr: func(e query.Expr) {
		switch e := e.(type) {
		case *query.Literal:
			whole = whole && e.Kind != query.OtherLiteral
		case *query.Cast:
			whole = whole && e.Type != "" && !e.Sized
		}
	}}.VisitExprs(e)
	return whole
}

func (v *verifier) addTenantColumn(t *table, name string) {
	column, found := t.Column(name)
	if !found || slices.Contains(t.tenantColumns, column) {
		return
	}
	t.tenantColumns = append(t.tenantColumns, column)
	// The key of the tenants' own table is often id, slug or name, which says nothing of another table's.
	key := v.key(column.Name)
	isOwnKey := slices.ContainsFunc(t.live.Keys(), func(columns []string) bool { return slices.Equal(v.keys(columns), []string{key}) })
	squeezed := fuzzy.Squeeze(column.Name)
	if v.tenantNames[squeezed] == nil && squeezed != "id" && (!isOwnKey || strings.HasSuffix(squeezed, "id")) {
		v.tenantNames[squeezed] = t
	}
}

// needs lists what must be true of a row of t for a caller to see it.
func (v *verifier) needs(t *table, caller policy.View) []need {
	if !caller.HasTable(t.Name) {
		return []need{{fact: fact{kind: "never"}, text: "the table is closed to some who may read this one"}}
	}
	var needs []need
	terms, _ := caller.Terms(t.Name)
	for _, text := range terms.Rows {
		needs = append(needs, t.conditions[text]...)
	}
	for _, owner := range terms.Owners {
		if parent := v.opened[v.db.Known(owner.To.Table)]; parent == nil || len(v.needs(parent, caller)) > 0 {
			needs = append(needs, need{fact: v.ownerFact(owner.To, owner.From), text: "owned_by " + owner.To.Table.String()})
		}
	}
	for _, filter := range t.Filters(caller.Principal) {
		if filter.Limited && filter.Rule.Enforcement == contract.Block {
			var values []string
			for _, value := range filter.Values {
				values = append(values, value.Text)
			}
			slices.Sort(values)
			among := fact{kind: fmt.Sprintf("among %q", values), columns: []string{v.key(filter.Column.Name)}, strict: true}
			needs = append(needs, need{fact: among, text: "the rule " + filter.Rule.Name})
		}
	}
	return needs
}

// ownerFact says that some columns hold the key of a row that the caller can see.
func (v *verifier) ownerFact(key contract.Key, columns []string) fact {
	to, from := v.keys(key.Columns), v.keys(columns)
	sorted := slices.Sorted(slices.Values(to))
	f := fact{kind: fmt.Sprintf("key %q %q", v.policy.Key(key.Table), sorted), strict: true}
	for _, column := range sorted {
		f.columns = append(f.columns, from[slices.Index(to, column)])
	}
	return f
}

// keepsFrom says how t's terms keep a column from a caller who has the table: it "hides" or "masks" it, or "".
func keepsFrom(t *table, caller policy.View, column string) string {
	terms, _ := caller.Terms(t.Name)
	isColumn := func(mask contract.ColumnPolicy) bool {
		return caller.Grammar.ColumnKey(mask.Name) == caller.Grammar.ColumnKey(column)
	}
	switch {
	case !caller.HasColumn(t.Name, column):
		return "hides"
	case slices.ContainsFunc(terms.Masks, isColumn):
		return "masks"
	}
	return ""
}
