package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/runtime/contract"
)

// Stranger says why tables are closed to a caller whose principal or attributes were
// left out or misspelt, or is empty if that is not so. It is for whoever runs dcgen:
// the agent's own refusals do not tell a closed table from a missing one.
func Stranger(v View) string {
	return cmp.Or(lackingAttributes(v), unknownPrincipal(v.Contract, v.Principal))
}

// lackingAttributes gives each different reason for which the access block closes a table.
func lackingAttributes(v View) string {
	var reasons, told []string
	for table, err := range v.closedTables {
		if !slices.Contains(told, err.Error()) {
			told = append(told, err.Error())
			reasons = append(reasons, fmt.Sprintf("%s is closed: %v", table, err))
		}
	}
	return strings.Join(reasons, "; ")
}

// closedTables yields each table that the access block closes to the caller, with the reason.
func (v View) closedTables(yield func(contract.TableName, error) bool) {
	if v.Contract.Policy == nil {
		return
	}
	for _, policy := range v.Contract.Policy.Tables {
		if _, err := v.terms(policy.Table, len(v.policies)); err != nil && !yield(policy.Table, err) {
			return
		}
	}
}

func unknownPrincipal(c *contract.Contract, principal string) string {
	shutOut := false
	for _, rule := range c.Rules {
		if rule.Query == nil || rule.Query.RequiredFilterValues == nil {
			continue
		}
		if _, named := rule.Query.RequiredFilterValues.ByPrincipal[principal]; named && principal != "" {
			return ""
		}
		shutOut = shutOut || rule.Enforcement == contract.Block && rule.Scope.Covers(principal)
	}
	if principal != "" {
		if !shutOut {
			return ""
		}
		return fmt.Sprintf("no values_by_principal names %q, so the tables under that rule and their metrics are closed", principal)
	}
	if shutOut || slices.ContainsFunc(c.Tables, func(t contract.Table) bool { return !t.Access.Admits("") }) ||
		slices.ContainsFunc(c.Schemas, func(s contract.Schema) bool { return s.AnyTable && !s.Access.Admits("") }) {
		return "no principal is given, so the tables that need one and their metrics are closed"
	}
	return ""
}

// Lacks gives the first reason for which a table that is otherwise the caller's is closed for an attribute. The agent may be told it.
func (v View) Lacks() error {
	for table, err := range v.closedTables {
		if v.isOpen(table) {
			return err
		}
	}
	return nil
}
