package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/base/diag"
	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/internal/engine"
	"github.com/dcgen/dcgen/internal/engine/catalog"
	"github.com/dcgen/dcgen/internal/engine/survey"
	"github.com/dcgen/dcgen/runtime/contract"
)

func (v *verifier) checkCatalog() {
	for _, name := range v.missing {
		v.report(Finding{ID: diag.UnusableTable, Table: name, Subject: name.String()}, "the database has no table %s that the login can see", name)
	}
	for _, listed := range v.policy.Contract.Tables {
		t := v.opened[v.db.Known(listed.Name)]
		if t == nil || !listed.Complete {
			continue
		}
		if drift := catalog.Drift(listed.Columns, t.live.Columns, v.key, catalog.SameClass); len(drift) > 0 {
			v.report(Finding{ID: diag.CatalogDrift, Table: t.Name, Subject: t.Name.String()},
				"%s is not as the catalog has it: %s; run dcgen pull, and review the change", t.Name, strings.Join(drift, "; "))
		}
	}
}

// checkSharedTables leaves a view whose tables are known to checkLeaks, and so too a relative of a limited table.
func (v *verifier) checkSharedTables() {
	for _, t := range v.open {
		if t.live.Kind.IsView() || v.familyLimitsRows(t.live) {
			continue
		}
		if signs := v.signsOfTenants(t.live); len(signs) > 0 {
			v.report(Finding{ID: diag.SharedTenantData, Table: t.Name, Subject: t.Name.String()},
				"every caller has every row of %s, which has %s; limit its rows", t.Name, strings.Join(signs, " and "))
		}
	}
}

func (v *verifier) familyLimitsRows(live *survey.Table) bool {
	return live != nil && slices.ContainsFunc(v.relatives(live), func(t *table) bool { return t.limitsRows })
}

// signsOfTenants says why a table's rows seem each to be one tenant's.
func (v *verifier) signsOfTenants(live *survey.Table) []string {
	var signs []string
	for _, column := range live.Columns {
		if other := v.tenantNames[fuzzy.Squeeze(column.Name)]; other != nil {
			signs = append(signs, fmt.Sprintf("%s, the tenant column of %s", column.Name, other.Name))
		}
	}
	keys := v.keysFrom(live)
	for _, key := range keys {
		sign := fmt.Sprintf("a key to %s (%s)", key.To.Table, strings.Join(key.Columns, ", "))
		if v.leadsToTenant(v.db.Known(key.To.Table), map[*survey.Table]bool{live: true}) && !slices.Contains(signs, sign) {
			signs = append(signs, sign)
		}
	}
	if len(signs) == 0 {
		return v.undeclaredKeys(live, keys)
	}
	return signs
}

// undeclaredKeys finds a column such as visit_id, where a table called visit or visits has limited rows.
func (v *verifier) undeclaredKeys(live *survey.Table, keys []survey.ForeignKey) (signs []string) {
	for _, column := range live.Columns {
		stem, isKey := strings.CutSuffix(fuzzy.Squeeze(column.Name), "id")
		declared := slices.ContainsFunc(keys, func(key survey.ForeignKey) bool { return slices.Contains(key.Columns, column.Name) })
		if !isKey || declared || stem == "" {
			continue
		}
		for _, name := range []string{stem, stem + "s", stem + "es", strings.TrimSuffix(stem, "y") + "ies"} {
			if other := v.limitedNames[name]; other != nil {
				signs = append(signs, fmt.Sprintf("%s, which looks like a key to %s", column.Name, other.Name))
				break
			}
		}
	}
	return signs
}

// leadsToTenant reports whether a table's rows are limited, or it is closed and its keys lead to such a table.
func (v *verifier) leadsToTenant(live *survey.Table, seen map[*survey.Table]bool) bool {
	if live == nil || seen[live] {
		return false
	}
	seen[live] = true
	if len(v.relatives(live)) > 0 {
		return v.familyLimitsRows(live)
	}
	return slices.ContainsFunc(live.Columns, func(c contract.Column) bool { return v.tenantNames[fuzzy.Squeeze(c.Name)] != nil }) ||
		slices.ContainsFunc(live.ForeignKeys, func(key survey.ForeignKey) bool { return v.leadsToTenant(v.db.Known(key.To.Table), seen) })
}

// keysFrom lists a table's foreign keys, and the relationships that stand for one where the database declares none.
func (v *verifier) keysFrom(live *survey.Table) []survey.ForeignKey {
	keys := slices.Clone(live.ForeignKeys)
	for _, join := range v.policy.Relationships(live.Name) {
		many, one := join.From, join.To
		if join.Type == contract.OneToMany {
			many, one = one, many
		}
		if join.Type != contract.ManyToMany && v.db.Known(many.Table) == live {
			keys = append(keys, survey.ForeignKey{Columns: many.Columns, To: one})
		}
	}
	return keys
}

// checkOwners passes over a parent that declares no key at all, as is usual in a warehouse.
func (v *verifier) checkOwners() {
	for _, t := range v.open {
		for _, entry := range v.policy.Entries(t.Name) {
			if entry.Owner == nil {
				continue
			}
			parent, followed := v.db.Known(entry.Owner.To.Table), v.keys(entry.Owner.To.Columns)
			isFollowed := func(key []string) bool {
				return !slices.ContainsFunc(v.keys(key), func(column string) bool { return !slices.Contains(followed, column) })
			}
			if parent != nil && len(parent.Keys()) > 0 && !slices.ContainsFunc(parent.Keys(), isFollowed) {
				v.report(Finding{ID: diag.AmbiguousOwner, Table: t.Name, Subject: t.Name.String()},
					"%s is owned through %s (%s), which is not unique, so a row shows to the tenant of each row that it matches; its key is (%s)",
					t.Name, parent.Name, strings.Join(entry.Owner.To.Columns, ", "), strings.Join(parent.Keys()[0], ", "))
			}
		}
	}
}

func (v *verifier) checkIndexes() {
	if described, _ := engine.Lookup(v.db.Dialect()); !described.NeedsIndexes {
		return
	}
	for _, t := range v.open {
		if t.live.Kind == survey.View || t.live.Kind == survey.Foreign || len(t.tenantColumns) == 0 {
			continue
		}
		// With several, as in org = caller.org AND team = caller.team, an index may start with either.
		indexed := v.keys(t.live.Indexed)
		if !slices.ContainsFunc(t.tenantColumns, func(c contract.Column) bool { return slices.Contains(indexed, v.key(c.Name)) }) {
			column := t.Name.String() + "." + t.tenantColumns[0].Name
			v.report(Finding{ID: diag.UnindexedTenant, Table: t.Name, Subject: column},
				"no index starts with %s, so each caller's queries read every tenant's rows", column)
		}
	}
}

func (v *verifier) checkLogin() {
	switch login := v.db.Login; {
	case login == nil:
		v.unchecked = append(v.unchecked, "whether the login can write")
	case len(login.Writes) > 0:
		v.report(Finding{ID: diag.WritableLogin, Subject: login.Name},
			"only dcgen keeps the login %s from writing; use one that can only read. It has %s", login.Name, strings.Join(login.Writes, "; "))
	}
}
