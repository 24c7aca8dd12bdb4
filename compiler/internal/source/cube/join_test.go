package cube_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func (c compiled) joins() (spelled []string) {
	for _, r := range c.Relationships {
		spelled = append(spelled, strings.TrimSpace(fmt.Sprintf("%s%v %s %s%v %s", r.From.Table, r.From.Columns, r.Type, r.To.Table, r.To.Columns, r.RequiredFilter)))
	}
	return spelled
}

const joins = `cubes:
  - {name: b, sql_table: t.y, dimensions: [{name: key, sql: id}, {name: low, sql: LOWER(code)}], measures: [{name: n, type: count}]}
  - {name: c, sql_table: z}
  - {name: made, sql: SELECT 1 AS id}
  - {name: twin, sql_table: x}
  - {name: a, sql_table: x, dimensions: [{name: up, sql: b_id}], joins: [{%s}]}
`

func TestJoins(t *testing.T) {
	const toB = `name: b, relationship: many_to_one, sql: `
	for definition, want := range map[string]string{
		toB + `"{b.key} = {up}"`:                                                  "s.x[b_id] many_to_one t.y[id]",
		toB + `"a.b_id = b.id"`:                                                   "s.x[b_id] many_to_one t.y[id]",
		toB + `"b_id = {b}.id"`:                                                   "s.x[b_id] many_to_one t.y[id]",
		toB + `"(({a}.p = {b}.q) and ({b}.s = {CUBE}.r))"`:                        "s.x[p r] many_to_one t.y[q s]",
		toB + `"{up} = {b.key} AND {b.low} = {CUBE}.code"`:                        `s.x[b_id] many_to_one t.y[id] LOWER("y".code) = "x".code`,
		toB + `"{up} = {b.key} AND ({b}.p = 1 AND {b}.q = 2 OR {b}.r)"`:           `s.x[b_id] many_to_one t.y[id] ("y".p = 1 AND "y".q = 2 OR "y".r)`,
		toB + `"{up} = {b.key} AND {CUBE}.kind = 'a AND b'"`:                      `s.x[b_id] many_to_one t.y[id] ("x".kind = 'a AND b') AND ("y"."id" IS NOT NULL)`,
		toB + `"{up} = {b.key}", meta: {required_filter: y.live}`:                 "s.x[b_id] many_to_one t.y[id] y.live",
		`name: b, relationship: hasMany, sql: "{CUBE}.id = {b}.a_id"`:             "s.x[id] one_to_many t.y[a_id]",
		`name: twin, relationship: has_one, sql: "{CUBE}.next = {twin}.id"`:       "s.x[next] one_to_one s.x[id]",
		toB + `"{up} BETWEEN {b}.p AND {b}.q"`:                                    "it does not equate a column of one cube with a column of the other",
		toB + `"{up} = {b.key} AND {b}.p OR {b}.q"`:                               "it does not equate",
		toB + `"{b}.p = {b}.q"`:                                                   "it does not equate",
		toB + `"{up} = {b.key} AND live"`:                                         "it does not say which cube has the column live",
		toB + `"{up} = {b.key} AND {c}.p = {b}.p"`:                                "it reads {c} of a third cube",
		toB + `"{up} = {b.n}"`:                                                    "it reads the measure b.n",
		toB + `"{up} = "`:                                                         "its SQL does not parse",
		`name: b, sql: "{up} = {b.key}"`:                                          `its relationship is ""`,
		`name: b, relationship: has_one`:                                          "it has no sql",
		`name: gone, relationship: has_one, sql: x`:                               "no cube of that name was read",
		`name: made, relationship: has_one, sql: "{up} = {made}.id"`:              "cube made is not a table",
		`name: twin, relationship: has_one, sql: "{up} = {twin}.id AND {twin}.p"`: "it has conditions, and both of its tables have one name",
	} {
		c := compile(t, fmt.Sprintf(joins, definition))
		if strings.HasPrefix(want, "s.x") {
			assert.Equal(t, []string{want}, c.joins(), "%s\n%s", definition, c.said)
		} else {
			assert.Empty(t, c.joins(), definition)
			assert.Regexp(t, `m.yml:6: warning: the join from a to \w+ is left out: \Q`+want, c.said)
		}
	}
}

func TestAJoinKeepsItsCubesConditions(t *testing.T) {
	const filtered = `cubes:
  - {name: live, sql: SELECT * FROM y WHERE ok, joins: [{name: paid, relationship: one_to_many, sql: "{CUBE}.id = {paid}.up"}]}
  - {name: paid, sql: SELECT * FROM x WHERE done, joins: [{name: live, relationship: many_to_one, sql: "{CUBE}.up = {live}.id"}]}
`
	assert.Equal(t, []string{`s.y[id] one_to_many s.x[up] ("x".done) AND ("y".ok)`}, compile(t, filtered).joins())

	const everyX = "  - {name: every, sql_table: s.x, joins: [%s]}\n"
	assert.Equal(t, []string{`s.y[id] one_to_many s.x[up] "y".ok`}, compile(t, filtered+fmt.Sprintf(everyX, "")).joins(), "the metrics of every are not narrowed")

	c := compile(t, filtered+fmt.Sprintf(everyX, `{name: anyone, relationship: many_to_one, sql: "{CUBE}.up = {anyone}.id"}`)+"  - {name: anyone, sql_table: y}\n")
	assert.Equal(t, []string{"s.x[up] many_to_one s.y[id]"}, c.joins())
	assert.Contains(t, c.said, "the join from paid to live is left out: another join equates the same columns without its conditions")
}
