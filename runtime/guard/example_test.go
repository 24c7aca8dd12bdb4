package guard_test

import (
	"context"
	"fmt"

	"github.com/dcgen/dcgen/generated/revenue"
	"github.com/dcgen/dcgen/runtime/contract"
)

func ExampleGuard_Check() {
	ctx := contract.WithPrincipal(context.Background(), "alice@example.com")
	verdict := revenue.Guard().Check(ctx, "SELECT email FROM analytics.customers")
	for _, finding := range verdict.Findings {
		fmt.Println(finding.Level, finding.Rule)
	}
	// Output:
	// block hide_contact_details
	// block tenant_isolation
}
