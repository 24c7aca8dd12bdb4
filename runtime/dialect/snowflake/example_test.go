package snowflake_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect/snowflake"
	"github.com/dcgen/dcgen/runtime/guard"
)

func ExampleDialect() {
	g, err := guard.New(&contract.Contract{Dialect: "snowflake"}, snowflake.Dialect())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Check(context.Background(), "SELECT PARSE_JSON('{}'):a.b::STRING").Valid())
	fmt.Println(g.Check(context.Background(), "SELECT SYSTEM$WAIT(60)").Valid())
	// Output:
	// true
	// false
}
