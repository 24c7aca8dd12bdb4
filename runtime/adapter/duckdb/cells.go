//go:build cgo

package duckdb

import (
	"database/sql"
	"fmt"
	"math/big"
	"reflect"
	"time"

	engine "github.com/duckdb/duckdb-go/v2"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

func readRows(cursor *sql.Rows, types []engine.TypeInfo, rows *collect.Rows) error {
	row := func() ([]any, error) {
		cells, targets := make([]any, len(types)), make([]any, len(types))
		for i := range cells {
			targets[i] = &cells[i]
		}
		err := cursor.Scan(targets...)
		for i := range cells {
			cells[i] = cell(cells[i], types[i])
		}
		return cells, err
	}
	for cursor.Next() {
		if more, err := rows.Add(row); err != nil || !more {
			return err
		}
	}
	return cursor.Err()
}

// cell gives a value its JSON-safe form. Info may be nil.
func cell(value any, info engine.TypeInfo) any {
	kind := engine.TYPE_INVALID
	var details engine.TypeDetails
	if info != nil {
		kind, details = info.InternalType(), info.Details()
	}
	switch value := value.(type) {
	case nil, bool, string:
		return value
	case int8, int16, int32, int64:
		return collect.Integer(reflect.ValueOf(value).Int())
	case uint8, uint16, uint32, uint64, *big.Int:
		return collect.Digits(fmt.Sprint(value))
	case float32:
		return collect.Float32(value)
	case float64:
		return collect.Float(value)
	case engine.Decimal:
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(value.Scale)), nil)
		return adapter.Number(new(big.Rat).SetFrac(value.Value, unit).FloatString(int(value.Scale)))
	case []byte:
		if kind == engine.TYPE_UUID && len(value) == len(engine.UUID{}) {
			return (*engine.UUID)(value).String()
		}
		return collect.Blob(value)
	case engine.UUID:
		return value.String()
	case time.Time:
		return moment(value, kind)
	case engine.Interval:
		return collect.Interval(value.Months, value.Days, value.Micros)
	case engine.Union:
		return map[string]any{value.Tag: cell(value.Value, member(details, value.Tag))}
	case engine.OrderedMap:
		return entries(value, details)
	case []any:
		for i := range value {
			value[i] = cell(value[i], member(details, ""))
		}
		return value
	case map[string]any:
		for name := range value {
			value[name] = cell(value[name], member(details, name))
		}
		return value
	}
	return fmt.Sprint(value)
}

// member returns the type of a list's elements or a map's values, or of the named field.
func member(details engine.TypeDetails, name string) engine.TypeInfo {
	switch details := details.(type) {
	case *engine.ListDetails:
		return details.Child
	case *engine.ArrayDetails:
		return details.Child
	case *engine.MapDetails:
		return details.Value
	case *engine.StructDetails:
		for _, entry := range details.Entries {
			if entry.Name() == name {
				return entry.Info()
			}
		}
	case *engine.UnionDetails:
		for _, alternative := range details.Members {
			if alternative.Name == name {
				return alternative.Type
			}
		}
	}
	return nil
}

func entries(m engine.OrderedMap, details engine.TypeDetails) map[string]any {
	var keyType engine.TypeInfo
	if types, ok := details.(*engine.MapDetails); ok {
		keyType = types.Key
	}
	object, values := map[string]any{}, m.Values()
	for i, key := range m.Keys() {
		object[fmt.Sprint(cell(key, keyType))] = cell(values[i], member(details, ""))
	}
	return object
}

func moment(t time.Time, kind engine.Type) any {
	// The driver gives the infinities as the ends of the type's range.
	const farYear = 290_000
	switch {
	case t.Year() > farYear:
		return "infinity"
	case t.Year() < -farYear:
		return "-infinity"
	case kind == engine.TYPE_DATE:
		return t.Format(time.DateOnly)
	case kind == engine.TYPE_TIME:
		return t.Format("15:04:05.999999999")
	case kind == engine.TYPE_TIME_TZ:
		return t.Format("15:04:05.999999999Z07:00")
	case kind == engine.TYPE_TIMESTAMP_TZ:
		return t.UTC().Format(time.RFC3339Nano)
	}
	return t.Format(collect.LocalTime)
}
