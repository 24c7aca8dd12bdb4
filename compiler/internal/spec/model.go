package spec

import "github.com/dcgen/dcgen/internal/yamlfile"

// Model is the YAML form of a semantic source, and what every other kind of
// source is read into.
type Model struct {
	Metrics       []Metric       `yaml:"metrics"`
	Tables        []Table        `yaml:"tables"`
	Relationships []Relationship `yaml:"relationships"`
	Impacts       []Impact       `yaml:"metric_impacts"`
}

func (m *Model) merge(other *Model) {
	m.Metrics = append(m.Metrics, other.Metrics...)
	m.Tables = append(m.Tables, other.Tables...)
	m.Relationships = append(m.Relationships, other.Relationships...)
	m.Impacts = append(m.Impacts, other.Impacts...)
}

// Catalog is every column of every table.
type Catalog struct {
	Tables []Table `yaml:"tables,required"`
}

// Table describes a table.
type Table struct {
	Database    yamlfile.String `yaml:"database"`
	Schema      yamlfile.String `yaml:"schema,required"`
	Table       yamlfile.String `yaml:"table,required"`
	Description string          `yaml:"description"`
	Columns     []Column        `yaml:"columns"`
}

// Column describes a column.
type Column struct {
	Name        yamlfile.String `yaml:"name,required"`
	Type        string          `yaml:"type"`
	Description string          `yaml:"description"`
}

// Metric is an agreed way to compute a number.
type Metric struct {
	Name          yamlfile.String            `yaml:"name,required"`
	Description   string                     `yaml:"description"`
	SQL           yamlfile.String            `yaml:"sql_expression"`
	SourceModel   yamlfile.String            `yaml:"source_model"`
	Filters       Names                      `yaml:"filters"`
	Domains       yamlfile.OneOrMany[string] `yaml:"domains"`
	Tier          yamlfile.OneOrMany[string] `yaml:"tier"`
	IndicatorKind string                     `yaml:"indicator_kind"`
	Stewardship   `yaml:",inline"`
}

// Relationship is a join.
type Relationship struct {
	From           yamlfile.Value[Names] `yaml:"from,required"`
	To             yamlfile.Value[Names] `yaml:"to,required"`
	Type           yamlfile.String       `yaml:"type" enum:"many_to_one,one_to_one,one_to_many,many_to_many"`
	Description    string                `yaml:"description"`
	RequiredFilter yamlfile.String       `yaml:"required_filter"`
	Preferred      bool                  `yaml:"preferred"`
}

// Impact says that one metric moves another.
type Impact struct {
	From         yamlfile.String `yaml:"from,required"`
	To           yamlfile.String `yaml:"to,required"`
	Direction    string          `yaml:"direction"`
	Confidence   string          `yaml:"confidence"`
	Evidence     string          `yaml:"evidence"`
	Description  string          `yaml:"description"`
	LastReviewed yamlfile.String `yaml:"last_reviewed"`
}
