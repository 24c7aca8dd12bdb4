//go:build cgo

package duckdb_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
)

func ExampleOpen() {
	ctx := context.Background()
	db, err := duckdb.Open(ctx, duckdb.Config{Seed: "CREATE TABLE orders AS SELECT 7 AS id"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := db.Execute(ctx, adapter.Query{SQL: "SELECT id FROM orders"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Rows, db.Close())
	// Output: [[7]] <nil>
}
