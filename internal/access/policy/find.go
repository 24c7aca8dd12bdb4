package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/access/condition"
	"github.com/dcgen/dcgen/internal/base/fuzzy"

	"github.com/dcgen/dcgen/runtime/contract"
)

// FindTable reads a name as a tool's argument spells it, dotted, and with or without the quotes that the prompt gives it:
// first as it stands, then folded. It finds only the caller's tables, and those that lack only an attribute of
// theirs, for which Resolve gives the reason.
func (v View) FindTable(written string) (contract.TableName, bool) {
	var open contract.TableName
	bare := WithoutQuotes(written)
	for _, text := range slices.Compact([]string{bare, v.Grammar.Fold(bare), written}) {
		for _, name := range v.readings(text) {
			if name.Schema == "" || name.Name == "" || !v.isOpen(name) {
				continue
			}
			if listed := v.listed[v.Key(name)]; listed != nil {
				return listed.Name, true
			}
			if open.IsZero() {
				open = name
			}
		}
	}
	return open, !open.IsZero()
}

var quotedName = regexp.MustCompile(`"(?:[^"]|"")+"` + "|`(?:[^`]|``)+`")

// WithoutQuotes gives shop.Orders for shop."Orders", or for shop.`Orders`.
func WithoutQuotes(written string) string {
	return quotedName.ReplaceAllStringFunc(written, func(quoted string) string {
		quote := quoted[:1]
		return strings.ReplaceAll(quoted[1:len(quoted)-1], quote+quote, quote)
	})
}

// readings lists the ways to split a name, whose last part may itself hold dots.
func (v View) readings(text string) []contract.TableName {
	var names []contract.TableName
	if parts := strings.SplitN(text, ".", 3); len(parts) == 3 {
		names = append(names, contract.TableName{Database: parts[0], Schema: parts[1], Name: parts[2]})
	}
	if schema, name, ok := strings.Cut(text, "."); ok {
		return append(names, contract.TableName{Schema: schema, Name: name})
	}
	return append(names, contract.TableName{Schema: v.Contract.DefaultSchema, Name: text})
}

// Parts is a table's name as Resolve takes it.
func Parts(name contract.TableName) []string { return condition.Parts(name) }

// SuggestTables ends the refusal of a name with the caller's nearest tables, if any are near.
// It looks at no others, so a closed table and a missing one still get the same words.
func (v View) SuggestTables(written string) string {
	bare := written[strings.LastIndex(written, ".")+1:]
	byName := map[string][]string{}
	for _, table := range v.Contract.Tables {
		if v.HasTable(table.Name) {
			byName[table.Name.Name] = append(byName[table.Name.Name], v.SpellTable(table.Name))
		}
	}
	var names []string
	for _, name := range fuzzy.Closest(bare, maps.Keys(byName)) {
		names = append(names, byName[name]...)
	}
	return fuzzy.Ask(names[:min(len(names), 3)])
}

// UnknownTable is NotAllowed with SuggestTables.
func (v View) UnknownTable(written string) Refusal {
	return NotAllowed(written) + Refusal(v.SuggestTables(written))
}
