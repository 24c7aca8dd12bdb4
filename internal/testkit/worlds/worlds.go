// Package worlds gives tests the conformance contract, its cases, and the two
// databases that differ only in what Alice may not see.
package worlds

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/compiler"
	"github.com/dcgen/dcgen/internal/engine/dialects"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/dialect"
)

// Alice is the caller for whom the two worlds look the same.
const Alice = "alice@example.com"

// Path locates a file under the repository's testdata.
func Path(name string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "..", "testdata", name)
}

// Read returns a file under the repository's testdata.
func Read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(Path(name))
	require.NoError(t, err)
	return string(text)
}

// Seed returns the SQL that builds world "a" or "b".
func Seed(t testing.TB, world string) string { return Read(t, "conformance/world_"+world+".sql") }

// KeyedSeed is Seed with primary keys, by which an engine can choose other plans.
func KeyedSeed(t testing.TB, world string) string {
	return strings.ReplaceAll(Seed(t, world), "(id INTEGER,", "(id INTEGER PRIMARY KEY,")
}

// Contract compiles the conformance contract afresh, so that a test may change it.
func Contract(t testing.TB, dialectName string) (*contract.Contract, dialect.Dialect) {
	t.Helper()
	return compile(t, contractPath(t, dialectName), dialectName)
}

// AccessContract is Contract for the one that has an access block in place of rules.
func AccessContract(t testing.TB, dialectName string) (*contract.Contract, dialect.Dialect) {
	t.Helper()
	dir := filepath.Dir(contractPath(t, dialectName))
	if dialectName == "trino" {
		dir = copyWith(t, "access/contract.yml", strings.Replace(Read(t, "conformance/access/contract.yml"), "RIGHT(email, 4)", "SUBSTR(email, -4)", 1))
	}
	return compile(t, filepath.Join(dir, "access", "contract.yml"), dialectName)
}

func compile(t testing.TB, path, dialectName string) (*contract.Contract, dialect.Dialect) {
	t.Helper()
	project, diagnostics, err := compiler.Compile(compiler.Options{Contract: path, Dialect: dialectName})
	require.NoError(t, err)
	require.NotNil(t, project, "%v", diagnostics)
	return project.Contract, project.Dialect
}

var catalogName = regexp.MustCompile(`\b(?:schema|table|name): \w+`)

// contractPath gives the contract a catalog that is spelt as the dialect stores unquoted names.
func contractPath(t testing.TB, dialectName string) string {
	t.Helper()
	d, known := dialects.Lookup(dialectName)
	require.True(t, known, dialectName)
	written := Read(t, "conformance/catalog.yml")
	stored := catalogName.ReplaceAllStringFunc(written, func(entry string) string {
		key, name, _ := strings.Cut(entry, " ")
		return key + " " + d.Grammar().Fold(name)
	})
	if stored == written {
		return Path("conformance/contract.yml")
	}
	return filepath.Join(copyWith(t, "catalog.yml", stored), "contract.yml")
}

// copyWith copies the conformance folder, and gives one file another text.
func copyWith(t testing.TB, name, text string) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(Path("conformance"))))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	return dir
}

// ForgetColumns makes c what it would be without a catalog.
func ForgetColumns(c *contract.Contract) {
	for i := range c.Tables {
		c.Tables[i].Columns, c.Tables[i].Complete = nil, false
	}
}

// Case is a query and the verdict that it must get.
type Case struct {
	ID        string   `json:"id"`
	Dialects  []string `json:"dialects"`
	Principal string   `json:"principal"`
	SQL       string   `json:"sql"`
	// Want is allow, warn or block.
	Want  string `json:"want"`
	Check string `json:"check"`
	// Odd says that it needs the tables and the contract in conformance/odd.
	Odd bool `json:"odd"`
}

// Lines reads the cases of a JSON Lines file.
func Lines(t testing.TB, name string) []Case {
	t.Helper()
	var cases []Case
	for line := range strings.Lines(Read(t, name)) {
		var c Case
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		cases = append(cases, c)
	}
	return cases
}

// Cases returns the conformance cases of a dialect, and those under testdata/guard.
func Cases(t testing.TB, dialectName string) []Case {
	t.Helper()
	cases := Lines(t, "conformance/cases.jsonl")
	files, err := filepath.Glob(Path("guard/*.txt"))
	require.NoError(t, err)
	for _, file := range files {
		name := filepath.Base(file)
		for i, line := range strings.Split(Read(t, "guard/"+name), "\n") {
			head, sql, ok := strings.Cut(line, " | ")
			if !ok || strings.HasPrefix(line, "#") {
				continue
			}
			check, dialects, _ := strings.Cut(head, " ")
			c := Case{ID: fmt.Sprintf("%s:%d", name, i+1), Principal: Alice, SQL: sql, Want: "block", Check: check}
			if c.Dialects = strings.Split(dialects, ","); dialects == "all" {
				c.Dialects = []string{dialectName}
			}
			if check == "allow" {
				c.Want = check
			}
			cases = append(cases, c)
		}
	}
	if slices.Contains(engines, dialectName) {
		return slices.DeleteFunc(cases, func(c Case) bool { return !slices.Contains(c.Dialects, dialectName) })
	}
	return borrowed(t, cases, dialectName)
}

// engines are the dialects that cases were confirmed on.
var engines = []string{"duckdb", "postgres", "mysql"}

// borrowed gives another dialect its own cases, and all of the conformance cases and
// the engines' common ones but for those that testdata/guard/invalid lists by id or SQL.
func borrowed(t testing.TB, cases []Case, dialectName string) []Case {
	t.Helper()
	unused := map[string]bool{}
	for line := range strings.Lines(Read(t, "guard/invalid/"+dialectName+".txt")) {
		if at := strings.LastIndex(line, " | "); at > 0 && !strings.HasPrefix(line, "#") {
			unused[line[:at]] = true
		}
	}
	invalid := maps.Clone(unused)
	cases = slices.DeleteFunc(cases, func(c Case) bool {
		delete(unused, c.ID)
		delete(unused, c.SQL)
		conformance := !strings.Contains(c.ID, ":")
		return invalid[c.ID] || invalid[c.SQL] || !conformance && len(c.Dialects) < len(engines) && !slices.Contains(c.Dialects, dialectName)
	})
	require.Empty(t, unused, "no case has this id or SQL")
	return cases
}
