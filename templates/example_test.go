package templates_test

import (
	"fmt"
	"io/fs"

	"github.com/dcgen/dcgen/templates"
)

func Example() {
	fmt.Println(fs.Glob(templates.FS, "packs/o*"))
	// Output: [packs/owasp.json] <nil>
}
