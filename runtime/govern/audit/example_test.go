package audit_test

import (
	"context"
	"fmt"
	"os"

	"github.com/dcgen/dcgen/runtime/govern/audit"
)

func Example() {
	dir, _ := os.MkdirTemp("", "audit")
	defer os.RemoveAll(dir)
	ctx, log := context.Background(), &audit.Log{Dir: dir, Key: "a long random secret"}

	fmt.Println(log.Append(ctx, audit.Event{Type: "release", Actor: "mara", Details: []byte(`{"tag": "v2"}`)}))
	for event, err := range log.Events(ctx, audit.Filter{Last: 10}) {
		fmt.Println(event.Type, event.Actor, string(event.Details), err)
	}
	found, err := log.Verify(ctx)
	fmt.Println(found.Valid, found.Signed, err)
	// Output:
	// <nil>
	// release mara {"tag": "v2"} <nil>
	// true true <nil>
}
