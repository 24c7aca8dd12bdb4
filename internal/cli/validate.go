package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/internal/diag"
)

func (a *app) validateCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "validate [scenario path...]", Short: "Report every mistake in the project's files, or in some scenarios"}
	opts := contractFlags(cmd)
	format := diagnosticFlags(cmd, opts)
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		opts.Config = a.configPath
		if len(paths) > 0 {
			return a.validateScenarios(*opts, diag.Format(format.value), paths)
		}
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
		if n := len(project.Scenarios); n > 0 {
			fmt.Fprintln(a.stdout, quantity(n, "scenario"), "valid")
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
