package adapter_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/adapter"
)

func ExampleResult() {
	result := adapter.Result{Columns: []string{"orders", "revenue"}, Rows: [][]any{{int64(3), adapter.Number("1200.50")}}}
	text, err := json.Marshal(result.Rows)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(text))
	// Output: [[3,"1200.50"]]
}
