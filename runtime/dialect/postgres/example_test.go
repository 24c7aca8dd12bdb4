package postgres_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect/postgres"
	"github.com/dcgen/dcgen/runtime/guard"
)

func ExampleDialect() {
	g, err := guard.New(&contract.Contract{Dialect: "postgres"}, postgres.Dialect())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Check(context.Background(), "SELECT '2026-01-01'::date").Valid())
	fmt.Println(g.Check(context.Background(), "SELECT pg_sleep(60)").Valid())
	// Output:
	// true
	// false
}
