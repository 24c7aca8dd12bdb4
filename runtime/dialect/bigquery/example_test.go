package bigquery_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect/bigquery"
	"github.com/dcgen/dcgen/runtime/guard"
)

func ExampleDialect() {
	g, err := guard.New(&contract.Contract{Dialect: "bigquery"}, bigquery.Dialect())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Check(context.Background(), "FROM UNNEST([1, 2]) AS n |> AGGREGATE SUM(n)").Valid())
	fmt.Println(g.Check(context.Background(), "SELECT SESSION_USER()").Valid())
	// Output:
	// true
	// false
}
