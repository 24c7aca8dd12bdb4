// Command dcgen compiles a data contract into a guarded Go package and a release gate.
package main

import (
	"os"

	"github.com/dcgen/dcgen/internal/cli"
)

func main() { os.Exit(cli.Main(cli.Cloud{})) }
