package policy

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dcgen/dcgen/internal/sql/fragment"
	"github.com/dcgen/dcgen/runtime/contract"
)

// Layer indexes a contract's models. Names are in lower case.
type Layer struct {
	contract.Layer
	models     map[string]*contract.Model
	onTable    map[contract.TableName][]*contract.Model
	identified map[string][]*contract.Model
	joinedFrom map[string][]*contract.Model
	private    map[string]*contract.Metric
}

func (x *index) indexLayer() *Layer {
	l := &Layer{
		models: map[string]*contract.Model{}, onTable: map[contract.TableName][]*contract.Model{},
		identified: map[string][]*contract.Model{}, joinedFrom: map[string][]*contract.Model{}, private: map[string]*contract.Metric{},
	}
	if x.Contract.Layer != nil {
		l.Layer = *x.Contract.Layer
	}
	for i := range l.Models {
		model := &l.Models[i]
		l.models[strings.ToLower(model.Name)] = model
		if model.Query == "" {
			l.onTable[x.Key(model.Table)] = append(l.onTable[x.Key(model.Table)], model)
		}
		for _, entity := range model.Entities {
			if entity.Type != "foreign" && entity.SQL != "" {
				l.identified[entity.Name] = append(l.identified[entity.Name], model)
			}
		}
		for _, join := range model.Joins {
			l.joinedFrom[join.To] = append(l.joinedFrom[join.To], model)
		}
	}
	for i := range l.Private {
		l.private[l.Private[i].Name] = &l.Private[i]
	}
	return l
}

// Layer is never nil.
func (x *index) Layer() *Layer { return x.layer() }

// Model finds a model by name, or returns nil.
func (l *Layer) Model(name string) *contract.Model { return l.models[strings.ToLower(name)] }

// IdentifiedBy lists the models that a join on an entity can lead to.
func (l *Layer) IdentifiedBy(entity string) []*contract.Model { return l.identified[entity] }

// JoinedFrom lists the models that declare a join to one.
func (l *Layer) JoinedFrom(model string) []*contract.Model { return l.joinedFrom[model] }

// ModelsOn lists the models whose rows are a table's.
func (x *index) ModelsOn(table contract.TableName) []*contract.Model {
	return x.layer().onTable[x.Key(table)]
}

// Input finds the metric that a formula names, whoever may use it, or returns nil.
func (x *index) Input(name string) *contract.Metric {
	if metric := x.layer().private[name]; metric != nil {
		return metric
	}
	return x.semantic().metrics[name]
}

// HasModel reports whether the caller can use a model's tables, and the columns of its filter.
func (v View) HasModel(model *contract.Model) bool {
	closed := func(table contract.TableName) bool { return !v.HasTable(table) }
	return !closed(model.Table) && !slices.ContainsFunc(model.AlsoReads, closed) && (model.Filter == "" || v.HasSQL(model.Table, model.Filter))
}

// HasSQL reports whether the caller can use the columns of a table that a template names.
func (v View) HasSQL(table contract.TableName, text string) bool {
	template, err := v.Split(text, false)
	return err == nil && !slices.ContainsFunc(template.Holes, func(hole fragment.Hole) bool {
		if model := v.layer().Model(hole.Reference); model != nil && len(hole.Path) > 0 {
			return !v.HasTable(model.Table) || !v.HasColumn(model.Table, hole.Path[0])
		}
		return hole.Reference == "" && !v.HasColumn(table, hole.Path[0])
	})
}

func (v View) hasAll(reads []contract.Key) bool {
	return !slices.ContainsFunc(reads, func(read contract.Key) bool {
		return !v.HasTable(read.Table) || slices.ContainsFunc(read.Columns, func(column string) bool { return !v.HasColumn(read.Table, column) })
	})
}

// SavedQueries lists those whose metrics the caller can all use.
func (v View) SavedQueries() []contract.SavedQuery {
	return slices.DeleteFunc(slices.Clone(v.layer().SavedQueries), func(q contract.SavedQuery) bool {
		return slices.ContainsFunc(q.Metrics, func(name string) bool { return v.Metric(name) == nil })
	})
}

// parsed is the outcome of reading a piece of the contract's SQL.
type parsed[T any] struct {
	value *T
	err   error
}

// parseKey tells apart the ways in which one text can be read.
type parseKey struct {
	text    string
	variant bool
}

func parseOnce[T any](cache *sync.Map, key parseKey, parse func() (*T, error)) (*T, error) {
	cached, ok := cache.Load(key)
	if !ok {
		value, err := parse()
		cached, _ = cache.LoadOrStore(key, parsed[T]{value, err})
	}
	return cached.(parsed[T]).value, cached.(parsed[T]).err
}

// Split reads a piece of the contract's SQL, once.
func (x *index) Split(text string, safeDivision bool) (*fragment.Template, error) {
	return parseOnce(&x.split, parseKey{text, safeDivision}, func() (*fragment.Template, error) { return fragment.Split(x.Grammar, text, safeDivision) })
}

// Source reads a SELECT or a FROM clause of the contract's, once.
func (x *index) Source(text string, isFrom bool) (*fragment.Source, error) {
	return parseOnce(&x.sources, parseKey{text, isFrom}, func() (*fragment.Source, error) {
		if isFrom {
			return fragment.ParseFrom(x.Grammar, text)
		}
		return fragment.ParseSelect(x.Grammar, text)
	})
}

// DescribeJoin is a relationship's description, with what else a join needs if a model says that To's table keeps a history.
func (v View) DescribeJoin(join *contract.Relationship) string {
	var partitions, window []string
	for _, model := range v.ModelsOn(join.To.Table) {
		for _, f := range model.Fields {
			switch {
			case !v.HasSQL(model.Table, f.SQL):
			case f.Partition && !slices.Contains(partitions, f.SQL):
				partitions = append(partitions, f.SQL)
			case (f.ValidFrom || f.ValidTo) && join.ValidFrom == "" && !slices.Contains(window, f.SQL):
				window = append(window, f.SQL)
			}
		}
	}
	text := join.Description
	if len(partitions) > 0 {
		text += fmt.Sprintf(" %s may have a key once for each %s, so join or filter on that too.", join.To.Table, strings.Join(partitions, " and "))
	}
	if len(window) > 0 {
		text += fmt.Sprintf(" %s has a key once for each period, so keep the row whose %s hold your time.", join.To.Table, strings.Join(window, " and "))
	}
	return strings.TrimSpace(text)
}
