package check

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/dcgen/dcgen/runtime/contract"
)

func digest(c *contract.Contract) string {
	hash := sha256.New()
	writeCanonical(hash, reflect.ValueOf(c))
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// writeCanonical leaves out zero fields, so that a version of dcgen with a new
// field keeps the digests of the contracts that do not use it.
func writeCanonical(w io.Writer, v reflect.Value) {
	fmt.Fprint(w, "(")
	switch v.Kind() {
	case reflect.Pointer:
		writeCanonical(w, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Field(i); !field.IsZero() {
				fmt.Fprint(w, v.Type().Field(i).Name)
				writeCanonical(w, field)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			writeCanonical(w, v.Index(i))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, key := range keys {
			writeCanonical(w, key)
			writeCanonical(w, v.MapIndex(key))
		}
	default:
		fmt.Fprintf(w, "%#v", v)
	}
	fmt.Fprint(w, ")")
}
