package executor_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/gate/executor"
)

func ExampleNew() {
	agent, err := executor.New(executor.Config{Name: "mock-v1"})
	if err != nil {
		log.Fatal(err)
	}
	reply, err := agent(context.Background(), gate.Request{Input: "I would like a refund."})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(reply.ToolCalls[0].Name)
	// Output: tool.lookup_order
}
