// Package splice edits a query's text at byte spans, and proves that it changed nothing else.
//
// Nothing is printed back from a tree, so whatever the tree leaves out of a query, the text keeps.
//
// # The argument
//
// Each method of a [Splicer] makes an edit to the text, and the same change to the tree. [Splicer.Finish] parses
// the edited text, and refuses it unless the result is the changed tree. So a span that is wrong, or an edit that
// lands in a comment or runs into its neighbour, cannot leave a table's name standing: it is a refusal.
//
// In the place of a replaced name the new tree must have a subquery that reads a table under the alias
// which was given for it. No text of the query's own can have that alias, since it starts with [Prefix].
//
// Some engines name an output after its text, which would then show the edits. Such an item gets its
// original text as an alias:
//
//	SELECT (SELECT max(id) FROM orders)
//	SELECT (SELECT max(id) FROM (…) AS "orders") AS "(SELECT max(id) FROM orders)"
//
// Beside a view, some engines also need a second table in each subquery of IN (lookups.go), and a hint in each subquery
// on the optional side of an outer join (outerjoins.go).
package splice
