package gatetest_test

import (
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/gate/gatetest"
)

// Generated tests hold such a digest, and fail as stale when the files no longer have it.
func ExampleInputs() {
	digest, err := gatetest.Inputs{Files: []string{"contract.yml"}, ScenariosDir: "scenarios"}.Digest("../../../examples/revenue")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(digest))
	// Output: 64
}
