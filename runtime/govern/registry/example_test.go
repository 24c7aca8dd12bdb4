package registry_test

import (
	"context"
	"fmt"
	"os"

	"github.com/dcgen/dcgen/runtime/govern/registry"
)

func Example() {
	dir, _ := os.MkdirTemp("", "registry")
	defer os.RemoveAll(dir)
	r := registry.Dir(dir)

	for _, word := range []string{"voucher", "voucher", "refund"} {
		scenario := fmt.Appendf(nil, `{"id": "late", "description": "A late parcel", "input": "Where is it?", "expected": {"must_include": %q}}`, word)
		added, err := r.Add(context.Background(), registry.Submission{Scenario: scenario, Author: "mara"})
		fmt.Println(added[0].Version, added[0].New, err)
	}
	found, err := r.List(registry.Filter{Text: "PARCEL"})
	fmt.Println(found[0].ID, found[0].Version, err)
	// Output:
	// 1 true <nil>
	// 1 false <nil>
	// 2 true <nil>
	// late 2 <nil>
}
