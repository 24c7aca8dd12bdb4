package mysql

import (
	"errors"
	"fmt"
	"slices"

	engine "github.com/go-sql-driver/mysql"

	"github.com/dcgen/dcgen/runtime/adapter"
)

// staticErrors are those that quote only the statement and the schema. When an
// error comes says nothing, since even EXPLAIN evaluates expressions on rows.
var staticErrors = map[string][]uint16{
	"Syntax Error":  {1064, 1149, 1221, 1235},
	"Catalog Error": {1046, 1049, 1051, 1102, 1103, 1109, 1146, 1305, 1630},
	"Binder Error":  {1052, 1054, 1055, 1056, 1060, 1066, 1111, 1140, 1222, 1241, 1247, 1248, 1267, 1271, 1353, 1582, 1583},
	"Access Error":  {1044, 1045, 1142, 1143, 1227, 1370, 1792},
}

// lostSession is the server shutting down or ending the connection.
var lostSession = []uint16{1053, 1152, 1927, 4031}

func unavailable(cause error) error {
	return fmt.Errorf("mysql: %w: %w", adapter.ErrUnavailable, cause)
}

func classify(err error) error {
	if _, done := errors.AsType[*adapter.QueryError](err); done || errors.Is(err, adapter.ErrUnavailable) || errors.Is(err, adapter.ErrNoTable) {
		return err
	}
	failure, ok := errors.AsType[*engine.MySQLError](err)
	if !ok || slices.Contains(lostSession, failure.Number) {
		return unavailable(err)
	}
	for class, numbers := range staticErrors {
		if slices.Contains(numbers, failure.Number) {
			return &adapter.QueryError{Class: class, Message: class + ": " + failure.Message, Static: true}
		}
	}
	const class = "Execution Error"
	return &adapter.QueryError{Class: class, Message: class + ": " + failure.Message}
}
