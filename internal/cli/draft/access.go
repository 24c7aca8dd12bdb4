package draft

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/internal/engine/catalog"
	"github.com/dcgen/dcgen/internal/engine/survey"
	"github.com/dcgen/dcgen/internal/gate/verify"
	"github.com/dcgen/dcgen/runtime/contract"
)

// Access is a drafted access block.
type Access struct {
	Attribute string
	Type      contract.AttributeType
	// Sample is a value of the attribute. SampleIsNobody says that no tenant is likely to have it.
	Sample         string
	SampleIsNobody bool
	Entries        []*Entry
	// LeftOut says which tables the draft does not allow, and why.
	LeftOut []string
	// PointedAt are the shared tables that a tenant's rows refer to.
	PointedAt []contract.TableName

	entries map[contract.TableName]*Entry
}

// Entry is one table's terms.
type Entry struct {
	contract.TablePolicy
	// NamesKey says that several keys lead to the owner.
	NamesKey bool
	// Reviews are what a person must decide.
	Reviews []string

	table *survey.Table
	keys  []survey.ForeignKey
	// tenantColumn is the one that Rows compares.
	tenantColumn string
}

// IsShared reports whether every caller has every row.
func (e *Entry) IsShared() bool { return e.Rows == "" && e.Owner == nil }

func (e *Entry) review(format string, args ...any) {
	e.Reviews = append(e.Reviews, fmt.Sprintf(format, args...))
}

// first is a stored table with a tenant column, if there is any.
func (a *Access) first() contract.TableName {
	i := slices.IndexFunc(a.Entries, func(e *Entry) bool { return e.Rows != "" && !e.table.Kind.IsView() })
	if i < 0 {
		i = max(0, slices.IndexFunc(a.Entries, func(e *Entry) bool { return e.Rows != "" }))
	}
	return a.Entries[i].Table
}

type drafter struct {
	*Access
	db *catalog.Database
}

func draftAccess(ctx context.Context, db *catalog.Database, tables []*survey.Table, tenant string) (*Access, error) {
	d := drafter{&Access{entries: map[contract.TableName]*Entry{}}, db}
	for _, t := range tables {
		e := &Entry{TablePolicy: contract.TablePolicy{Table: t.Name}, table: t, keys: foreignKeys(db, t)}
		d.Entries = append(d.Entries, e)
		d.entries[t.Name] = e
	}
	if err := d.limitByColumn(tenant); err != nil {
		return nil, err
	}
	d.limitByOwner()
	for _, e := range d.Entries {
		d.protectPersonalColumns(e)
		d.reviewSoftDelete(e)
	}
	if err := d.closeLeaks(ctx); err != nil {
		return nil, err
	}
	d.reviewShared()
	return d.Access, nil
}

// limitByOwner goes out from the tables with a tenant column one key at a time, so that each chain is as short as can be.
// It follows a key that may be NULL only where no other leads to a tenant.
func (d drafter) limitByOwner() {
	for allowNull := false; ; {
		owners := map[*Entry]survey.ForeignKey{}
		for _, e := range d.Entries {
			usable := func(key survey.ForeignKey) bool {
				return d.isLimited(key.To.Table) && (allowNull || !mayBeNull(e.table, key.Columns))
			}
			if i := slices.IndexFunc(e.keys, usable); e.IsShared() && i >= 0 {
				owners[e] = e.keys[i]
			}
		}
		if len(owners) == 0 && allowNull {
			break
		}
		allowNull = len(owners) == 0
		for e, key := range owners {
			e.Owner = &contract.Owner{From: key.Columns, To: key.To}
		}
	}
	for _, e := range d.Entries {
		if e.Owner != nil {
			d.reviewOwner(e)
		}
	}
}

func (d drafter) isLimited(name contract.TableName) bool {
	e := d.entries[name]
	return e != nil && !e.IsShared()
}

