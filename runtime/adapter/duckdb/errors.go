//go:build cgo

package duckdb

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	engine "github.com/duckdb/duckdb-go/v2"

	"github.com/dcgen/dcgen/runtime/adapter"
)

var (
	errorClass = regexp.MustCompile(`^[A-Za-z ]{1,30} Error`)
	// Hints name whatever is nearest in the catalog, allowed or not.
	hints = regexp.MustCompile(`(?s)\s*(Did you mean|Candidate (bindings|tables|Entries)|\nLINE \d+:).*`)
)

func classify(err error) error {
	if _, done := errors.AsType[*adapter.QueryError](err); done {
		return err
	}
	failure, ok := errors.AsType[*engine.Error](err)
	switch {
	case !ok && strings.Contains(err.Error(), "database is closed"), ok && failure.Type == engine.ErrorTypeFatal:
		return fmt.Errorf("duckdb: %w: the database is closed", adapter.ErrUnavailable)
	case !ok:
		return &adapter.QueryError{Class: "Driver Error", Message: err.Error()}
	}
	class := errorClass.FindString(failure.Msg)
	if class == "" {
		class = "Error"
	}
	static := failure.Type == engine.ErrorTypeBinder || failure.Type == engine.ErrorTypeParser || failure.Type == engine.ErrorTypeCatalog
	return &adapter.QueryError{Class: class, Message: hints.ReplaceAllString(failure.Msg, ""), Static: static}
}
