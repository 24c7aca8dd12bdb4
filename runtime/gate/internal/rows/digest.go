package rows

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dcgen/dcgen/runtime/adapter"
)

// Digest identifies a result's values, whatever the order of its rows and
// columns. Floats count to twelve digits, as their sums vary with the plan.
func Digest(rows [][]any) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		cells := make([]string, len(row))
		for j, value := range row {
			cells[j] = canonical(value)
		}
		slices.Sort(cells)
		lines[i] = strings.Join(cells, ",")
	}
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\n"))))
}

func canonical(value any) string {
	switch value := value.(type) {
	case float64:
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 12, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	case adapter.Number:
		if strings.Contains(string(value), ".") {
			return strings.TrimSuffix(strings.TrimRight(string(value), "0"), ".")
		}
		return string(value)
	}
	text, _ := json.Marshal(value) // cells are JSON-safe
	return string(text)
}
