// Package report prints the outcome of a gate.
package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/dcgen/dcgen/internal/diag"
	"github.com/dcgen/dcgen/runtime/gate"
)

// Format writes a report in one format.
type Format func(*bufio.Writer, *gate.Report) error

// Lookup finds a format by name.
func Lookup(name string) (Format, error) {
	switch strings.ToLower(name) {
	case "markdown", "md":
		return markdown, nil
	case "json":
		return writeJSON, nil
	}
	return nil, fmt.Errorf("this version of dcgen has no %q report: the formats are markdown and json", name)
}

// Write prints r to w.
func (f Format) Write(w io.Writer, r *gate.Report) error {
	buffered := bufio.NewWriter(w)
	if err := f(buffered, r); err != nil {
		return err
	}
	return buffered.Flush()
}

// Failure explains a failed scenario in plain text.
func Failure(r *gate.Result) string {
	lines := append([]string{}, r.Reasons...)
	for _, check := range r.Checks {
		if !check.Passed {
			lines = append(lines, fmt.Sprintf("  FAIL %s: %s", check.Name, check.Detail))
		}
	}
	switch {
	case r.Diff != "":
		lines = append(lines, r.Diff)
	case r.Output != "":
		lines = append(lines, "The answer was:", excerpt(r.Output))
	}
	return printable(strings.Join(lines, "\n"))
}

// printable keeps an agent's text from driving a terminal.
func printable(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func excerpt(text string) string {
	if short := fmt.Sprintf("%.4000s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
