package replay_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/executor"
	"github.com/dcgen/dcgen/runtime/gate/replay"
)

// With nothing recorded, the scenario fails, and no model is called.
func ExampleReplay() {
	ctx := context.Background()
	agent, err := executor.New(executor.Config{Name: "openai", Offline: true})
	if err != nil {
		log.Fatal(err)
	}
	g, err := gate.New(ctx, gate.Config{Agent: agent, Tape: replay.Replay("recordings")}, []gate.Scenario{
		{ID: "greeting", Input: "Hello.", Expected: gate.Expected{MustInclude: []string{"hello"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	report, err := g.Run(ctx)
	fmt.Println(report.Passed(), err)
	// Output: false <nil>
}
