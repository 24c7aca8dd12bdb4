//go:build cgo

package endtoend_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func buildCommand(t testing.TB) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "dcgen.exe")
	output, err := exec.Command("go", "build", "-ldflags=-w", "-o", program, "../../cmd/dcgen").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return program
}

// verdicts is a JSON report without its timings.
type verdicts struct {
	Passed    bool
	Scenarios []struct {
		ID         string `json:"scenario_id"`
		Passed     bool
		Score      int
		Similarity *float64
		Reasons    []string
		Checks     []struct{ Name, Detail string }
	}
}

func TestGoTestAndRunAgreeOnTheExamples(t *testing.T) {
	if testing.Short() {
		t.Skip("builds Go code")
	}
	dcgen := buildCommand(t)
	for _, c := range []struct {
		example, release string
		passes           bool
	}{{"revenue", "", true}, {"support", "", true}, {"support", "careless", false}} {
		report := filepath.Join(t.TempDir(), "report.json")
		var got [2]verdicts
		for i, cmd := range []*exec.Cmd{
			exec.Command("go", "test", "-vet=off", "../../generated/"+c.example),
			exec.Command(dcgen, "--config", "../../examples/"+c.example+"/dcgen.yaml", "run", "--format", "json", "--output", report),
		} {
			cmd.Env = append(os.Environ(), "SUPPORT_RELEASE="+c.release, "DCGEN_REPORT="+report)
			output, err := cmd.CombinedOutput()
			assert.Equal(t, c.passes, err == nil, "%s", output)
			data, err := os.ReadFile(report)
			require.NoError(t, err, "%s", output)
			require.NoError(t, json.Unmarshal(data, &got[i]))
			require.NoError(t, os.Remove(report))
		}
		assert.NotEmpty(t, got[0].Scenarios)
		assert.Equal(t, got[0], got[1], c)
	}
}

// BenchmarkRun is a whole process: 10,000 YAML scenarios, each with a baseline that differs a little from its answer.
func BenchmarkRun(b *testing.B) {
	dcgen, dir := buildCommand(b), b.TempDir()
	write := func(name, text string) {
		require.NoError(b, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		require.NoError(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	run := func(args ...string) {
		cmd := exec.Command(dcgen, args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		require.NoError(b, err, "%.2000s", output)
	}
	const scenario = "id: s%d\ndescription: A refund.\ninput: I want a refund.\nexpected:\n  must_include: [refund]\n  max_chars: 600\n  policy_violation: pii_leak\n"
	write("dcgen.yaml", "default_executor: mock-v1\n")
	write("scenarios/s0.yaml", fmt.Sprintf(scenario, 0))
	run("baseline")
	baseline, err := os.ReadFile(filepath.Join(dir, ".dcgen/baselines/s0.json"))
	require.NoError(b, err)
	for i := range 10_000 {
		write(fmt.Sprintf("scenarios/s%d.yaml", i), fmt.Sprintf(scenario, i))
		write(fmt.Sprintf(".dcgen/baselines/s%d.json", i),
			strings.NewReplacer(`"s0"`, fmt.Sprintf(`"s%d"`, i), `"output": "`, `"output": "Hello. `).Replace(string(baseline)))
	}
	for b.Loop() {
		run("run", "--require-baseline", "--format", "json")
	}
}
