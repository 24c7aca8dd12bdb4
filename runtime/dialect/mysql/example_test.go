package mysql_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect/mysql"
	"github.com/dcgen/dcgen/runtime/guard"
)

func ExampleDialect() {
	g, err := guard.New(&contract.Contract{Dialect: "mysql"}, mysql.Dialect())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Check(context.Background(), "SELECT IFNULL(NULL, 1) FROM DUAL").Valid())
	fmt.Println(g.Check(context.Background(), "SELECT SLEEP(60)").Valid())
	// Output:
	// true
	// false
}
