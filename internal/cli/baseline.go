package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/internal/report"
)

func (a *app) baselineCommand() *cobra.Command {
	var f gateFlags
	var force bool
	cmd := &cobra.Command{
		Use:   "baseline [path...]",
		Short: "Run scenarios, and save the answers that pass as their baselines",
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := a.prepareGate(&f, args)
			if err != nil {
				return err
			}
			run.job.Save, run.job.Force = true, force
			return a.saveBaselines(cmd, run)
		},
	}
	f.register(cmd, "scenario")
	cmd.Flags().BoolVar(&force, "force", false, "save an answer even if it breaks its assertions")
	return cmd
}

func (a *app) saveBaselines(cmd *cobra.Command, run *gateRun) error {
	outcome, err := a.execute(cmd, run)
	saved := map[string]bool{}
	for _, id := range outcome.Saved {
		saved[id] = true
		fmt.Fprintln(a.stdout, "saved", id)
	}
	if err != nil {
		return err
	}
	for _, result := range outcome.Report.Results {
		if saved[result.ScenarioID] {
			continue
		}
		remedy := " (--force saves it anyway)"
		if len(result.Checks) == 0 {
			remedy = ""
		}
		fmt.Fprintf(a.stderr, "not saved: %s%s\n%s\n", result.ScenarioID, remedy, indent(report.Failure(result)))
		err = errVerdict
	}
	return err
}
