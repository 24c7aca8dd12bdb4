package mysql

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pingcap/tidb/pkg/parser/ast"
	server "github.com/pingcap/tidb/pkg/parser/mysql"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"github.com/dcgen/dcgen/internal/sql/query"
)

// exprs converts a list, leaving out absent entries.
func (c *converter) exprs(nodes ...ast.ExprNode) []query.Expr {
	list := make([]query.Expr, 0, len(nodes))
	for _, node := range nodes {
		if node != nil {
			list = append(list, c.expr(node))
		}
	}
	return list
}

func (c *converter) op(name string, operands ...ast.ExprNode) query.Expr {
	return &query.Op{Name: name, Args: c.exprs(operands...)}
}

// span is the name or other token that a node starts with.
func (c *converter) span(node ast.Node) query.Span {
	if node.OriginTextPosition() == 0 {
		return query.Span{}
	}
	return lexical.NameAt(c.sql, node.OriginTextPosition())
}

func negated(not bool, e query.Expr) query.Expr {
	if not {
		return query.Not(e)
	}
	return e
}

func (c *converter) expr(node ast.ExprNode) query.Expr {
	switch e := node.(type) {
	case nil:
		return nil
	case *ast.ColumnNameExpr:
		return &query.Column{Span: c.span(e), Parts: path(e.Name.Schema, e.Name.Table, e.Name.Name)}
	case ast.ParamMarkerExpr:
		query.Refuse(query.Unreadable, c.span(e), "parameters cannot be checked; write the value in the query")
	case ast.ValueExpr:
		return literal(e)
	case *ast.BinaryOperationExpr:
		return c.binary(e)
	case *ast.UnaryOperationExpr:
		return c.unary(e)
	case *ast.ParenthesesExpr:
		return c.expr(e.Expr)
	case *ast.FuncCallExpr:
		return c.call(e)
	case *ast.AggregateFuncExpr:
		return &query.Call{Span: c.span(e), Name: e.F, Args: c.exprs(e.Args...), Distinct: e.Distinct, Extra: c.orderBy(e.Order)}
	case *ast.WindowFuncExpr:
		c.windows++
		return &query.Call{Span: c.span(e), Name: e.Name, Args: c.exprs(e.Args...), Distinct: e.Distinct, Extra: c.window(nil, &e.Spec), Windowed: true}
	case *ast.FuncCastExpr:
		return c.cast(e)
	case *ast.CaseExpr:
		return c.choice(e)
	case *ast.PatternInExpr:
		if e.Sel != nil {
			return negated(e.Not, c.op("in", e.Expr, e.Sel))
		}
		return negated(e.Not, &query.In{X: c.expr(e.Expr), List: c.exprs(e.List...)})
	case *ast.BetweenExpr:
		return negated(e.Not, &query.Between{X: c.expr(e.Expr), Low: c.expr(e.Left), High: c.expr(e.Right)})
	case *ast.IsNullExpr:
		return negated(e.Not, &query.IsNull{X: c.expr(e.Expr)})
	case *ast.IsTruthExpr:
		return negated(e.Not, c.op("is "+strconv.FormatBool(e.True != 0), e.Expr))
	case *ast.PatternLikeOrIlikeExpr:
		return negated(e.Not, c.op("like", e.Expr, e.Pattern))
	case *ast.PatternRegexpExpr:
		return negated(e.Not, c.op("regexp", e.Expr, e.Pattern))
	case *ast.SubqueryExpr:
		return &query.Subquery{Query: c.query(e.Query)}
	case *ast.ExistsSubqueryExpr:
		return negated(e.Not, &query.Subquery{Query: c.query(e.Sel), Exists: true})
	case *ast.CompareSubqueryExpr:
		return c.quantified(e)
	case *ast.RowExpr:
		return c.op("row", e.Values...)
	case *ast.SetCollationExpr:
		return c.op("collate "+e.Collate, e.Expr)
	case *ast.PositionExpr:
		if e.P == nil {
			return &query.Literal{Kind: query.Number, Text: strconv.Itoa(e.N)}
		}
	case *ast.TimeUnitExpr:
		return &query.Literal{Text: e.Unit.String()}
	case *ast.TrimDirectionExpr:
		return &query.Literal{Text: e.Direction.String()}
	case *ast.GetFormatSelectorExpr:
		return &query.Literal{Text: e.Selector.String()}
	case *ast.VariableExpr:
		query.Refuse(query.Impure, c.span(e), "variables are not allowed; use a window function or a subquery")
	case *ast.MatchAgainst:
		query.Refuse(query.Impure, c.span(e), "MATCH scores a row by the statistics of all rows, which is not allowed; use LIKE")
	case *ast.TableNameExpr:
		query.Refuse(query.Impure, c.span(e), "sequences are not allowed")
	}
	query.Unsupported(c.span(node), "this expression")
	return nil
}

// quantified converts ANY and ALL. Over a window function, MariaDB's answer
// for one row can depend on the rows that it tested before, filtered or not.
func (c *converter) quantified(e *ast.CompareSubqueryExpr) query.Expr {
	left, before := c.expr(e.L), c.windows
	right := c.expr(e.R)
	if c.windows > before {
		query.Refuse(query.Unreadable, c.span(e), "a window function under ANY or ALL cannot be checked; move it into a WITH")
	}
	return &query.Op{Name: fmt.Sprint(query.Quantified, e.Op, e.All), Args: []query.Expr{left, right}}
}

