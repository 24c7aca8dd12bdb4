package snowflake

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

func cells(rows driver.Rows, values []driver.Value) []any {
	types := rows.(driver.RowsColumnTypeDatabaseTypeName)
	row := make([]any, len(values))
	for i, value := range values {
		row[i] = cell(types.ColumnTypeDatabaseTypeName(i), value)
	}
	return row
}

// cell gives a value its JSON-safe form. The service answers in Arrow or in JSON, for which the driver's types differ.
func cell(kind string, value driver.Value) any {
	switch value := value.(type) {
	case nil, bool:
		return value
	case float64:
		return collect.Float(value)
	case []byte:
		return collect.Blob(value)
	case time.Time:
		return moment(kind, value)
	case string:
		return fromText(kind, value)
	}
	// A MAP is one of many Go types.
	if document, err := json.Marshal(value); err == nil {
		return collect.JSON(document)
	}
	return fmt.Sprint(value)
}

func moment(kind string, t time.Time) string {
	switch kind {
	case "DATE":
		return t.Format(time.DateOnly)
	case "TIME":
		return t.Format("15:04:05.999999999")
	case "TIMESTAMP_NTZ":
		return t.Format(collect.LocalTime)
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func fromText(kind, text string) any {
	switch kind {
	case "FIXED":
		return collect.Digits(text)
	case "DECFLOAT":
		return adapter.Number(text)
	case "REAL":
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return collect.Float(f)
		}
	case "BOOLEAN":
		return text == "1" || strings.EqualFold(text, "true")
	case "VARIANT", "OBJECT", "ARRAY", "MAP", "VECTOR":
		return collect.JSON([]byte(text))
	}
	return text
}
