package diag

// ID names a kind of mistake. An id keeps its meaning for good.
type ID string

// Kind is one row of the table of ids.
type Kind struct {
	ID       ID
	Severity Severity
	Purpose  string
	// Finding marks what dcgen verify finds in a database, and the compiler never reports.
	Finding bool
}

// The table of ids, in the order of docs/diagnostics.md.
var (
	Syntax      = define("syntax", Error, "The file is not one well-formed YAML or JSON document in UTF-8, or in UTF-16 with a byte order mark.")
	InputLimit  = define("input-limit", Error, "The file is too large, is nested over 100 deep, or has aliases that expand without bound.")
	MissingFile = define("missing-file", Error, "A file or folder that another file names cannot be read.")
	UnknownKey  = define("unknown-key", Error, "A key is not part of the format.")
	RepeatedKey = define("repeated-key", Error, "A mapping has the same key twice.")
	MissingKey  = define("missing-key", Error, "A required key is absent or empty.")
	WrongType   = define("wrong-type", Error, "A value is of the wrong kind, such as a list where a number belongs.")
	UnknownEnum = define("unknown-enum", Error, "A value is not one of those that its key allows.")
	BadValue    = define("bad-value", Error, "A value is of the right kind but malformed or out of range.")
	Unsupported = define("unsupported", Error, "The file's `format_version`, or something else in it, needs a newer dcgen.")
	BadSource   = define("bad-source", Error, "A file is not the kind of source that it is said to be, or a custom source is missing or fails.")

	NegativeLimit      = define("negative-limit", Error, "A limit, count or weight is below zero.")
	ConflictingKeys    = define("conflicting-keys", Error, "Two keys that exclude each other are both set, such as both principal lists, or both kinds of check.")
	RepeatedName       = define("repeated-name", Error, "Two things of one kind have the same name.")
	TableNotAllowed    = define("table-not-allowed", Error, "A rule, domain, metric, scenario or `access` entry names a table that `allowed_tables` does not admit.")
	UnknownTable       = define("unknown-table", Error, "The catalog has no such table.")
	UnknownColumn      = define("unknown-column", Error, "The catalog has no such column.")
	UnknownMetric      = define("unknown-metric", Error, "A domain, impact or scenario names a metric that is not defined.")
	UnknownRule        = define("unknown-rule", Error, "A scenario names a rule that the contract lacks.")
	BadFilter          = define("bad-filter", Error, "A filter is not one predicate in the contract's dialect.")
	BadMetric          = define("bad-metric", Error, "A formula, a decomposition or a saved query cannot be planned, or leads round a cycle.")
	BoundWithoutColumn = define("bound-without-column", Error, "A result check has `min_value`, `max_value` or `not_null`, but no `column`.")
	MinAboveMax        = define("min-above-max", Error, "A minimum is above its maximum, so that nothing can pass.")
	GoNameClash        = define("go-name-clash", Error, "Two names become one Go name. An entry in `go_names` settles it. Only `generate` reports this.")
	BadAgent           = define("bad-agent", Error, "The `agent` function is missing, cannot be imported or has the wrong type.")

	UnstatedAccess       = define("unstated-access", Error, "The `access` block does not say who has an allowed table's rows.")
	BadCondition         = define("bad-condition", Error, "A `rows` or a `mask` is not one expression about one row, in the contract's dialect.")
	UnknownAttribute     = define("unknown-attribute", Error, "`access.attributes` does not declare the attribute.")
	BadAttribute         = define("bad-attribute", Error, "An attribute is given a value, or compared with a column, of another type, or a list stands outside `IN`.")
	BadOwner             = define("bad-owner", Error, "`owned_by` has no relationship to follow, or several, or leads to shared rows or round a cycle.")
	BadExemption         = define("bad-exemption", Error, "An `unless` has nothing to lift, or no values.")
	FilterOnHiddenColumn = define("filter-on-hidden-column", Error, "A rule asks for a filter on a column that the `access` block hides.")

	LockedPolicy  = define("locked-policy", Warning, "An override would replace or weaken a locked policy, and is ignored. `policy validate` fails on it.")
	IdlePolicy    = define("idle-policy", Warning, "A central policy asserts nothing.")
	MisspeltTool  = define("misspelt-tool", Warning, "A forbidden tool's name is one slip away from that of a real one, so it may never match.")
	ChecksNothing = define("checks-nothing", Error, "A scenario has no assertion, an assertion is empty, or a scenarios folder has no scenario.")
	BadRegex      = define("bad-regex", Error, "A pattern in a scenario is not a regular expression in Python's syntax.")
	BadSchema     = define("bad-schema", Error, "A `json_schema` is not a valid JSON Schema, or refers to something outside itself.")
	UnknownPolicy = define("unknown-policy", Error, "A scenario names a policy that is not built in, and gives no patterns.")
	NeedsContract = define("needs-contract", Error, "A scenario asserts on guarded queries, and the project has no contract.")

	UnenforceableLimit  = define("unenforceable-limit", Warning, "The dialect's engine gives no figure to hold this limit against.")
	MetricBlockedColumn = define("metric-blocked-column", Warning, "A metric uses a column that a rule blocks, so the guard refuses it.")
	MetricLimitedColumn = define("metric-limited-column", Warning, "A metric uses a hidden column, and so is refused, or a masked one, and so measures the mask.")
	UnusedAttribute     = define("unused-attribute", Warning, "No `rows`, `mask` or `unless` names an attribute.")
	UntranslatedMetric  = define("untranslated-metric", Warning, "A metric has no definition that dcgen can plan. Agents can look it up, but dcgen cannot check or run it.")
	RuleNeverFires      = define("rule-never-fires", Warning, "No query can break the rule.")
	UncoveredTable      = define("uncovered-table", Warning, "A filter rule without `table` skips an allowed table, which lacks its column.")
	UnusedRelationship  = define("unused-relationship", Warning, "A relationship joins a table that is not allowed, so it is left out.")
	MisspeltTable       = define("misspelt-table", Warning, "An entry of `tables` is ignored, and looks like a slip: the catalog lacks the table, or its schema is one letter from an allowed one.")
	NotImported         = define("not-imported", Warning, "Part of another tool's source cannot be read or does not match the catalog, so it is left out.")
	IgnoredPath         = define("ignored-path", Warning, "A source has `inline` beside `path`, so its file is not read.")
	ShutOutCaller       = define("shut-out-caller", Warning, "`values_by_principal` lacks a caller whom the contract names elsewhere, or has the key `*`, which is no wildcard.")
	UnusedState         = define("unused-state", Warning, "A `.contractops` folder holds baselines, policies or other state that a project with a `dcgen.yaml` does not read.")
	WritesSeemOpen      = define("writes-seem-open", Warning, "`forbidden_operations` leaves out a write, as if to allow it. dcgen runs none.")
	UnusedAcceptance    = define("unused-acceptance", Warning, "An entry of `accept` matches no warning, or no finding.")
)

