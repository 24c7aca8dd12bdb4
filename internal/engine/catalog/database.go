package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/internal/engine"
	"github.com/dcgen/dcgen/internal/engine/survey"
	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
)

// Database is a live database's structure, which is surveyed as it is needed and then kept.
// As an adapter it describes tables from that survey, which is far quicker than asking for each.
// It is safe for concurrent use only on tables that it has already found.
type Database struct {
	adapter.Adapter
	Grammar *grammar.Grammar
	// Login is nil until the connection's own database is surveyed, and if the engine does not say.
	Login *survey.Login

	surveyor survey.Surveyor
	// bySchema is for a warehouse, where each table costs a request.
	bySchema bool
	// own is the name of the connection's database.
	own    string
	scopes map[survey.Scope][]*survey.Table
	tables map[contract.TableName]*survey.Table
}

// Name is that of the connection's own database, once it has been surveyed. Not every engine has one.
func (d *Database) Name() string { return d.own }

// Survey asks db for nothing yet.
func Survey(db adapter.Adapter, g *grammar.Grammar) (*Database, error) {
	surveyor, ok := db.(survey.Surveyor)
	if !ok {
		return nil, fmt.Errorf("the adapter %T cannot read keys and views; only dcgen's own can", db)
	}
	described, _ := engine.Lookup(db.Dialect())
	return &Database{
		Adapter: db, Grammar: g, surveyor: surveyor, bySchema: described.Kind == engine.Warehouse,
		scopes: map[survey.Scope][]*survey.Table{}, tables: map[contract.TableName]*survey.Table{},
	}, nil
}

func (d *Database) key(name contract.TableName) contract.TableName {
	key := d.Grammar.TableKey
	return contract.TableName{Database: key(name.Database), Schema: key(name.Schema), Name: key(name.Name)}
}

// load surveys at least a scope, once, and returns all that it surveyed.
func (d *Database) load(ctx context.Context, scope survey.Scope) ([]*survey.Table, error) {
	if _, whole := d.scopes[survey.Scope{Database: scope.Database}]; whole || !d.bySchema {
		scope.Schema = ""
	}
	if tables, loaded := d.scopes[scope]; loaded {
		return tables, nil
	}
	found, err := d.surveyor.Survey(ctx, scope)
	if err != nil {
		return nil, fmt.Errorf("reading the database's catalog: %w", err)
	}
	if scope.Database == "" {
		d.own = found.Name
		d.Login = found.Login
	}
	slices.SortFunc(found.Tables, byName)
	for _, table := range found.Tables {
		d.tables[d.key(table.Name)] = table
	}
	d.linkFamilies(found.Tables)
	d.scopes[scope] = found.Tables
	return found.Tables, nil
}

// Find returns a table, or nil if there is none. Each name of one table gives the same pointer.
func (d *Database) Find(ctx context.Context, name contract.TableName) (*survey.Table, error) {
	name = d.local(name)
	if _, err := d.load(ctx, survey.Scope{Database: name.Database, Schema: name.Schema}); err != nil {
		return nil, err
	}
	if table := d.tables[d.key(name)]; table != nil || !d.Grammar.Wildcards || !IsPattern(name.Name) {
		return table, nil
	}
	return d.findPattern(ctx, name)
}

// Known is Find among the tables that have been surveyed so far.
func (d *Database) Known(name contract.TableName) *survey.Table {
	return d.tables[d.key(d.local(name))]
}

// local leaves out the connection's own database.
func (d *Database) local(name contract.TableName) contract.TableName {
	if d.Grammar.TableKey(name.Database) == d.Grammar.TableKey(d.own) {
		name.Database = ""
	}
	return name
}

// In lists the tables of a schema, partitions too.
func (d *Database) In(ctx context.Context, schema Schema) ([]*survey.Table, error) {
	tables, err := d.load(ctx, survey.Scope{Database: schema.Database, Schema: schema.Name})
	if schema.Name == "" {
		return tables, err
	}
	return slices.DeleteFunc(slices.Clone(tables), func(t *survey.Table) bool { return !among([]Schema{schema}, t.Name) }), err
}

// DescribeTable answers from the survey.
func (d *Database) DescribeTable(ctx context.Context, name contract.TableName) ([]contract.Column, error) {
	table, err := d.Find(ctx, name)
	if err != nil {
		return nil, err
	} else if table == nil || len(table.Columns) == 0 {
		return nil, adapter.ErrNoTable
	}
	return table.Columns, nil
}

// Allowed lists the contract's tables, and those that a "*" without a catalog admits today.
func (d *Database) Allowed(ctx context.Context, p *policy.Policy) ([]contract.TableName, error) {
	c := p.Contract
	var names []contract.TableName
	seen := map[contract.TableName]bool{}
	for _, listed := range c.Tables {
		names = append(names, listed.Name)
		seen[p.Key(listed.Name)] = true
	}
	for _, schema := range c.Schemas {
		if !schema.AnyTable {
			continue
		}
		found, err := d.In(ctx, Schema{Database: schema.Database, Name: schema.Name})
		if err != nil {
			return nil, err
		}
		for _, live := range found {
			if !seen[p.Key(live.Name)] && p.Allows(live.Name) && (c.Policy == nil || p.Mentions(live.Name)) {
				seen[p.Key(live.Name)] = true
				names = append(names, live.Name)
			}
		}
	}
	return names, nil
}
