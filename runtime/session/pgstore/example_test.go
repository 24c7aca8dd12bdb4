package pgstore_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/session"
	"github.com/dcgen/dcgen/runtime/session/pgstore"
)

// It needs a server, so it has no output to check.
func ExampleOpen() {
	ctx := context.Background()
	store, err := pgstore.Open(ctx, os.Getenv("STATE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer store.Close()
	shared := session.New(contract.Limits{CostUSD: new(5.0)}, session.WithStore(store, "alice@example.com"))
	fmt.Println(shared.Status(ctx))
}
