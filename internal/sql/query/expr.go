package query

import "strings"

// Expr is an expression.
type Expr interface{ expr() }

// Column is a dotted name: a column, a field of one, or a whole row.
type Column struct {
	Span
	Parts []string
	// Ref numbers the reference, from 1, once the binder has resolved it.
	Ref int
}

// LiteralKind is how a literal was written.
type LiteralKind uint8

// OtherLiteral is any constant that must not be compared by its text.
const (
	OtherLiteral LiteralKind = iota
	Null
	Text
	Number
	Bool
)

// Literal is a constant. Text is decoded; a Bool is "true" or "false".
type Literal struct {
	Kind LiteralKind
	Text string
}

// Star is *, t.* or COLUMNS(…).
type Star struct {
	Span
	Qualifier []string
	// Exclude holds dotted names that are left out.
	Exclude [][]string
	Replace []Item
	// Renames says that some column comes out under another name.
	Renames bool
	// NewNames are those names, where later clauses may use them as aliases.
	NewNames []string
	// Aliased marks COLUMNS(…), which gives each column an alias that may be made from a pattern.
	Aliased bool
	// Pattern and Names choose columns, by regular expression or by name.
	Pattern string
	Names   []string
	// Selector chooses columns in a way that is only known when it runs.
	Selector Expr
	// Implicit marks a star that the user did not write.
	Implicit bool
}

// Call is a call of a named function.
type Call struct {
	Span
	// Qualifier is a schema, or the receiver of a method call.
	Qualifier []string
	Name      string
	Args      []Expr
	Distinct  bool
	Filter    Expr
	// Extra holds the expressions of ORDER BY, WITHIN GROUP and OVER.
	Extra    []Expr
	Windowed bool
}

// Op is an operator or special form that only computes on its operands.
type Op struct {
	Name string
	Args []Expr
}

// Quantified starts the Name of a comparison with ANY or ALL of a subquery, in the dialects that tell it apart.
const Quantified = "quantified "

// Quantifies reports whether o is such a comparison.
func (o *Op) Quantifies() bool { return strings.HasPrefix(o.Name, Quantified) }

// Logic is a chain of AND, or of OR.
type Logic struct {
	Or   bool
	Args []Expr
}

// Comparison is the operator of a Compare.
type Comparison string

// The comparisons that narrow a scan. Any other is an Op.
const (
	Equal          Comparison = "="
	Less           Comparison = "<"
	LessOrEqual    Comparison = "<="
	Greater        Comparison = ">"
	GreaterOrEqual Comparison = ">="
)

// Comparisons lists them.
var Comparisons = []Comparison{Equal, Less, LessOrEqual, Greater, GreaterOrEqual}

// Compare is a comparison that is never true of NULL.
type Compare struct {
	Op          Comparison
	Left, Right Expr
}

// In is X IN (List), or X = ANY(ARRAY[List]).
type In struct {
	X    Expr
	List []Expr
}

// Between is X BETWEEN Low AND High.
type Between struct{ X, Low, High Expr }

// IsNull is X IS NULL.
type IsNull struct{ X Expr }

// Case is a CASE expression, with its operand counted among the conditions.
type Case struct{ Conditions, Results []Expr }

// Cast converts X. Type is in lower case, and empty for a compound type.
type Cast struct {
	X    Expr
	Type string
	// Lenient says that a value that does not fit becomes NULL.
	Lenient bool
	// Sized says that the type has a length or a precision; Size is the first.
	Sized bool
	Size  int
}

// Subquery is a query used as a value.
type Subquery struct {
	Query  *Query
	Exists bool
}

// Lambda is a function literal.
type Lambda struct {
	Params []string
	Body   Expr
}

// Position is the nth column of the FROM clause, from 1.
type Position struct {
	Span
	N int
}

// Field is (X).Name in a dialect where that may also be the call Name(X).
type Field struct {
	Span
	X    Expr
	Name string
}

func (*Column) expr()   {}
func (*Literal) expr()  {}
func (*Star) expr()     {}
func (*Call) expr()     {}
func (*Op) expr()       {}
func (*Logic) expr()    {}
func (*Compare) expr()  {}
func (*In) expr()       {}
func (*Between) expr()  {}
func (*IsNull) expr()   {}
func (*Case) expr()     {}
func (*Cast) expr()     {}
func (*Subquery) expr() {}
func (*Lambda) expr()   {}
func (*Position) expr() {}
func (*Field) expr()    {}

// Not negates e.
func Not(e Expr) Expr { return &Op{Name: "not", Args: []Expr{e}} }

// Chain joins two operands with AND or OR, extending left if it is such a chain.
func Chain(or bool, left, right Expr) Expr {
	if chain, ok := left.(*Logic); ok && chain.Or == or {
		chain.Args = append(chain.Args, right)
		return chain
	}
	return &Logic{Or: or, Args: []Expr{left, right}}
}
