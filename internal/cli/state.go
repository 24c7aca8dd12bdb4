package cli

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/dcgen/dcgen/internal/config"
	"github.com/dcgen/dcgen/internal/diag"
	"github.com/dcgen/dcgen/internal/state"
	"github.com/dcgen/dcgen/runtime/govern/auth"
)

// governance returns the project's keys for its state, with paths from the working directory.
func (a *app) governance() (state.Governance, error) {
	cfg, err := a.loadConfig()
	if err != nil {
		return state.Governance{}, err
	}
	return a.governanceOf(cfg)
}

func (a *app) governanceOf(cfg *config.Config) (state.Governance, error) {
	var diags diag.List
	g := state.In(cfg.Governance(&diags), cfg.Dir())
	return g, a.report(diag.Text, diags.Sorted())
}

// openState opens the caller's part of the project's state.
func (a *app) openState(need auth.Role) (*state.State, error) {
	g, err := a.governance()
	if err != nil {
		return nil, err
	}
	return state.Open(g, need, a.warn)
}

func (a *app) warn(message string) {
	fmt.Fprintln(a.stderr, "dcgen: warning:", diag.Printable(message))
}

var errOwnBaselines = errors.New("auth.required keeps each tenant's baselines apart, so --baseline-dir and --baseline-file cannot be used")

// useBaselineDir applies --baseline-dir, if it was given.
func useBaselineDir(g *state.Governance, dir string) (err error) {
	if dir == "" {
		return nil
	} else if g.AuthRequired {
		return errOwnBaselines
	}
	g.Backend = ""
	g.BaselineDir, err = filepath.Abs(dir)
	return err
}
