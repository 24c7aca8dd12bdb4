package auth_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dcgen/dcgen/runtime/govern/auth"
)

func Example() {
	dir, err := os.MkdirTemp("", "auth")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	ctx, store := context.Background(), auth.Dir(dir)
	_ = store.AddUser(ctx, auth.User{ID: "ci", Role: auth.Developer})
	secret, _, _ := store.CreateKey(ctx, "ci", "for the pipeline", 0)
	user, err := store.Authenticate(secret)
	fmt.Println(user.ID, user.Role.Includes(auth.Approver), err)
	// Output: ci false <nil>
}
