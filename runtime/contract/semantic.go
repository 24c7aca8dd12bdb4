package contract

// Stewardship says who answers for a definition and when they last checked it.
type Stewardship struct {
	BusinessOwner    string
	OperationalOwner string
	// LastReviewed is a date as 2006-01-02, or empty for never.
	LastReviewed string
}

// Domain is a business area.
type Domain struct {
	Name        string
	Summary     string
	Description string
	// Metrics are those that the domain lists and those that list it.
	Metrics []string
	Tables  []TableName
	Stewardship
}

// Metric is an agreed way to compute a number.
type Metric struct {
	Name        string
	Description string
	// SQL is an aggregate expression over Table, in the contract's dialect.
	SQL string
	// Table is zero when the source names none.
	Table TableName
	// Alias is what SQL and Filters call Table, as in SUM(o.amount), or empty.
	Alias string
	// TimeColumn is the column or dimension of Table that a time grain applies to by default.
	TimeColumn string
	// Filters are predicates over Table that must all hold.
	Filters []string
	// Domains are those that the metric lists and those that list it.
	Domains       []string
	Tier          []string
	IndicatorKind string
	// Untranslated is why the metric cannot be run, or empty when it can.
	Untranslated string
	Stewardship
}

// Cardinality says how many rows meet across a relationship, read From to To.
type Cardinality string

// The cardinalities of a relationship.
const (
	ManyToOne  Cardinality = "many_to_one"
	OneToOne   Cardinality = "one_to_one"
	OneToMany  Cardinality = "one_to_many"
	ManyToMany Cardinality = "many_to_many"
)

// Key is one end of a relationship.
type Key struct {
	Table   TableName
	Columns []string
}

// Relationship is a declared join.
type Relationship struct {
	From, To    Key
	Type        Cardinality
	Description string
	// RequiredFilter is a predicate that queries over this join should carry.
	RequiredFilter string
	Preferred      bool
}

// Impact records that one metric moves another.
type Impact struct {
	From, To     string
	Direction    string
	Confidence   string
	Evidence     string
	Description  string
	LastReviewed string
}
