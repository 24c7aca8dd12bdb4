// Package prompt describes a contract to a model.
package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/runtime/contract"
)

// Write returns the XML for one caller.
func Write(v policy.View) string {
	sections := []section{
		{"tables", "Find the others through lookup_domain, list_metrics and lookup_relationships.", tables(v), 6000},
		{"access", "describe_table marks the masked columns of each table.", access(v), 1000},
		{"required_filters", "describe_table gives the filters of each table.", filters(v), 2500},
		{"rules", "inspect_query checks a query against every rule.", rules(v), 4000},
		{"definitions", "Call list_metrics and lookup_domain.", definitions(v), 2500},
		{"joins", "Call lookup_relationships.", joins(v), 2000},
		{"limits", "", limits(v.Contract), 1000},
	}
	spare := 0
	for _, s := range sections {
		spare += max(s.share-s.size(), 0)
	}
	body := "\n" + element("instructions", instructions)
	for _, s := range sections {
		borrowed := min(spare, max(s.size()-s.share, 0))
		spare -= borrowed
		if len(s.lines) > 0 {
			body += "\n" + s.write(s.share+borrowed)
		}
	}
	return wrap(v.Contract, body)
}

const instructions = "Send one read-only SELECT at a time, naming tables as schema.table. " +
	"Use a defined metric instead of your own formula. A refusal says what to change."

func wrap(c *contract.Contract, body string) string {
	return element("data_contract", body+"\n",
		"name", fmt.Sprintf("%.60s", c.Name), "dialect", c.Dialect, "default_schema", fmt.Sprintf("%.60s", c.DefaultSchema))
}

// many is the number of names from which a list gives way to a count.
const many = 40

func schemaName(database, schema string) string {
	return strings.TrimPrefix(database+"."+schema, ".")
}

func tables(v policy.View) []string {
	names := map[contract.TableName][]string{}
	for _, table := range v.Contract.Tables {
		if v.HasTable(table.Name) {
			key := v.Key(contract.TableName{Database: table.Name.Database, Schema: table.Name.Schema})
			names[key] = append(names[key], v.Spell(table.Name.Name))
		}
	}
	// Several entries may name one schema, each with a description of its own tables.
	descriptions := map[contract.TableName][]string{}
	for _, schema := range v.Contract.Schemas {
		key := v.Key(contract.TableName{Database: schema.Database, Schema: schema.Name})
		description := fmt.Sprintf("%.300s", schema.Description)
		if schema.Access.Admits(v.Principal) && description != "" && !slices.Contains(descriptions[key], description) {
			descriptions[key] = append(descriptions[key], description)
		}
	}
	var heads, rest []string
	seen := map[contract.TableName]bool{}
	for _, schema := range v.Contract.Schemas {
		key := v.Key(contract.TableName{Database: schema.Database, Schema: schema.Name})
		open := schema.AnyTable && v.HasTable(key)
		if !schema.Access.Admits(v.Principal) || !open && (seen[key] || len(names[key]) == 0) {
			continue
		}
		name := schemaName(schema.Database, schema.Name)
		var chunks []string
		for chunk := range slices.Chunk(names[key], many) {
			if !seen[key] {
				chunks = append(chunks, text(strings.Join(chunk, ", ")))
			}
		}
		seen[key] = true
		count := ""
		if open {
			chunks = append([]string{"any table"}, chunks...)
		} else if len(chunks) > 1 {
			count = fmt.Sprint(len(names[key]))
		}
		heads = append(heads, element("schema", chunks[0], "name", name, "preferred", flag(schema.Preferred),
			"tables", count, "description", fmt.Sprintf("%.1200s", strings.Join(descriptions[key], "; "))))
		delete(descriptions, key)
		for _, chunk := range chunks[1:] {
			rest = append(rest, element("schema", chunk, "name", name))
		}
	}
	return append(heads, rest...)
}

func flag(set bool) string {
	if set {
		return "true"
	}
	return ""
}

// access says what the access block does for the caller, and nothing of how: no condition, mask, attribute or hidden column.
func access(v policy.View) []string {
	var masked []string
	limited := false
	for _, table := range v.Contract.Tables {
		terms, _ := v.Terms(table.Name)
		if !terms.Any() || !v.HasTable(table.Name) {
			continue
		}
		limited = limited || terms.LimitsRows()
		var columns []string
		for _, mask := range terms.Masks {
			if v.HasColumn(table.Name, mask.Name) {
				columns = append(columns, v.Spell(mask.Name))
			}
		}
		if len(columns) > 0 {
			masked = append(masked, element("masked", text(strings.Join(columns, ", ")), "table", v.SpellTable(table.Name)))
		}
	}
	var lines []string
	if limited {
		advice := "Write no filter for their tenant or account"
		if len(filters(v)) > 0 {
			advice += " beyond the required filters"
		}
		lines = append(lines, element("rows", "Every table already holds only the rows that this user may see. "+advice+
			". Nobody else's rows can be read, so never present a result as another's."))
	}
	if len(masked) > 0 {
		lines = append(lines, element("columns", "A masked column holds a stand-in for its real value, also in filters, joins and sorts."))
	}
	return append(lines, masked...)
}

