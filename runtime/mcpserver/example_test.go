package mcpserver_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/dcgen/dcgen/generated/revenue"
	"github.com/dcgen/dcgen/runtime/mcpserver"
)

func ExampleHandler() {
	handler, err := mcpserver.Handler(context.Background(), revenue.Guard(), nil, mcpserver.Config{Principal: "alice@example.com"})
	if err != nil {
		log.Fatal(err)
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/healthz", nil))
	fmt.Print(response.Body)
	// Output: ok
}
