package collect

import (
	"strings"

	"github.com/dcgen/dcgen/runtime/adapter"
)

// Refusal is an adapter's own objection to a statement.
func Refusal(message string) error {
	return &adapter.QueryError{Class: "Statement Error", Message: message, Static: true}
}

// CheckText refuses a NUL byte, at which an engine may take the text to end.
func CheckText(texts ...string) error {
	for _, text := range texts {
		if strings.ContainsRune(text, 0) {
			return Refusal("the query holds a NUL byte")
		}
	}
	return nil
}