// filters lists the caller's own values, once for all the tables that share them.
func filters(v policy.View) []string {
	var conditions []string
	tables := map[string][]string{}
	for _, rule := range v.Rules() {
		if rule.Enforcement == contract.Log || rule.Query == nil || rule.Query.RequiredFilterValues == nil {
			continue
		}
		check := rule.Query.RequiredFilterValues
		filter := policy.Filter{Column: v.ColumnOf(rule.Table, check.Column), Values: policy.ValuesOf(check, v.Principal)}
		if len(filter.Values) == 0 {
			continue
		}
		condition, table := v.Predicate(v.Spell(check.Column), filter), rule.Table.String()
		if table == "" {
			table = "every table with this column"
		}
		if tables[condition] == nil {
			conditions = append(conditions, condition)
		}
		tables[condition] = append(tables[condition], table)
	}
	var lines []string
	for _, condition := range conditions {
		on := strings.Join(tables[condition], ", ")
		if len(tables[condition]) > many/2 {
			on = fmt.Sprintf("%d tables; see describe_table", len(tables[condition]))
		}
		lines = append(lines, element("filter", text(condition), "on_every_use_of", on))
	}
	return lines
}

func rules(v policy.View) []string {
	var lines []string
	for _, level := range []contract.Enforcement{contract.Block, contract.Warn} {
		for _, rule := range v.Rules() {
			if rule.Enforcement == level {
				lines = append(lines, element("rule", prose(rule.Description),
					"name", rule.Name, "level", string(level), "table", rule.Table.String(), "requires", demands(v, rule)))
			}
		}
	}
	return lines
}

// demands spells out a rule's checks, which its description need not.
func demands(v policy.View, rule *contract.Rule) string {
	hidden := func(column string) bool { return isHidden(v, rule.Table, column) }
	var list []string
	add := func(when bool, format string, args ...any) {
		if when {
			list = append(list, fmt.Sprintf(format, args...))
		}
	}
	if q := rule.Query; q != nil {
		add(q.RequiredFilter != "", "a filter on %s", q.RequiredFilter)
		if q.RequiredFilterValues != nil {
			add(true, "your own values of %s", q.RequiredFilterValues.Column)
		}
		blocked := slices.DeleteFunc(slices.Clone(q.BlockedColumns), hidden)
		add(len(blocked) > 0, "no use of %s", strings.Join(blocked, ", "))
		add(q.NoSelectStar, "no SELECT *")
		add(q.RequireLimit, "a LIMIT")
		add(q.UseMetrics, "each metric's own filters, which query_metric adds")
		if q.MaxJoins != nil {
			add(true, "at most %d joins", *q.MaxJoins)
		}
	}
	if r := rule.Result; r != nil {
		if !hidden(r.Column) {
			add(r.Min != "", "%s at least %s", r.Column, r.Min)
			add(r.Max != "", "%s at most %s", r.Column, r.Max)
			add(r.NotNull, "%s never NULL", r.Column)
		}
		if r.MinRows != nil {
			add(true, "at least %d rows", *r.MinRows)
		}
		if r.MaxRows != nil {
			add(true, "at most %d rows", *r.MaxRows)
		}
	}
	return strings.Join(list, "; ")
}

// isHidden reports whether a rule's column is hidden in its table or, for a rule without one, in any.
func isHidden(v policy.View, table contract.TableName, column string) bool {
	if !table.IsZero() || v.Contract.Policy == nil {
		return v.Hides(table, column)
	}
	return slices.ContainsFunc(v.Contract.Policy.Tables, func(t contract.TablePolicy) bool { return v.Hides(t.Table, column) })
}

func definitions(v policy.View) []string {
	var lines []string
	metrics := v.Metrics()
	if len(metrics) > many/2 {
		lines = append(lines, element("metrics", "Call list_metrics.", "count", fmt.Sprint(len(metrics))))
		metrics = nil
	}
	for _, domain := range v.Domains() {
		lines = append(lines, element("domain", prose(domain.Summary), "name", domain.Name, "metrics", fmt.Sprint(len(domain.Metrics))))
	}
	for _, metric := range metrics {
		lines = append(lines, element("metric", prose(metric.Description), "name", metric.Name, "cannot_run", flag(metric.Untranslated != "")))
	}
	return lines
}

func joins(v policy.View) []string {
	var preferred, others []string
	end := func(key contract.Key) string {
		columns := make([]string, len(key.Columns))
		for i, column := range key.Columns {
			columns[i] = v.Spell(column)
		}
		return v.SpellTable(key.Table) + "(" + strings.Join(columns, ", ") + ")"
	}
	for i := range v.Contract.Relationships {
		join := &v.Contract.Relationships[i]
		if !v.HasJoin(join) {
			continue
		}
		line := element("join", prose(v.DescribeJoin(join)), "from", end(join.From), "to", end(join.To), "type", string(join.Type),
			"preferred", flag(join.Preferred), "required_filter", join.RequiredFilter, "valid_from", join.ValidFrom, "valid_to", join.ValidTo)
		if join.Preferred {
			preferred = append(preferred, line)
		} else {
			others = append(others, line)
		}
	}
	return append(preferred, others...)
}

func limits(c *contract.Contract) []string {
	l := c.Limits
	rows := l.ResultRows
	if rows == 0 {
		rows = contract.DefaultResultRows
	}
	lines := []string{element("budget", "",
		"max_result_rows", fmt.Sprint(rows), "max_retries", optional(l.Retries), "max_rows_scanned", optional(l.RowsScanned),
		"cost_limit_usd", optional(l.CostUSD), "token_budget", optional(l.Tokens),
		"max_query_time", optional(l.QueryTime), "max_duration", optional(l.Duration))}
	if len(c.ForbiddenOperations) > 0 {
		lines = append(lines, element("forbidden_operations", prose(strings.Join(c.ForbiddenOperations, ", "))))
	}
	if len(c.AllowedFunctions) > 0 {
		lines = append(lines, element("extra_functions", prose(strings.Join(c.AllowedFunctions, ", "))))
	}
	return lines
}

func optional[T any](limit *T) string {
	if limit == nil {
		return ""
	}
	return fmt.Sprint(*limit)
}
