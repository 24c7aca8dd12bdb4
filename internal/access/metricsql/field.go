package metricsql

import (
	"errors"
	"slices"
	"strings"

	"github.com/dcgen/dcgen/internal/access/policy"
	"github.com/dcgen/dcgen/internal/access/routes"
	"github.com/dcgen/dcgen/internal/base/fuzzy"
	"github.com/dcgen/dcgen/internal/sql/sqltype"
	"github.com/dcgen/dcgen/runtime/contract"
)

// metricTime stands for each metric's own time.
const metricTime = "metric_time"

// field is a column, a dimension or an entity that a measure reaches.
type field struct {
	hop  *hop
	name string
	// sql is a template, or empty for a column.
	sql  string
	time bool
	// ownGrain is the shortest period that the time tells apart, if its model says. grain or part is what was asked for.
	ownGrain, grain, part string
	// keepsName says that the result's column is called what the request wrote.
	keepsName bool
	// total is set for another metric's value, which is joined on the rest of the field.
	total *total
}

// total is a metric, grouped by a name.
type total struct {
	metric *contract.Metric
	by     string
}

// errUnknown sends the search for a name on to its next meaning.
var errUnknown = errors.New("no such field")

// find resolves a name as a request writes it.
func (s *scope) find(written string) (field, error) {
	if f, ok := s.found[written]; ok {
		return f, nil
	}
	f, err := s.lookUp(written)
	if bare := policy.WithoutQuotes(written); errors.Is(err, errUnknown) && bare != written {
		f, err = s.lookUp(bare)
	}
	if errors.Is(err, errUnknown) {
		return field{}, s.unknown(written)
	} else if err != nil {
		return field{}, err
	}
	f.time = f.time || f.total == nil && f.hop == s.roots[0] && f.name == s.measure.Time
	s.found[written] = f
	return f, nil
}

// lookUp tries each meaning of a name in turn.
func (s *scope) lookUp(written string) (field, error) {
	for _, meaning := range []func(string) (field, error){
		s.ofOwnTable, s.asMetricTime, s.byEntities, s.ofModelOrView, s.withSuffix, s.byRole, s.byRelationships, s.ofNearestModel,
		s.withDots, s.asTotal, s.acrossFanOut,
	} {
		if f, err := meaning(written); !errors.Is(err, errUnknown) {
			return f, err
		}
	}
	return field{}, errUnknown
}

func (s *scope) unknown(written string) error {
	names, _ := s.groupNames()
	return mistake("%.100q is no column or dimension of %s, or of a table within %d declared joins of it%s lookup_metric lists what %s can be grouped by; for anything else, use run_query",
		written, s.roots[0].table, routes.MaxHops, endOfSentence(fuzzy.Ask(fuzzy.Closest(written, slices.Values(names)))), s.metric)
}

func endOfSentence(question string) string {
	if question == "" {
		return ";"
	}
	return question
}

// findReference resolves what stands between braces in the contract's SQL, which may also be "metric by name".
func (s *scope) findReference(reference string) (field, error) {
	name, by, isTotal := strings.Cut(reference, " by ")
	if !isTotal {
		f, err := s.find(s.entityFirst(reference))
		if err == nil && s.followsMetricFlow() && strings.EqualFold(reference, metricTime) {
			f.grain = s.defaultGrain
		}
		return f, err
	}
	metric := s.policy.Input(strings.TrimSpace(name))
	if metric == nil {
		return field{}, s.cannotRun("it uses the metric %s, which is not in the contract", name)
	}
	return s.totalBy(metric, strings.TrimSpace(by))
}

// entityFirst marks a name that dbt means for an entity, which a column of the same name must not stand in for.
func (s *scope) entityFirst(name string) string {
	if s.followsMetricFlow() {
		if _, ok := entityField(s.roots[0], name); ok {
			return entityMark + name
		}
	}
	return name
}

const entityMark = "__"

// asTotal reads listing__bookings, which is the metric bookings for the row's listing.
func (s *scope) asTotal(written string) (field, error) {
	cut := strings.LastIndex(written, "__")
	if cut < 0 || s.view.Metric(written[cut+2:]) == nil {
		return field{}, errUnknown
	}
	return s.totalBy(s.view.Metric(written[cut+2:]), written[:cut])
}

func (s *scope) totalBy(metric *contract.Metric, by string) (field, error) {
	own := by
	if cut := strings.LastIndex(by, "__"); cut >= 0 && s.followsMetricFlow() {
		// The other metric may reach the entity by a longer path.
		own = by[cut+2:]
	}
	if s.entityFirst(own) != own && own == by {
		by = s.entityFirst(by)
	}
	f, err := s.find(s.entityFirst(own))
	if err == nil && f.total != nil {
		return field{}, errUnknown
	}
	f.total, f.keepsName, f.time = &total{metric, by}, true, false
	return f, err
}

