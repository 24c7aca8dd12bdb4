package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/internal/diag"
)

func (a *app) validateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "validate", Short: "Report every mistake in the project's files", Args: cobra.NoArgs}
	opts := contractFlags(cmd)
	format := diagnosticFlags(cmd, opts)
	cmd.RunE = func(*cobra.Command, []string) error {
		opts.Config = a.configPath
		project, diags, err := compiler.Compile(*opts)
		if err != nil {
			return err
		}
		if err := a.report(diag.Format(format.value), diags); err != nil || format.value != string(diag.Text) {
			return err
		}
		if c := project.Contract; c != nil {
			fmt.Fprintf(a.stdout, "contract %q is valid: %s, %s, %s\n", c.Name,
				quantity(len(c.Tables), "table"), quantity(len(c.Metrics), "metric"), quantity(len(c.Rules), "rule"))
		}
		return nil
	}
	return cmd
}

func quantity(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
