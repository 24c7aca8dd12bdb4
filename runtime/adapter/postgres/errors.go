package postgres

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/dcgen/dcgen/runtime/adapter"
)

const queryCanceled = "57014"

// classes names the SQLSTATE classes that a query can meet.
var classes = map[string]string{
	"0A": "Feature Not Supported",
	"21": "Cardinality Violation",
	"22": "Data Exception",
	"25": "Invalid Transaction State",
	"3F": "Invalid Schema Name",
	"40": "Transaction Rollback",
	"42": "Syntax Error or Access Rule Violation",
	"53": "Insufficient Resources",
	"54": "Program Limit Exceeded",
	"57": "Operator Intervention",
}

// queryError leaves out the detail and the hint, which name other objects, allowed or not.
func queryError(failure *pgconn.PgError, static bool) error {
	class := cmp.Or(classes[failure.Code[:min(2, len(failure.Code))]], "Error")
	return &adapter.QueryError{Class: class, Message: class + ": " + failure.Message, Static: static}
}

func unavailable(cause error) error {
	return fmt.Errorf("postgres: %w: %w", adapter.ErrUnavailable, cause)
}

func classify(err error, disconnected bool) error {
	if _, done := errors.AsType[*adapter.QueryError](err); done {
		return err
	}
	if _, ok := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); ok {
		return &adapter.QueryError{Class: classes["54"], Message: "one row is larger than a whole result may be; select less of it"}
	}
	if disconnected {
		return unavailable(err)
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return queryError(failure, false)
	}
	return fmt.Errorf("postgres: %w", err)
}
