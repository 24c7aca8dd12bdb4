package dashboard_test

import (
	"context"
	"fmt"
	"os"

	"github.com/dcgen/dcgen/runtime/govern/audit"
	"github.com/dcgen/dcgen/runtime/govern/dashboard"
)

func Example() {
	dir, _ := os.MkdirTemp("", "audit")
	defer os.RemoveAll(dir)
	ctx, log := context.Background(), &audit.Log{Dir: dir}
	_ = log.Append(ctx,
		audit.Event{Type: audit.GateDecision, ScenarioID: "refund", Details: []byte(`{"passed": true, "score": 100}`)},
		audit.Event{Type: audit.GateDecision, ScenarioID: "revenue", Details: []byte(`{"passed": false, "score": 40}`)})

	board, err := dashboard.Build(ctx, log, 0)
	fmt.Println(board.Summary.PassRate, board.Risks[0].ScenarioID, board.Risks[0].Score, board.Chain.Valid, err)
	// Output: 0.5 revenue 78 true <nil>
}
