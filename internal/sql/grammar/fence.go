package grammar

// Fence is how an engine is kept from evaluating a query's expressions on rows that a subquery filters out.
// It was found by trial, on the queries of testdata/views.txt.
type Fence struct {
	// Clause ends a subquery so that the engine neither merges it nor pushes a condition into it.
	Clause string
	// Join, if set, follows the table under Clause. It adds no row, and keeps the planner from finding that
	// Clause does nothing, as it would over a stored view that has a LIMIT of its own.
	Join string
	// TriesStatistics says that the planner runs a query's operators on values sampled from a column,
	// even through Clause.
	TriesStatistics bool
	// FiltersInScan says that no row leaves a table's scan until it has passed all the conditions on that
	// table alone, if no subquery of theirs can become a join. Only an expression that is itself such a
	// condition then needs protecting. Where this is false, any expression that can fail fences every view.
	FiltersInScan bool
	// MisordersRollups says that the planner drops a sort on a column that a merged view holds equal to a constant,
	// though a ROLLUP above it has put NULLs there. PostgreSQL does before version 18.
	MisordersRollups bool
	// MisreadsWindows says that the engine goes wrong on a merged view's column in a window function. MariaDB 10.11 loses
	// every row of SUM(x) OVER () ... WHERE x IN (SELECT ...), and finds OVER (PARTITION BY t.x ORDER BY x) ambiguous.
	MisreadsWindows bool
	// MisreadsGroupKeys says that a merged view's column loses to an output of its name in GROUP BY, where a table's
	// wins. MySQL 8.4 groups SELECT status AS id ... GROUP BY id by status.
	MisreadsGroupKeys bool
	// DropsLookupFilters says that x IN (SELECT k FROM t WHERE c) can lose c, when t is a fenced view or another
	// subquery that is not merged, and k is looked up in it. MySQL 8.4.2 does, unless a second table stands beside t.
	DropsLookupFilters bool
	// NoSemijoin, if set, is a hint that keeps a subquery from becoming a join. On the optional side of an outer join,
	// MySQL 8.4.2 can drop the WHERE of one that does, a merged view's included, or repeat a row for each of its matches.
	NoSemijoin string
	// Disguise, if set, is a format that gives an expression's value in a way that the planner cannot see through. Trino 434
	// and 476 drop WHERE upper(o.tenant) = c.name when the views of o and c both hold their tenant equal to one constant.
	Disguise string
	// RollupsFollowPlan says that whether a ROLLUP in a subquery gives a total of no rows depends on the plan,
	// and so on hidden rows, even behind a fence. It does on MariaDB 10.11.
	RollupsFollowPlan bool
	// LimitsBranches says that a subquery's LIMIT on a set operation also cuts short a branch that sorts or groups. On
	// MariaDB 10.11, (SELECT DISTINCT n FROM t UNION SELECT 0 ORDER BY 1 DESC LIMIT 1) gives the first n that it reads.
	LimitsBranches bool
	// MisreadsQuantifiedSets says that x < ANY (a INTERSECT b) tests only the first row of a and of b. It does on MySQL 8.4.2.
	MisreadsQuantifiedSets bool
	// Volatile are the safe built-ins that give another value each time. A condition that calls one stays
	// in a scan even if it uses none of its columns. It matters only with FiltersInScan.
	Volatile []string
	// SeesOuterQuery says that a subquery in FROM may use the columns of an enclosing query, through an index.
	SeesOuterQuery bool
	// ConvertsColumns says that a comparison may convert a column to a type that some of its values do not
	// fit, as from DECIMAL(38, 0) to DECIMAL(38, 1).
	ConvertsColumns bool
	// DatesAreNumbers says that a date plus 1 is a number, and that DATE_ADD moves a date.
	DatesAreNumbers bool
	// StrictTimes says that a date stays a date when it is moved or truncated, and so fails on an hour, and that a
	// time's text fails with a T in it. The engine defers such a failure until some row meets the expression.
	StrictTimes bool
	// Operators classifies the names of the dialect's query.Op nodes. One that it lacks may fail.
	Operators map[string]Operator
}

// Operator is a kind of operator that cannot fail on operands of the right types.
type Operator uint8

// The kinds.
const (
	// Comparing is <> and IS DISTINCT FROM.
	Comparing Operator = iota + 1
	// Logical is NOT and IS TRUE.
	Logical
	// NullTest is IS NOT NULL.
	NullTest
	// Membership is IN with a subquery.
	Membership
	// Matching is LIKE.
	Matching
	// Remainder is %.
	Remainder
	// Today, Now and LocalNow are clocks that stand still for a statement, as an Op, a call or a bare word.
	Today
	Now
	LocalNow
	// Shifting is the call date_add('day', -7, x).
	Shifting
)
