package vet_test

import (
	"fmt"

	"golang.org/x/tools/go/analysis"

	"github.com/dcgen/dcgen/compiler/vet"
)

// Hand the list to multichecker.Main, or to another driver.
func Example() {
	analyzers := []*analysis.Analyzer{vet.Analyzer}
	fmt.Println(analysis.Validate(analyzers))
	// Output: <nil>
}
