package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/tools"
)

func (a *app) promptCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "prompt", Short: "Print the system prompt section for one caller", Args: cobra.NoArgs}
	opts, principal := contractFlags(cmd), principalFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		g, err := a.newGuard(*opts)
		if err != nil {
			return err
		}
		a.warnOfStranger(g, *principal)
		prompt := tools.Prompt(contract.WithPrincipal(cmd.Context(), *principal), g)
		_, err = fmt.Fprintln(a.stdout, strings.TrimSuffix(prompt, "\n"))
		return err
	}
	return cmd
}
