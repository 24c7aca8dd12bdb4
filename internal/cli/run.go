package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/internal/report"
	"github.com/dcgen/dcgen/runtime/gate"
)

type runFlags struct {
	gateFlags
	env, format, output string
	thresholds          gate.Thresholds
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [path...]",
		Short: "Run scenarios against the agent, and fail if any does",
		RunE:  func(cmd *cobra.Command, args []string) error { return a.runGate(cmd, &f, args) },
	}
	f.register(cmd, "scenarios")
	flags := cmd.Flags()
	flags.StringVar(&f.env, "env", "default", "thresholds `profile`")
	flags.Float64Var(&f.thresholds.MinSimilarity, "min-similarity", 0, "least similarity to a baseline, from 0 to 1 (default the profile's)")
	flags.Float64Var(&f.thresholds.MinScore, "min-score", 0, "least score, from 0 to 100 (default the profile's)")
	flags.BoolVar(&f.thresholds.RequireBaseline, "require-baseline", false, "fail a scenario that has no baseline")
	flags.StringVar(&f.format, "format", "", "markdown or json (default output_format, or markdown)")
	flags.StringVar(&f.output, "output", "", "write the report to this `file`")
	return cmd
}

func (a *app) runGate(cmd *cobra.Command, f *runFlags, args []string) error {
	run, err := a.prepareGate(&f.gateFlags, args)
	if err != nil {
		return err
	}
	format, err := report.Lookup(cmp.Or(f.format, run.config.OutputFormat.V, "markdown"))
	if err != nil {
		return err
	}
	thresholds := &run.job.Thresholds
	if *thresholds, err = run.job.Settings.Profile(f.env); err != nil {
		return err
	}
	if cmd.Flags().Changed("min-similarity") {
		thresholds.MinSimilarity = f.thresholds.MinSimilarity
	}
	if cmd.Flags().Changed("min-score") {
		thresholds.MinScore = f.thresholds.MinScore
	}
	thresholds.RequireBaseline = thresholds.RequireBaseline || f.thresholds.RequireBaseline
	if err := thresholds.Validate(); err != nil {
		return err
	}
	if f.output != "" { // a run can be costly, so learn first whether its report has a place
		if err := os.MkdirAll(filepath.Dir(f.output), 0o755); err != nil {
			return err
		}
	}
	outcome, stopped := a.execute(cmd, run)
	if outcome.Report != nil {
		if err := a.writeReport(format, outcome.Report, f.output); err != nil {
			return err
		}
	}
	if stopped == nil && !outcome.Report.Passed() {
		return errVerdict
	}
	return stopped
}

func (a *app) writeReport(format report.Format, r *gate.Report, path string) error {
	if path == "" {
		return format.Write(a.stdout, r)
	}
	var text bytes.Buffer
	if err := format.Write(&text, r); err != nil {
		return err
	}
	if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
		return err
	}
	_, err := fmt.Fprintln(a.stdout, "wrote", path)
	return err
}
