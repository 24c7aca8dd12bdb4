package dialect_test

import (
	"fmt"

	"github.com/dcgen/dcgen/runtime/dialect"
	"github.com/dcgen/dcgen/runtime/dialect/postgres"
)

func ExampleDialect() {
	linked := []dialect.Dialect{postgres.Dialect()}
	fmt.Println(linked[0].Name())
	// Output: postgres
}
