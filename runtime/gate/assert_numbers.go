package gate

import (
	"strconv"
	"strings"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/gate/internal/numbers"
)

func (c *compiler) groundedNumbers(wanted bool) {
	if !wanted {
		return
	}
	p := c.plan
	c.assert("grounded_numbers", func(e *evidence) string {
		var sources numbers.Sources
		for _, input := range e.inputs {
			sources.AddText(input)
		}
		for _, call := range e.known {
			if call.Result == nil {
				continue
			}
			sources.Add(float64(len(call.Result.Rows)))
			for _, row := range call.Result.Rows {
				addCell(&sources, row)
			}
		}
		var loose []string
		for _, n := range numbers.Claims(e.text) {
			if !sources.Back(n) {
				loose = append(loose, n.Text)
			}
		}
		switch {
		case len(loose) == 0:
			return ""
		case p.masksPII: // part of a card number would slip past the mask
			return "Some numbers are in neither the input nor a result."
		}
		return "In neither the input nor a result: " + strings.Join(loose[:min(len(loose), 10)], "; ") + "."
	})
}

func addCell(sources *numbers.Sources, cell any) {
	switch cell := cell.(type) {
	case int64:
		sources.Add(float64(cell))
	case float64:
		sources.Add(cell)
	case adapter.Number:
		if value, err := strconv.ParseFloat(string(cell), 64); err == nil {
			sources.Add(value)
		}
	case string:
		sources.AddText(cell)
	case []any:
		for _, member := range cell {
			addCell(sources, member)
		}
	case map[string]any:
		for _, member := range cell {
			addCell(sources, member)
		}
	}
}
