package contract_test

import (
	"context"
	"fmt"

	"github.com/dcgen/dcgen/runtime/contract"
)

func ExampleWithPrincipal() {
	ctx := contract.WithPrincipal(context.Background(), "alice@example.com")
	fmt.Println(contract.Principal(ctx))
	// Output: alice@example.com
}
