package cli

import (
	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/internal/export"
)

func (a *app) exportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "export", Short: "Print the compiled contract", Args: cobra.NoArgs}
	opts := contractFlags(cmd)
	formatFlag(cmd, "the form to print", "json")
	cmd.RunE = func(*cobra.Command, []string) error {
		project, err := a.compileContract(*opts)
		if err != nil {
			return err
		}
		return a.printJSON(export.JSON(project.Contract))
	}
	return cmd
}