// The findings of dcgen verify.
var (
	LeakyView        = finding("leaky-view", "An allowed view shows rows or columns that a table under it keeps from the caller.")
	UnreadableView   = finding("unreadable-view", "It is not known what an allowed view reads.")
	LeakyPartition   = finding("leaky-partition", "An allowed partition, child table or parent shows what its relative keeps from the caller.")
	LeakyColumn      = finding("leaky-column", "A generated column is made from a hidden, masked or blocked one.")
	SharedTenantData = finding("shared-tenant-data", "Every caller has the rows of a table with a tenant column, or with a foreign key to a table whose rows are limited, or a column that is named like one.")
	AmbiguousOwner   = finding("ambiguous-owner", "`owned_by` follows columns that are not a unique key of the parent, so a row may have parents in two tenants.")
	LooseCollation   = finding("loose-collation", "A tenant column ignores letter case, accents or trailing spaces, so two tenants can match one value.")
	UnindexedTenant  = finding("unindexed-tenant", "No index starts with a tenant column.")
	BrokenCondition  = finding("broken-condition", "The engine cannot run a table's `rows`, `owned_by` or `mask`.")
	UnusableTable    = finding("unusable-table", "An allowed table is missing, or the login cannot plan a query on it.")
	CatalogDrift     = finding("catalog-drift", "A table's columns are not those of the catalog.")
	WritableLogin    = finding("writable-login", "The login can change data or the schema.")
)

var kinds []Kind

func define(id ID, severity Severity, purpose string) ID {
	kinds = append(kinds, Kind{ID: id, Severity: severity, Purpose: purpose})
	return id
}

func finding(id ID, purpose string) ID {
	kinds = append(kinds, Kind{ID: id, Severity: Error, Purpose: purpose, Finding: true})
	return id
}

// Kinds returns the table of ids.
func Kinds() []Kind { return kinds }

// Kind finds an id's row. One that the table lacks is an error.
func (id ID) Kind() Kind {
	for _, kind := range kinds {
		if kind.ID == id {
			return kind
		}
	}
	return Kind{ID: id, Severity: Error}
}

// Acceptable reports whether a contract may accept what has this id.
func (k Kind) Acceptable() bool {
	return k.Finding || k.Severity == Warning && k.ID != UnusedAcceptance
}
