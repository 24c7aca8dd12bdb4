// Package draft writes a first project for tables that already exist.
package draft

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/dcgen/dcgen/internal/engine"
	"github.com/dcgen/dcgen/internal/engine/catalog"
	"github.com/dcgen/dcgen/internal/engine/dialects"
	"github.com/dcgen/dcgen/internal/engine/survey"
	"github.com/dcgen/dcgen/internal/load/catalogfile"
	"github.com/dcgen/dcgen/internal/load/dbtmanifest"
	"github.com/dcgen/dcgen/internal/sql/fragment"
	"github.com/dcgen/dcgen/internal/sql/grammar"
	"github.com/dcgen/dcgen/runtime/contract"
)

// Project is what a draft is made from.
type Project struct {
	Name, Dialect string
	// Source and URL are as the project's files should spell them. Either may be empty.
	Source, URL string
	// SourceType is dbt, cube, ossie or odcs, if there is a Source.
	SourceType string
	// DefaultSchema is needed if the Source has tables with no schema.
	DefaultSchema string
	// Tables have their columns unless there is a Source.
	Tables []*survey.Table
	Joins  []contract.Relationship
	// Access is nil unless the draft is for a tenant column.
	Access *Access
	// Go says that the project is in a Go module.
	Go bool
}

// FromDBT takes the tables that dbt builds, and leaves its raw sources closed.
// The Dialect is dbt's name for the adapter, unless dcgen has another for it.
func FromDBT(path string) (Project, error) {
	manifest, err := dbtmanifest.Read(path)
	if err != nil {
		return Project{}, err
	}
	p := Project{Name: manifest.Project, Dialect: manifest.Adapter}
	if described, known := engine.ForDBTAdapter(manifest.Adapter); known {
		p.Dialect = described.Name
	}
	for _, t := range manifest.Tables() {
		if t.Kind != dbtmanifest.Source {
			p.Tables = append(p.Tables, &survey.Table{Table: contract.Table{Name: contract.TableName{Schema: t.Schema, Name: t.Name}}})
		}
	}
	return p, nil
}

type schema struct {
	Name   string
	Tables []string
}

// page is what the templates are given.
type page struct {
	Project
	Schemas []schema
	// First is the table of the example metric and scenario: as a contract, a tool and a query each name it.
	First, FirstPlain, FirstSQL string
}

// Files returns each file's content by its path. A project with no Dialect is the sample, which brings its own tables.
func (p Project) Files() (map[string][]byte, error) {
	if p.Dialect == "" {
		return render("init", page{Project: p})
	}
	data := page{Project: p, Schemas: p.schemas()}
	if len(data.Schemas) == 0 {
		return nil, errors.New("there is no table to write a contract for")
	}
	first := contract.TableName{Schema: data.Schemas[0].Name, Name: data.Schemas[0].Tables[0]}
	if p.Access != nil {
		first = p.Access.first()
	}
	d, _ := dialects.Lookup(p.Dialect)
	data.Name = cmp.Or(p.Name, first.Schema)
	data.First = dotted(first)
	data.FirstPlain = first.String()
	data.FirstSQL = spell(d.Grammar(), first.Schema, p.Source != "") + "." + spell(d.Grammar(), first.Name, p.Source != "")
	files, err := render("draft", data)
	if err != nil {
		return nil, err
	}
	if p.Go {
		delete(files, "scenarios/count.yaml")
	} else {
		delete(files, "scenarios/columns.yaml")
	}
	if p.Source != "" {
		delete(files, "semantic.yml")
		return files, nil
	}
	files["catalog.yml"], err = catalogfile.Catalog{Tables: p.Tables, HasStructure: true}.Marshal()
	return files, err
}

// spell writes a name in SQL, quoted only if it must be. One from dbt is unfolded: the engine folds it, as it did dbt's.
func spell(g *grammar.Grammar, name string, unfolded bool) string {
	parsed, _ := fragment.Parse(g, name)
	if read, bare := parsed.BareColumn(); bare && (read == name || unfolded && read == g.Fold(name)) {
		return name
	}
	return g.QuoteName(name)
}

func (p Project) schemas() []schema {
	bySchema := map[string][]string{}
	for _, t := range p.Tables {
		if canBeNamed(t) && (p.Access == nil || p.Access.entries[t.Name] != nil) {
			bySchema[t.Name.Schema] = append(bySchema[t.Name.Schema], t.Name.Name)
		}
	}
	var schemas []schema
	for _, name := range slices.Sorted(maps.Keys(bySchema)) {
		schemas = append(schemas, schema{name, slices.Compact(slices.Sorted(slices.Values(bySchema[name])))})
	}
	return schemas
}

// canBeNamed is false of a table whose name would open its whole schema.
func canBeNamed(t *survey.Table) bool { return t.Name.Name != "*" }

// FromDatabase takes the tables of some schemas, or of all. With a tenant column it drafts an access block too.
func FromDatabase(ctx context.Context, db *catalog.Database, schemas []catalog.Schema, tenant string) (p Project, err error) {
	p.Dialect = db.Dialect()
	if p.Tables, err = db.Tables(ctx, schemas); err != nil {
		return p, err
	}
	if len(p.Tables) > 0 && p.Tables[0].Name.Schema == "public" {
		// That schema's name says nothing of what is in it.
		p.Name = db.Name()
	}
	allowed := slices.DeleteFunc(slices.Clone(p.Tables), func(t *survey.Table) bool { return !canBeNamed(t) })
	if tenant != "" {
		if p.Access, err = draftAccess(ctx, db, allowed, tenant); err != nil {
			return p, err
		}
		allowed = slices.DeleteFunc(allowed, func(t *survey.Table) bool { return p.Access.entries[t.Name] == nil })
	}
	isAllowed := map[contract.TableName]bool{}
	for _, t := range allowed {
		isAllowed[t.Name] = true
	}
	for _, t := range allowed {
		for _, key := range foreignKeys(db, t) {
			if isAllowed[key.To.Table] {
				p.Joins = append(p.Joins, contract.Relationship{From: contract.Key{Table: t.Name, Columns: key.Columns}, To: key.To})
			}
		}
	}
	return p, nil
}

// foreignKeys gives a child table those of its ancestors too, which it does not inherit but is meant to keep.
func foreignKeys(db *catalog.Database, t *survey.Table) []survey.ForeignKey {
	keys := slices.Clone(t.ForeignKeys)
	for _, ancestor := range db.Ancestors(t) {
		for _, key := range ancestor.ForeignKeys {
			if !slices.ContainsFunc(keys, key.Equal) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
