// Package schema validates JSON against a JSON Schema that is complete in itself.
package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/dcgen/dcgen/runtime/gate/internal/pyregex"
)

// Schema is safe for concurrent use.
type Schema struct{ compiled *jsonschema.Schema }

const location = "scenario:///json_schema"

// Compile reads a schema. Its draft is the one that $schema names, or 2020-12.
func Compile(text string) (*Schema, error) {
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	c := jsonschema.NewCompiler()
	c.DefaultDraft(jsonschema.Draft2020)
	c.UseLoader(jsonschema.SchemeURLLoader{}) // no scheme: neither files nor hosts
	c.UseRegexpEngine(compilePattern)
	if err := c.AddResource(location, doc); err != nil {
		return nil, err
	}
	compiled, err := c.Compile(location)
	if load, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		return nil, fmt.Errorf("it refers to %q, and nothing outside the schema is loaded: copy that into $defs",
			strings.TrimPrefix(load.URL, "scenario:///"))
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, flatten(invalid.Err)
	}
	if err != nil {
		return nil, err
	}
	ignoreFormats(compiled, map[*jsonschema.Schema]bool{})
	return &Schema{compiled}, nil
}

// ignoreFormats makes "format" an annotation in every draft. The library
// enforces it before 2019-09, and has no switch for that.
func ignoreFormats(s *jsonschema.Schema, seen map[*jsonschema.Schema]bool) {
	if s == nil || seen[s] {
		return
	}
	seen[s], s.Format = true, nil
	children := slices.Concat(s.AllOf, s.AnyOf, s.OneOf,
		[]*jsonschema.Schema{s.Ref, s.Not, s.If, s.Then, s.Else, s.Contains, s.PropertyNames})
	either := []any{s.Items, s.AdditionalItems, s.AdditionalProperties}
	for _, child := range s.Properties {
		children = append(children, child)
	}
	for _, child := range s.PatternProperties {
		children = append(children, child)
	}
	for _, dependency := range s.Dependencies {
		either = append(either, dependency)
	}
	for _, value := range either {
		switch value := value.(type) {
		case *jsonschema.Schema:
			children = append(children, value)
		case []*jsonschema.Schema:
			children = append(children, value...)
		}
	}
	for _, child := range children {
		ignoreFormats(child, seen)
	}
}

// Validate checks that the whole of text is one JSON value that fits the schema.
func (s *Schema) Validate(text string) error {
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if err := s.compiled.Validate(doc); err != nil {
		return flatten(err)
	}
	return nil
}

// flatten puts the first few causes of a validation error on one line.
func flatten(err error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	causes := leaves(invalid)
	slices.Sort(causes)
	return errors.New(strings.Join(causes[:min(len(causes), 3)], "; "))
}

func leaves(err *jsonschema.ValidationError) (causes []string) {
	if len(err.Causes) == 0 {
		return []string{err.Error()}
	}
	for _, cause := range err.Causes {
		causes = append(causes, leaves(cause)...)
	}
	return causes
}

type pattern struct{ *pyregex.Regexp }

func compilePattern(source string) (jsonschema.Regexp, error) {
	re, err := pyregex.Compile(source, false)
	return pattern{re}, err
}

func (p pattern) MatchString(text string) bool {
	_, found, err := p.Find(text)
	return found && err == nil
}
