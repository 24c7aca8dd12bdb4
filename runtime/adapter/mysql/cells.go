package mysql

import (
	"database/sql/driver"
	"fmt"
	"math/big"
	"strings"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

func cells(values []driver.Value, types []string) []any {
	row := make([]any, len(values))
	for i, value := range values {
		switch value := value.(type) {
		case nil:
		case int64:
			row[i] = collect.Integer(value)
		case float32:
			row[i] = collect.Float32(value)
		case float64:
			row[i] = collect.Float(value)
		case []byte:
			row[i] = fromText(value, types[i])
		default:
			row[i] = fmt.Sprint(value)
		}
	}
	return row
}

// fromText gives a JSON-safe form to a value that the driver left as the server sent it.
func fromText(data []byte, typeName string) any {
	switch typeName {
	case "DECIMAL":
		return adapter.Number(data)
	case "UNSIGNED BIGINT":
		return collect.Digits(string(data))
	case "BIT":
		return collect.Digits(new(big.Int).SetBytes(data).String())
	case "DATETIME", "TIMESTAMP":
		return strings.Replace(trimFraction(string(data)), " ", "T", 1)
	case "TIME":
		return trimFraction(string(data))
	case "JSON":
		return collect.JSON(data)
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY", "VECTOR":
		return collect.Blob(data)
	}
	return string(data)
}

func trimFraction(clock string) string {
	if !strings.Contains(clock, ".") {
		return clock
	}
	return strings.TrimSuffix(strings.TrimRight(clock, "0"), ".")
}
