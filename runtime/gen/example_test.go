package gen_test

import (
	"context"
	"fmt"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect/postgres"
	"github.com/dcgen/dcgen/runtime/gen"
)

// This is what a generated package does with its contract.
func ExampleNew() {
	compiled := gen.New(&contract.Contract{Name: "shop", Dialect: "postgres"}, postgres.Dialect())
	fmt.Println(compiled.Guard().Check(context.Background(), "DROP TABLE orders").Valid())
	// Output: false
}
