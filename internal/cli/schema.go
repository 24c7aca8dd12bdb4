package cli

import (
	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/compiler"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "schema [contract|semantic|catalog|scenario|project]",
		Short:     "Print the JSON Schema of one kind of file, or of each by its kind",
		ValidArgs: schemaKinds,
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return a.printJSON(compiler.Schemas())
			}
			return a.printJSON(compiler.Schemas()[args[0]])
		},
	}
}

var schemaKinds = []string{"contract", "semantic", "catalog", "scenario", "project"}