func (s *scope) asMetricTime(written string) (field, error) {
	if !strings.EqualFold(written, metricTime) {
		return field{}, errUnknown
	}
	f, err := s.ownTime()
	f.keepsName = true
	return f, err
}

// dateParts can be taken of a time, as in metric_time__extract_dow.
var dateParts = []string{"year", "quarter", "month", "day", "dow", "doy"}

// withSuffix reads a time and then a grain: created_at__month, or orders.created_at.month.
func (s *scope) withSuffix(written string) (field, error) {
	base, suffix := cutLast(written)
	suffix = strings.ToLower(suffix)
	part, isPart := strings.CutPrefix(suffix, "extract_")
	isPart = isPart && slices.Contains(dateParts, part)
	if _, _, custom := s.customGrain(suffix); base == "" || !isPart && !custom && !isGrain(suffix) {
		return field{}, errUnknown
	}
	f, err := s.lookUp(base)
	if err != nil {
		return field{}, err
	}
	if !f.time && !s.isOwnTime(f) || f.grain+f.part != "" {
		return field{}, errUnknown
	}
	f.time, f.keepsName = true, true
	if isPart {
		f.part = part
		return f, nil
	}
	f.grain = suffix
	if isGrain(suffix) && rank(suffix) < rank(f.ownGrain) {
		return field{}, s.tooFine(f)
	}
	return f, nil
}

// cutLast parts a name at its last dot or pair of underscores.
func cutLast(written string) (base, last string) {
	dot, underscores := strings.LastIndex(written, "."), strings.LastIndex(written, "__")
	if underscores > dot {
		return written[:underscores], written[underscores+2:]
	}
	return written[:max(dot, 0)], written[dot+1:]
}

// withDots reads customers__region as customers.region.
func (s *scope) withDots(written string) (field, error) {
	if !strings.Contains(written, "__") || s.followsMetricFlow() {
		return field{}, errUnknown
	}
	f, err := s.lookUp(strings.ReplaceAll(written, "__", "."))
	f.keepsName = true
	return f, err
}

func (s *scope) tooFine(f field) error {
	return mistake("the %s of %s is by the %s, so it cannot be split by the %s", f.name, s.metric, f.ownGrain, f.grain)
}

// ownTime is the measure's time or, failing that, the only one of its table.
func (s *scope) ownTime() (field, error) {
	if s.own != nil {
		return *s.own, nil
	}
	names, err := s.timeNames()
	if err != nil {
		return field{}, err
	}
	if len(names) == 1 {
		f, ok := modelField(s.roots[0], names[0])
		if !ok {
			f, err = s.byRelationships(names[0])
		}
		if err == nil {
			f.time = true
			s.own = &f
			return f, nil
		}
	}
	advice := "a column that holds dates"
	if len(names) > 1 {
		advice = "one of " + strings.Join(names, ", ")
	}
	return field{}, mistake("%s has no time column of its own; name %s", s.metric, advice)
}

func (s *scope) timeNames() (names []string, err error) {
	if s.measure.Time != "" {
		return []string{s.measure.Time}, nil
	}
	table, err := s.tableOf(s.roots[0])
	if err != nil || table == nil {
		return nil, err
	}
	for _, column := range table.Columns {
		if sqltype.Of(column).HasDate() && !table.Blocks(column.Name, s.view.Principal) {
			names = append(names, column.Name)
		}
	}
	return names, nil
}

func (s *scope) isOwnTime(f field) bool {
	own, err := s.ownTime()
	if err != nil || f.total != nil || f.hop.id != own.hop.id {
		return false
	}
	// The time may also be named by its column.
	column, bare := s.bareColumn(own)
	return strings.EqualFold(f.name, own.name) || bare && f.sql == "" && strings.EqualFold(f.name, column)
}

// bareColumn returns the column that a field is, if it is only that.
func (b *builder) bareColumn(f field) (string, bool) {
	if f.sql == "" {
		return f.name, true
	}
	template, err := b.policy.Split(f.sql, false)
	if err != nil {
		return "", false
	}
	hole, ok := template.Only()
	if !ok || hole.Reference != "" || len(hole.Path) != 1 {
		return "", false
	}
	return hole.Path[0], true
}

// typeOf is as much as is known of a field's type, before any grain is applied.
func (b *builder) typeOf(f field) sqltype.Type {
	if f.total != nil || f.part != "" {
		return sqltype.Type{Class: sqltype.Number}
	}
	if name, bare := b.bareColumn(f); bare {
		return b.columnType(f.hop, name)
	}
	if template, err := b.policy.Split(f.sql, false); err == nil && template.IsCondition() {
		return sqltype.Type{Class: sqltype.Bool}
	}
	return sqltype.Type{}
}

func (b *builder) columnType(h *hop, name string) sqltype.Type {
	table, _ := b.tableOf(h)
	if table == nil {
		return sqltype.Type{}
	}
	column, _ := table.Column(name)
	return sqltype.Of(column)
}