func literal(e ast.ValueExpr) *query.Literal {
	flags := e.GetType().GetFlag()
	switch value := e.GetValue().(type) {
	case nil:
		return &query.Literal{Kind: query.Null}
	case string:
		// Under an introducer the same bytes may be other characters.
		if flags&server.UnderScoreCharsetFlag == 0 {
			return &query.Literal{Kind: query.Text, Text: value}
		}
	case int64:
		if server.HasIsBooleanFlag(flags) {
			return &query.Literal{Kind: query.Bool, Text: strconv.FormatBool(value != 0)}
		}
		return &query.Literal{Kind: query.Number, Text: strconv.FormatInt(value, 10)}
	case uint64:
		return &query.Literal{Kind: query.Number, Text: strconv.FormatUint(value, 10)}
	case fmt.Stringer:
		if e.GetType().GetType() == server.TypeNewDecimal {
			return &query.Literal{Kind: query.Number, Text: decimalText(value.String())}
		}
	}
	return &query.Literal{}
}

// decimalText puts back the point that the parser drops: in GROUP BY, 2 is a position and 2. is a constant.
func decimalText(text string) string {
	if _, err := strconv.ParseInt(text, 10, 64); err == nil {
		return text + "."
	}
	return text
}

var comparisons = map[opcode.Op]query.Comparison{
	opcode.EQ: query.Equal, opcode.LT: query.Less, opcode.LE: query.LessOrEqual, opcode.GT: query.Greater, opcode.GE: query.GreaterOrEqual,
}

var arithmetic = map[opcode.Op]string{opcode.Plus: "+", opcode.Minus: "-", opcode.Mul: "*", opcode.Div: "/", opcode.NE: "<>"}

func (c *converter) binary(e *ast.BinaryOperationExpr) query.Expr {
	left, right := c.expr(e.L), c.expr(e.R)
	if e.Op == opcode.LogicAnd || e.Op == opcode.LogicOr {
		return query.Chain(e.Op == opcode.LogicOr, left, right)
	}
	if op, ok := comparisons[e.Op]; ok {
		return &query.Compare{Op: op, Left: left, Right: right}
	}
	name, ok := arithmetic[e.Op]
	if !ok {
		name = e.Op.String()
	}
	return &query.Op{Name: name, Args: []query.Expr{left, right}}
}

func (c *converter) unary(e *ast.UnaryOperationExpr) query.Expr {
	operand := c.expr(e.V)
	if number, ok := operand.(*query.Literal); ok && e.Op == opcode.Minus && number.Kind == query.Number && number.Text[0] != '-' {
		return &query.Literal{Kind: query.Number, Text: "-" + number.Text}
	}
	return &query.Op{Name: e.Op.String(), Args: []query.Expr{operand}}
}

// typedLiterals are the names that the parser gives DATE '…' and its kin.
var typedLiterals = map[string]string{ast.DateLiteral: "date", ast.TimeLiteral: "time", ast.TimestampLiteral: "timestamp"}

func (c *converter) call(e *ast.FuncCallExpr) query.Expr {
	call := &query.Call{Span: c.span(e), Qualifier: path(e.Schema), Name: e.FnName.O, Args: c.exprs(e.Args...)}
	if target, ok := c.casts[e.OriginTextPosition()]; ok && len(call.Args) == 1 {
		return &query.Cast{X: call.Args[0], Type: target.name, Sized: target.sized, Size: target.size}
	}
	if e.FnName.L == "rand" && len(call.Args) > 0 {
		query.Refuse(query.Impure, call.Span, "RAND with a seed counts the rows that it is called on, which is not allowed; use RAND() or CRC32 of a key")
	}
	if typeName, ok := typedLiterals[e.FnName.L]; ok && len(call.Args) == 1 && call.Qualifier == nil {
		if _, isLiteral := call.Args[0].(*query.Literal); isLiteral {
			return &query.Cast{X: call.Args[0], Type: typeName}
		}
	}
	return call
}

func (c *converter) cast(e *ast.FuncCastExpr) query.Expr {
	cast := &query.Cast{X: c.expr(e.Expr)}
	switch kind := e.Tp.GetType(); {
	case e.FunctionType == ast.CastBinaryOperator, e.ExplicitCharSet, e.Tp.IsArray():
	case kind == server.TypeLonglong:
		cast.Type = "signed"
	case kind == server.TypeDate:
		cast.Type = "date"
	case kind == server.TypeVarString && !server.HasBinaryFlag(e.Tp.GetFlag()):
		// It has the connection's collation, which may win over a column's, so it is no plain text.
		cast.Type, cast.Sized, cast.Size = "char", e.Tp.GetFlen() >= 0, e.Tp.GetFlen()
	}
	return cast
}

func (c *converter) choice(e *ast.CaseExpr) query.Expr {
	choice := &query.Case{Conditions: c.exprs(e.Value)}
	for _, arm := range e.WhenClauses {
		choice.Conditions, choice.Results = append(choice.Conditions, c.expr(arm.Expr)), append(choice.Results, c.expr(arm.Result))
	}
	choice.Results = append(choice.Results, c.exprs(e.ElseClause)...)
	return choice
}

// window appends the expressions of a window's definition.
func (c *converter) window(list []query.Expr, w *ast.WindowSpec) []query.Expr {
	if w.PartitionBy != nil {
		list = append(list, c.keys(w.PartitionBy.Items)...)
	}
	if w.Frame != nil {
		list = append(list, c.exprs(w.Frame.Extent.Start.Expr, w.Frame.Extent.End.Expr)...)
	}
	return slices.Concat(list, c.orderBy(w.OrderBy))
}
