// Package prove decides whether every scan of a query is filtered on a column.
//
// # Terms
//
// The goal is the filter, such as tenant_id = 'acme'. A column is filtered at some point of a query if it
// passes the goal in every row that matters there; it is nullable if it may be NULL instead.
//
// A fact flows up: every row that comes out of here is filtered on this column, or has NULL in it.
// A demand flows down: rows here that are not filtered on this column are discarded further up.
//
// # The argument
//
// A scan is proved when a demand reaches it. The rows that fail the filter then cannot affect the result,
// because the filter could be moved down to the scan, one step that keeps the result at a time.
// Each step follows, with a query that needs it. F stands for tenant_id = 'acme'.
//
// A condition makes a demand of each column that it filters. Under OR, every branch must:
//
//	SELECT … FROM orders WHERE F AND amount > 9     proved
//	SELECT … FROM orders WHERE F OR amount > 9      not proved
//
// An equality between two columns of the goal's name and of one type transfers what is known of one to the
// other. That is the use of facts, and a subquery inherits those of the rows that it runs for:
//
//	FROM orders o JOIN items i ON i.tenant_id = o.tenant_id WHERE o.F
//	SELECT (SELECT … FROM items i WHERE i.tenant_id = o.tenant_id) FROM orders o WHERE o.F
//
// An Exact goal also needs the two to agree on which texts are equal, and stops at a union or a USING that
// may change that. If plans.tenant_id ignores case, this reads the orders of 'ACME' too:
//
//	FROM plans p JOIN orders o ON o.tenant_id = p.tenant_id WHERE p.F
//
// An outer join keeps the unmatched rows of one side, so its ON demands nothing of that side. A demand that
// NULL fails discards the padded rows, and so makes the join an inner one:
//
//	FROM orders o LEFT JOIN items i ON o.F AND i.F                     orders is not proved
//	FROM orders o LEFT JOIN items i ON o.F AND i.id = o.id WHERE i.F   both are
//
// A demand passes into a subquery or a CTE, through an output that is a stored column unchanged, and into
// every branch of a set operation. It passes GROUP BY only on a key of every group:
//
//	SELECT … FROM (SELECT tenant_id, sum(amount) FROM orders GROUP BY 1) t WHERE F
//
// It stops at whatever lets one row affect another: LIMIT, a window, QUALIFY, DISTINCT ON, a sample, a pivot,
// a ranked join and recursion. Here other tenants' rows decide which five come out:
//
//	SELECT … FROM (SELECT * FROM orders LIMIT 5) t WHERE F
//
// A Direct goal is for an engine that can lose a condition on a derived table, if that is in the subquery of an
// expression. There the filter must be in the SELECT that names the table, so this is not proved:
//
//	SELECT … WHERE id IN (SELECT id FROM (SELECT DISTINCT id, tenant_id FROM orders) t WHERE F)
//
// Under a subquery that the goal calls Unsafe, nothing is proved.
//
// A CTE is proved once for each different demand on it, and an unused one under none. The facts of a recursive
// CTE are found by induction: those of its first branch that its other branches keep.
//
// A goal with Links is a rule on cost and not on secrecy. Under it a table also counts as filtered when it is
// joined, on its whole key, to a filtered one.
//
// [Proof.Dump] prints a proof; testdata/proofs.txt has these examples.
package prove
