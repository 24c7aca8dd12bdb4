package compiler_test

import (
	"fmt"
	"log"

	"github.com/dcgen/dcgen/compiler"
)

func ExampleCompile() {
	project, diagnostics, err := compiler.Compile(compiler.Options{Contract: "../examples/revenue/contract.yml"})
	if err != nil {
		log.Fatal(err)
	}
	if project == nil {
		log.Fatal(diagnostics)
	}
	fmt.Println(project.Contract.Name, project.Dialect.Name())
	// Output: revenue-analytics duckdb
}
