package postgres_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dcgen/dcgen/runtime/adapter/postgres"
)

// It needs a server, so it has no output to check.
func ExampleOpen() {
	ctx := context.Background()
	db, err := postgres.Open(ctx, postgres.Config{URL: os.Getenv("DATABASE_URL")})
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	fmt.Println(db.ListTables(ctx, "", "analytics"))
}
