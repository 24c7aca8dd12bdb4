package contract

import (
	"context"
	"slices"
)

type principalKey struct{}

// WithPrincipal returns a context whose calls are made on behalf of principal.
func WithPrincipal(ctx context.Context, principal string) context.Context {
	return context.WithValue(ctx, principalKey{}, principal)
}

// Principal returns the caller in ctx, or "" for an unidentified one.
func Principal(ctx context.Context) string {
	principal, _ := ctx.Value(principalKey{}).(string)
	return principal
}

// AccessMode says how an Access reads its list.
type AccessMode string

// The zero mode is Everyone.
const (
	Everyone AccessMode = ""
	Only     AccessMode = "only"   // allowed_principals
	Except   AccessMode = "except" // blocked_principals
)

// Access selects callers. Principals are compared exactly.
type Access struct {
	Mode       AccessMode
	Principals []string
}

// Admits reports whether principal may read a table with this access. Any list
// shuts out an unidentified caller.
func (a Access) Admits(principal string) bool {
	if a.Mode == Everyone {
		return true
	}
	return principal != "" && a.selects(principal)
}

// Covers reports whether a rule with this scope applies to principal. Every
// rule applies to an unidentified caller.
func (a Access) Covers(principal string) bool {
	return a.Mode == Everyone || principal == "" || a.selects(principal)
}

func (a Access) selects(principal string) bool {
	return slices.Contains(a.Principals, principal) == (a.Mode == Only)
}
