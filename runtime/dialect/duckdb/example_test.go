package duckdb_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect/duckdb"
	"github.com/dcgen/dcgen/runtime/guard"
)

func ExampleDialect() {
	g, err := guard.New(&contract.Contract{Dialect: "duckdb"}, duckdb.Dialect())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Check(context.Background(), "SELECT [x * 2 FOR x IN [1, 2]]").Valid())
	fmt.Println(g.Check(context.Background(), "SELECT * FROM read_csv('/etc/passwd')").Valid())
	// Output:
	// true
	// false
}
