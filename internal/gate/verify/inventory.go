package verify

import (
	"context"
	"slices"

	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/internal/engine/catalog"
	"github.com/dcgen/dcgen/internal/engine/survey"
	"github.com/dcgen/dcgen/runtime/contract"
)

type verifier struct {
	policy *policy.Policy
	db     *catalog.Database

	open []*table
	// opened finds an open table by the database's.
	opened map[*survey.Table]*table
	// missing are the contract's tables that the database lacks.
	missing []contract.TableName
	callers []policy.View
	// tenantNames gives, for a column's squeezed name, a table in which that is the tenant column.
	tenantNames map[string]*table
	// limitedNames finds a table whose rows are limited by its squeezed name.
	limitedNames map[string]*table

	definitions map[*survey.Table]*definition
	findings    []Finding
	reported    map[[2]string]bool
	unchecked   []string
}

// table is an open table, as the contract and the database each have it.
type table struct {
	*policy.Table
	live *survey.Table
	// limitsRows says that a condition keeps some of its rows from some caller.
	limitsRows bool
	// conditions are the parts of its rows that compile, by the text of the whole.
	conditions    map[string][]need
	tenantColumns []contract.Column
}

func takeInventory(ctx context.Context, c *contract.Contract, db *catalog.Database) (*verifier, error) {
	v := &verifier{
		policy: policy.New(c, db.Grammar).WithDatabase(db), db: db,
		opened: map[*survey.Table]*table{}, tenantNames: map[string]*table{}, limitedNames: map[string]*table{},
		definitions: map[*survey.Table]*definition{}, reported: map[[2]string]bool{},
	}
	names, err := db.Allowed(ctx, v.policy)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := v.add(ctx, name); err != nil {
			return nil, err
		}
	}
	for _, t := range v.open {
		if err := v.readConditions(ctx, t); err != nil {
			return nil, err
		}
		if t.limitsRows {
			v.limitedNames[fuzzy.Squeeze(t.Name.Name)] = t
		}
	}
	v.chooseCallers()
	return v, nil
}

func (v *verifier) add(ctx context.Context, name contract.TableName) error {
	live, err := v.db.Find(ctx, name)
	switch {
	case err != nil, v.opened[live] != nil:
		return err
	case live == nil, len(live.Columns) == 0:
		v.missing = append(v.missing, name)
		return nil
	}
	stored, err := v.policy.Stored(ctx, name)
	if err != nil {
		return err
	}
	t := &table{Table: stored, live: live}
	v.open = append(v.open, t)
	v.opened[live] = t
	return nil
}

// stranger stands for every caller whom the contract does not name.
const stranger = "someone@dcgen.invalid"

func (v *verifier) chooseCallers() {
	for _, principal := range append([]string{stranger}, v.policy.Principals()...) {
		ordinary := v.policy.Ordinary(principal)
		for _, caller := range append([]contract.Caller{ordinary}, v.policy.EachExempted(ordinary)...) {
			v.callers = append(v.callers, v.policy.For(caller))
		}
	}
}

// relatives lists the open tables of a table's family, itself included.
func (v *verifier) relatives(live *survey.Table) []*table {
	var found []*table
	for _, member := range slices.Concat([]*survey.Table{live}, v.db.Ancestors(live), v.db.Descendants(live)) {
		if t := v.opened[member]; t != nil {
			found = append(found, t)
		}
	}
	return found
}

func (v *verifier) key(column string) string { return v.policy.Grammar.ColumnKey(column) }

func (v *verifier) keys(columns []string) []string {
	keys := make([]string, len(columns))
	for i, column := range columns {
		keys[i] = v.key(column)
	}
	return keys
}
