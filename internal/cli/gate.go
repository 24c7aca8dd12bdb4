package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/internal/config"
	"github.com/dcgen/dcgen/internal/diag"
	"github.com/dcgen/dcgen/internal/gatefiles"
	"github.com/dcgen/dcgen/internal/gaterun"
	"github.com/dcgen/dcgen/internal/harness"
	"github.com/dcgen/dcgen/internal/scenario"
)

// gateFlags are the flags of every command that calls the agent.
type gateFlags struct {
	paths       []string
	tags        []string
	baselineDir string
	parallel    int
}

func (f *gateFlags) register(cmd *cobra.Command, pathFlag string) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.paths, pathFlag, nil, "scenario file or folder, as a `path` argument is (default scenarios_dir)")
	flags.StringSliceVar(&f.tags, "tags", nil, "keep the scenarios that have any of these tags")
	flags.StringVar(&f.baselineDir, "baseline-dir", "", "`folder` of baselines (default storage.base_path)")
	flags.IntVar(&f.parallel, "parallel", 1, "how many scenarios run at once")
}

// gateRun is a job and the way to its agent.
type gateRun struct {
	config  *config.Config
	job     *gaterun.Job
	harness harness.Harness
}

// prepareGate compiles the project and the chosen scenarios, printing their mistakes.
func (a *app) prepareGate(f *gateFlags, args []string) (*gateRun, error) {
	if f.parallel < 1 {
		return nil, errors.New("--parallel must be 1 or more")
	}
	project, found, err := compiler.Compile(compiler.Options{Config: a.configPath, ContractOnly: true})
	if err != nil {
		return nil, err
	}
	if project == nil {
		return nil, a.report(diag.Text, found)
	}
	cfg, err := a.loadConfig()
	if err != nil {
		return nil, err
	}
	paths := slices.Concat(f.paths, args)
	if len(paths) == 0 {
		paths = []string{cmp.Or(cfg.Scenarios(), cfg.Path("scenarios"))}
	}
	files, err := scenarioFiles(paths)
	if err != nil {
		return nil, err
	}
	var diags diag.List
	job := &gaterun.Job{Settings: cfg.GateSettings(&diags), Contract: project.Contract, Parallel: f.parallel}
	set := scenario.Load(files, &diags)
	set.Check(project.Contract, &diags)
	if err := a.report(diag.Text, diags.Sorted()); err != nil {
		return nil, err
	}
	if job.Scenarios = scenario.WithAnyTag(set.Scenarios, f.tags); len(job.Scenarios) == 0 {
		return nil, verdict(fmt.Errorf("no scenario has any of the tags %q, so the gate would check nothing", f.tags))
	}
	if !cfg.Agent.IsSet() {
		return nil, fmt.Errorf("this version of dcgen runs Go agents only: name one in %s, as agent: ./agent.Answer", cfg.File)
	}
	if f.baselineDir != "" {
		if job.Settings.BaselineDir, err = filepath.Abs(f.baselineDir); err != nil {
			return nil, err
		}
	}
	return &gateRun{cfg, job, harness.Harness{Dir: cfg.Dir(), Agent: cfg.Agent.V, Dialect: project.Dialect, Log: a.stderr}}, nil
}

// scenarioFiles expands folders, and lists each file once.
func scenarioFiles(paths []string) (files []string, err error) {
	seen := map[string]bool{}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		found := []string{filepath.Clean(path)}
		if info.IsDir() {
			if found, err = gatefiles.Scan(path); err != nil {
				return nil, err
			}
		}
		if len(found) == 0 {
			return nil, verdict(fmt.Errorf("%s has no .json, .yaml or .yml scenario", path))
		}
		for _, file := range found {
			if !seen[file] {
				seen[file], files = true, append(files, file)
			}
		}
	}
	return files, nil
}

// execute runs the job. The outcome, if there is one, has what was finished even when there is an error.
func (a *app) execute(cmd *cobra.Command, run *gateRun) (*gaterun.Outcome, error) {
	ctx, stop := interruptible(cmd)
	defer stop()
	a.log().Info("running", "agent", run.harness.Agent, "scenarios", len(run.job.Scenarios))
	outcome, err := run.harness.Execute(ctx, run.job)
	switch {
	case err != nil:
		return &gaterun.Outcome{}, unavailable(err)
	case outcome.Unavailable:
		return outcome, unavailable(errors.New(outcome.Failure))
	case outcome.Failure != "":
		return outcome, errors.New(outcome.Failure)
	}
	return outcome, nil
}

func indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
