package replay

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dcgen/dcgen/runtime/tools"
)

// ownTools are the descriptions of dcgen's tools, by name.
var ownTools = sync.OnceValue(func() map[string]string {
	descriptions := map[string]string{}
	for _, tool := range new(tools.Kit).All() {
		descriptions[tool.Name] = tool.Description
	}
	return descriptions
})

// withoutOwnParts takes out of a decoded request what changes with dcgen and not with the agent, since an
// upgrade must not make a recording stale: the input schemas of dcgen's tools, and the hints in their answers.
func withoutOwnParts(value any) any {
	switch value := value.(type) {
	case string:
		return withoutHints(cannotRun.ReplaceAllString(value, ""))
	case []any:
		for i, item := range value {
			value[i] = withoutOwnParts(item)
		}
	case map[string]any:
		name, _ := value["name"].(string)
		if description, own := ownTools()[name]; own && value["description"] == description {
			for _, key := range []string{"parameters", "input_schema", "inputSchema", "parametersJsonSchema"} {
				delete(value, key)
			}
		}
		for key, item := range value {
			value[key] = withoutOwnParts(item)
		}
	}
	return value
}

// hints are keys of a tool's answer, by a key that only that tool's answers have. The rows that
// query_metric gives must match, but the SQL that dcgen wrote for them need not.
var hints = map[string][]string{
	"row_count":   {"sql", "note"},
	"exact_match": {"group_by", "group_by_columns_of"},
}

var (
	// edgeKind is in each edge of a metric's impacts.
	edgeKind = regexp.MustCompile(`"kind":"influence",|,"kind":"influence"`)
	// cannotRun marks a metric in the prompt, and in a list.
	cannotRun = regexp.MustCompile(` cannot_run="true"|,"cannot_run":true`)
)

func withoutHints(text string) string {
	var answer map[string]json.RawMessage
	if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(edgeKind.ReplaceAllString(text, "")), &answer) != nil {
		return text
	}
	isOwn := answer["edges"] != nil
	for mark, keys := range hints {
		if answer[mark] != nil {
			isOwn = true
			maps.DeleteFunc(answer, func(key string, _ json.RawMessage) bool { return slices.Contains(keys, key) })
		}
	}
	if !isOwn {
		return text
	}
	plain, _ := json.Marshal(answer) // it was just decoded
	return string(plain)
}
