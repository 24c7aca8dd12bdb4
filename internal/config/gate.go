package config

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/dcgen/dcgen/internal/diag"
	"github.com/dcgen/dcgen/internal/gaterun"
	"github.com/dcgen/dcgen/internal/yamlfile"
	"github.com/dcgen/dcgen/runtime/gate"
)

// Gate holds the keys that configure release gates.
type Gate struct {
	DefaultExecutor  yamlfile.String `yaml:"default_executor"`
	BaselineExecutor yamlfile.String `yaml:"baseline_executor"`
	OutputFormat     yamlfile.String `yaml:"output_format"`
	// DefaultTags has no effect, here or in ContractOps, whose files have it.
	DefaultTags  yamlfile.OneOrMany[string] `yaml:"default_tags"`
	AgentTimeout yamlfile.Float             `yaml:"agent_timeout_seconds"`
	Storage      storage                    `yaml:"storage"`
	Thresholds   yamlfile.Map[profile]      `yaml:"thresholds"`
	Drift        drift                      `yaml:"drift"`
}

type storage struct {
	Backend  yamlfile.String `yaml:"backend" enum:"local,s3,gcs,gs"`
	BasePath string          `yaml:"base_path"`
	Bucket   string          `yaml:"bucket"`
	Prefix   string          `yaml:"prefix"`
	Region   string          `yaml:"region"`
}

type profile struct {
	MinSimilarity   yamlfile.Float `yaml:"min_similarity"`
	MinScore        yamlfile.Float `yaml:"min_score"`
	RequireBaseline yamlfile.Bool  `yaml:"require_baseline"`
}

type drift struct {
	Method    yamlfile.String `yaml:"method" enum:"words,difflib"`
	Numbers   yamlfile.String `yaml:"numbers" enum:"fail,warn,off"`
	Tools     yamlfile.String `yaml:"tools" enum:"fail,warn,off"`
	Results   yamlfile.String `yaml:"results" enum:"fail,warn,off"`
	Negations yamlfile.String `yaml:"negations" enum:"fail,warn,off"`
}

const maxAgentTimeout = 24 * time.Hour

// GateSettings resolves the gate's keys, and reports their mistakes. Paths stay relative to Dir.
func (c *Config) GateSettings(diags *diag.List) gaterun.Settings {
	c.refuseUnsupported(diags)
	stateDir := ".dcgen"
	if c.Legacy {
		stateDir = ".contractops"
	}
	if t := c.AgentTimeout; t.IsSet() && (t.V < 0.001 || t.V > maxAgentTimeout.Seconds()) {
		diags.Add(t.Pos, diag.BadValue, "agent_timeout_seconds must be from 0.001 to %v", maxAgentTimeout.Seconds())
	}
	return gaterun.Settings{
		Executor:    c.Agent.V,
		DatabaseURL: c.Database.URL.V,
		Seed:        filepath.ToSlash(c.Database.Seed.V),
		BaselineDir: filepath.ToSlash(cmp.Or(c.Storage.BasePath, stateDir+"/baselines")),
		Timeout:     time.Duration(c.AgentTimeout.V * float64(time.Second)),
		Profiles:    c.profiles(diags),
	}
}

func (c *Config) refuseUnsupported(diags *diag.List) {
	if backend := c.Storage.Backend; backend.Or("local") != "local" {
		diags.Add(backend.Pos, diag.Unsupported, "this version of dcgen keeps baselines in a local folder only")
	}
	switch method := c.Drift.Method; {
	case method.V == "difflib":
		diags.Add(method.Pos, diag.Unsupported, "this version of dcgen measures drift by words only")
	case !method.IsSet() && c.Legacy && c.Agent.IsSet():
		diags.Add(c.Agent.Pos, diag.Unsupported, "this version of dcgen lacks ContractOps' measure of drift: set drift.method to words")
	}
	for _, kind := range []yamlfile.String{c.Drift.Numbers, c.Drift.Tools, c.Drift.Results, c.Drift.Negations} {
		if kind.Or("off") != "off" {
			diags.Add(kind.Pos, diag.Unsupported, "this version of dcgen cannot check this kind of drift")
		}
	}
}

// profiles inherit from the default one, except in ContractOps' files.
func (c *Config) profiles(diags *diag.List) map[string]gate.Thresholds {
	base := gate.DefaultThresholds()
	for _, entry := range c.Thresholds {
		if entry.Key.V == gaterun.DefaultProfile && !c.Legacy {
			base = entry.Value.over(base)
		}
	}
	profiles := map[string]gate.Thresholds{gaterun.DefaultProfile: base}
	for _, entry := range c.Thresholds {
		if s := entry.Value.MinSimilarity; s.V < 0 || s.V > 1 {
			diags.Add(s.Pos, diag.BadValue, "min_similarity must be from 0 to 1")
		}
		if s := entry.Value.MinScore; s.V < 0 || s.V > 100 {
			diags.Add(s.Pos, diag.BadValue, "min_score must be from 0 to 100")
		}
		profiles[entry.Key.V] = entry.Value.over(base)
	}
	return profiles
}

func (p profile) over(base gate.Thresholds) gate.Thresholds {
	return gate.Thresholds{
		MinSimilarity:   p.MinSimilarity.Or(base.MinSimilarity),
		MinScore:        p.MinScore.Or(base.MinScore),
		RequireBaseline: p.RequireBaseline.Or(base.RequireBaseline),
	}
}

// Scenarios is the resolved folder of the project's scenarios, or "" if it has none.
func (c *Config) Scenarios() string {
	if c.ScenariosDir.IsSet() {
		return c.Path(cmp.Or(c.ScenariosDir.V, "."))
	}
	usual := c.Path("scenarios")
	if _, err := os.Stat(usual); err == nil && (c.Legacy || c.Agent.IsSet()) {
		return usual
	}
	return ""
}
