// Package support is a release gate for an agent that uses no database.
//
//	go test ./generated/support                           # the good release passes
//	SUPPORT_RELEASE=careless go test ./generated/support  # the bad one fails
package support

//go:generate go run ../../cmd/dcgen generate
