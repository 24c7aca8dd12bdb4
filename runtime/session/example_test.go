package session_test

import (
	"context"
	"fmt"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/session"
)

func Example() {
	ctx := context.Background()
	s := session.New(contract.Limits{Tokens: new(int64(1000))})
	_ = s.AddTokens(ctx, 1200)
	status, _ := s.Status(ctx)
	fmt.Println(status.State)
	// Output: violated
}
