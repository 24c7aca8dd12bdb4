package emit

import (
	"cmp"
	"slices"

	"github.com/dave/jennifer/jen"
)

// A space is a struct with a field for each name, since Go has no namespaces
// within a package.
type space struct {
	typeName string
	members  []member
}

type member struct {
	name, doc  string
	typ, value jen.Code
}

func (s *space) add(name, doc string, typ, value jen.Code) {
	s.members = append(s.members, member{name, doc, typ, value})
}

// nest adds a finished space as a member.
func (s *space) nest(name, doc string, inner *space) {
	s.add(name, doc, jen.Id(inner.typeName), inner.literal())
}

func (s *space) sorted() []member {
	slices.SortFunc(s.members, func(a, b member) int { return cmp.Compare(a.name, b.name) })
	return s.members
}

func (s *space) declareType(f *jen.File, holds string) {
	declare(f, s.typeName+" holds "+holds+".", jen.Type().Id(s.typeName).StructFunc(func(g *jen.Group) {
		for _, m := range s.sorted() {
			comment(g, m.doc)
			g.Id(m.name).Add(m.typ)
		}
	}))
}

func (s *space) literal() *jen.Statement {
	return jen.Id(s.typeName).CustomFunc(lines, func(g *jen.Group) {
		for _, m := range s.sorted() {
			g.Id(m.name).Op(":").Add(m.value)
		}
	})
}

func (s *space) declareVar(f *jen.File, name, holds string) {
	declare(f, name+" names "+holds+". Do not modify it.", jen.Var().Id(name).Op("=").Add(s.literal()))
	s.declareType(f, holds)
}

// declareList adds the function that returns every value of a kind.
func declareList(f *jen.File, name, noun string, element jen.Code, values []jen.Code) {
	declare(f, name+" returns every "+noun+", in the contract's order.",
		jen.Func().Id(name).Params().Index().Add(element).Block(jen.Return(jen.Index().Add(element).Custom(lines, values...))))
}

// declareString gives a string type its String method.
func declareString(f *jen.File, typeName string) {
	declare(f, "String returns the name as the contract spells it.",
		method(typeName, "String").String().Block(jen.Return(jen.String().Call(jen.Id("n")))))
}

// method starts a method with no parameters, on a receiver called n.
func method(typeName, name string) *jen.Statement {
	return jen.Func().Params(jen.Id("n").Id(typeName)).Id(name).Params()
}