func mayBeNull(t *survey.Table, names []string) bool {
	return slices.ContainsFunc(t.Columns, func(c contract.Column) bool { return !c.NotNull && slices.Contains(names, c.Name) })
}

func (d drafter) reviewOwner(e *Entry) {
	chosen := survey.ForeignKey{Columns: e.Owner.From, To: e.Owner.To}
	var others []string
	for _, key := range e.keys {
		if key.Equal(chosen) || key.To.Table == e.Table || !d.isLimited(key.To.Table) {
			continue
		}
		e.NamesKey = e.NamesKey || key.To.Table == chosen.To.Table
		others = append(others, fmt.Sprintf("%s (%s)", key.To.Table, strings.Join(key.Columns, ", ")))
	}
	if len(others) > 0 {
		e.review("it also refers to %s. Is this the right owner?", strings.Join(others, " and "))
	}
	if mayBeNull(e.table, chosen.Columns) {
		e.review("a row whose %s is NULL shows to nobody.", strings.Join(chosen.Columns, " or "))
	}
}

func (d drafter) reviewSoftDelete(e *Entry) {
	for _, column := range e.table.Columns {
		if fuzzy.Squeeze(column.Name) == "deletedat" && !e.IsShared() {
			e.review("deleted rows show, unless rows has %s IS NULL.", spell(d.db.Grammar, column.Name, false))
		}
	}
}

// closeLeaks hides each column, and leaves out each table, that dcgen verify would find to show too much.
func (d drafter) closeLeaks(ctx context.Context) error {
	c := &contract.Contract{Policy: &contract.AccessPolicy{Attributes: []contract.Attribute{{Name: d.Attribute, Type: d.Type}}}}
	isOwner := map[contract.TableName]bool{}
	for _, e := range d.Entries {
		c.Tables = append(c.Tables, e.table.Table)
		c.Policy.Tables = append(c.Policy.Tables, e.TablePolicy)
		if e.Owner != nil {
			isOwner[e.Owner.To.Table] = true
		}
	}
	findings, err := verify.Leaks(ctx, c, d.db)
	for _, f := range findings {
		e := d.entries[f.Table]
		problem, _, _ := strings.Cut(f.Message, "; ")
		switch {
		case e == nil:
		case f.Column != "":
			if !slices.ContainsFunc(e.Columns, func(c contract.ColumnPolicy) bool { return c.Name == f.Column }) {
				e.Columns = append(e.Columns, contract.ColumnPolicy{Name: f.Column, Hide: true})
				e.review("%s is hidden: %s.", f.Column, problem)
			}
		case isOwner[f.Table]:
			e.review("%s.", f.Message)
		default:
			d.LeftOut = append(d.LeftOut, fmt.Sprintf("%s is left out: %s.", f.Table, problem))
			delete(d.entries, f.Table)
		}
	}
	d.Entries = slices.DeleteFunc(d.Entries, func(e *Entry) bool { return d.entries[e.Table] == nil })
	if err == nil && !slices.ContainsFunc(d.Entries, func(e *Entry) bool { return e.Rows != "" }) {
		err = fmt.Errorf("no table with the tenant column is safe to allow: %s", strings.Join(d.LeftOut, " "))
	}
	return err
}

func (d drafter) reviewShared() {
	referrers := map[contract.TableName][]string{}
	for _, e := range d.Entries {
		for _, key := range e.keys {
			if to := key.To.Table; !e.IsShared() && !slices.Contains(referrers[to], e.Table.String()) {
				referrers[to] = append(referrers[to], e.Table.String())
			}
		}
	}
	for _, e := range d.Entries {
		switch from := referrers[e.Table]; {
		case !e.IsShared():
		case len(from) > 0:
			d.PointedAt = append(d.PointedAt, e.Table)
			e.review("tenants' rows point here, from %s. If these rows are theirs too, as addresses are, give it rows with a subquery.", strings.Join(from, ", "))
		default:
			e.review("may every tenant read all of this?")
		}
	}
}
