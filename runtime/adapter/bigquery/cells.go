package bigquery

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	api "google.golang.org/api/bigquery/v2"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

var errShape = errors.New("a row does not match the result's schema")

func cells(fields []*api.TableFieldSchema, row *api.TableRow) (values []any, err error) {
	if len(row.F) != len(fields) {
		return nil, errShape
	}
	values = make([]any, len(fields))
	for i, field := range fields {
		if values[i], err = cell(field, row.F[i].V); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// cell reads the API's forms: text for a scalar, [{"v": …}] for an array, and {"f": [{"v": …}]} for a struct.
func cell(field *api.TableFieldSchema, value any) (_ any, err error) {
	switch value := value.(type) {
	case nil:
		return nil, nil
	case string:
		return scalar(field.Type, value), nil
	case []any:
		items := make([]any, len(value))
		for i := range value {
			if items[i], err = member(field, value[i]); err != nil {
				return nil, err
			}
		}
		return items, nil
	case map[string]any:
		members, _ := value["f"].([]any)
		if len(members) != len(field.Fields) {
			return nil, errShape
		}
		record := make(map[string]any, len(members))
		for i, inner := range field.Fields {
			if record[inner.Name], err = member(inner, members[i]); err != nil {
				return nil, err
			}
		}
		return record, nil
	}
	return nil, errShape
}

func member(field *api.TableFieldSchema, wrapped any) (any, error) {
	wrapper, ok := wrapped.(map[string]any)
	if !ok {
		return nil, errShape
	}
	return cell(field, wrapper["v"])
}

// scalar gives a value its JSON-safe form. One with no better form stays BigQuery's text, in which bytes are base64.
func scalar(kind, text string) any {
	switch standardName(kind) {
	case "BOOL":
		return strings.EqualFold(text, "true")
	case "INT64":
		return collect.Digits(text)
	case "FLOAT64":
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			return collect.Float(f)
		}
	case "NUMERIC", "BIGNUMERIC":
		return adapter.Number(text)
	case "JSON":
		return collect.JSON([]byte(text))
	case "TIMESTAMP":
		if micros, err := strconv.ParseInt(text, 10, 64); err == nil {
			return time.UnixMicro(micros).UTC().Format(time.RFC3339Nano)
		}
	case "DATETIME", "TIME":
		if strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
	case "INTERVAL":
		return interval(text)
	}
	return text
}

// canonicalInterval is Y-M D H:M:S.F, where each of the three parts has a sign of its own.
var canonicalInterval = regexp.MustCompile(`^([-+]?)(\d+)-(\d+) ([-+]?\d+) ([-+]?)(\d+):(\d+):(\d+)(?:\.(\d{1,6}))?$`)

func interval(text string) any {
	parts := canonicalInterval.FindStringSubmatch(text)
	if parts == nil {
		return text
	}
	number := func(digits string) int64 {
		n, _ := strconv.ParseInt(digits, 10, 64)
		return n
	}
	months := (number(parts[2])*12 + number(parts[3])) * number(parts[1]+"1")
	seconds := number(parts[6])*3600 + number(parts[7])*60 + number(parts[8])
	micros := (seconds*1e6 + number((parts[9] + "000000")[:6])) * number(parts[5]+"1")
	return collect.Interval(int32(months), int32(number(parts[4])), micros)
}
