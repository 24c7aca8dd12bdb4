package postgres

import (
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

func cells(types *pgtype.Map, fields []pgconn.FieldDescription, values [][]byte) []any {
	row := make([]any, len(values))
	for i, value := range values {
		if value != nil {
			row[i] = cell(types, fields[i].DataTypeOID, string(value))
		}
	}
	return row
}

// cell gives a value its JSON-safe form. One with no better form stays PostgreSQL's text.
func cell(types *pgtype.Map, oid uint32, text string) any {
	scan := func(as uint32, target any) bool {
		return types.Scan(as, pgtype.TextFormatCode, []byte(text), target) == nil
	}
	switch oid {
	case pgtype.BoolOID:
		return text == "t"
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID:
		return collect.Digits(text)
	case pgtype.Float4OID, pgtype.Float8OID:
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return collect.Float(f)
		}
	case pgtype.NumericOID:
		if text != "NaN" && !strings.HasSuffix(text, "Infinity") {
			return adapter.Number(text)
		}
	case pgtype.ByteaOID:
		if data := []byte(nil); scan(oid, &data) {
			return collect.Blob(data)
		}
	case pgtype.JSONOID, pgtype.JSONBOID:
		return collect.JSON([]byte(text))
	case pgtype.TimestampOID:
		return strings.Replace(text, " ", "T", 1)
	case pgtype.TimestamptzOID:
		if t := (time.Time{}); scan(oid, &t) {
			return t.UTC().Format(time.RFC3339Nano)
		}
	case pgtype.TimetzOID:
		if t, err := time.Parse("15:04:05Z07", text); err == nil {
			return t.Format("15:04:05.999999999Z07:00")
		}
	case pgtype.IntervalOID:
		if span := (pgtype.Interval{}); scan(oid, &span) {
			return collect.Interval(span.Months, span.Days, span.Microseconds)
		}
	default:
		if element, ok := elementOf(types, oid); ok {
			if array := (pgtype.Array[pgtype.Text]{}); scan(pgtype.TextArrayOID, &array) {
				return list(types, element, array.Dims, array.Elements)
			}
		}
	}
	return text
}

// elementOf returns the type of an array's elements. Boxes alone are not separated by commas.
func elementOf(types *pgtype.Map, oid uint32) (uint32, bool) {
	if known, ok := types.TypeForOID(oid); ok && oid != pgtype.BoxArrayOID {
		if array, ok := known.Codec.(*pgtype.ArrayCodec); ok {
			return array.ElementType.OID, true
		}
	}
	return 0, false
}

func list(types *pgtype.Map, oid uint32, dimensions []pgtype.ArrayDimension, elements []pgtype.Text) []any {
	if len(elements) == 0 {
		return []any{}
	}
	items := make([]any, dimensions[0].Length)
	stride := len(elements) / len(items)
	for i := range items {
		if len(dimensions) > 1 {
			items[i] = list(types, oid, dimensions[1:], elements[i*stride:(i+1)*stride])
		} else if elements[i].Valid {
			items[i] = cell(types, oid, elements[i].String)
		}
	}
	return items
}
