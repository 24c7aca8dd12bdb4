package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
)

const repository = "../.."

// example is a fenced block of the README or of a page in docs.
type example struct {
	page string
	line int
	text string
}

func (e example) String() string { return fmt.Sprintf("%s:%d", e.page, e.line) }

func manualExamples(t *testing.T, language string) (examples []example) {
	t.Helper()
	pages, err := filepath.Glob(filepath.Join(repository, "docs/*.md"))
	require.NoError(t, err)
	fence := regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```$")
	for _, page := range append([]string{filepath.Join(repository, "README.md")}, pages...) {
		content, err := os.ReadFile(page)
		require.NoError(t, err)
		text := string(content)
		for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
			examples = append(examples, example{filepath.Base(page), strings.Count(text[:at[0]], "\n") + 1, text[at[2]:at[3]]})
		}
	}
	require.NotEmpty(t, examples)
	return examples
}

func TestManualNamesEveryCommand(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(repository, "docs/cli.md"))
	require.NoError(t, err)
	for _, cmd := range new(app).root().Commands() {
		assert.True(t, regexp.MustCompile("(?m)^\\|[^|]*`"+cmd.Name()+"[ `]").Match(page), "docs/cli.md lacks %s", cmd.Name())
	}
}

func TestManualShowsARealRefusal(t *testing.T) {
	path := filepath.Join(t.TempDir(), "contract.yml")
	require.NoError(t, os.WriteFile(path, []byte(manualExamples(t, "yaml")[0].text), 0o600))
	project, diags, err := compiler.Compile(compiler.Options{Contract: path})
	require.NoError(t, err)
	require.Empty(t, diags)
	g, err := guard.New(project.Contract, project.Dialect)
	require.NoError(t, err)

	sql := strings.Trim(regexp.MustCompile(`"SELECT .*"`).FindString(manualExamples(t, "go")[0].text), `"`)
	messages := g.Check(contract.WithPrincipal(t.Context(), "alice@example.com"), sql).Messages(contract.Block)
	require.Len(t, messages, 1)
	assert.Equal(t, strings.Fields("BLOCKED - "+messages[0]), strings.Fields(manualExamples(t, "text")[0].text))
}
