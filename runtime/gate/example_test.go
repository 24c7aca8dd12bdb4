package gate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/gate"
)

func Example() {
	ctx := context.Background()
	agent := func(context.Context, gate.Request) (gate.Reply, error) { return gate.Reply{Output: "Soon."}, nil }
	g, err := gate.New(ctx, gate.Config{Agent: agent}, []gate.Scenario{
		{ID: "refund", Input: "When is my refund due?", Expected: gate.Expected{MustInclude: []string{"5 days"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	report, err := g.Run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Passed(), report.Results[0].Reasons[0])
	// Output: false 1 of 1 checks failed.
}
