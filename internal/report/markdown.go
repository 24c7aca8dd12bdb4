package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/dcgen/dcgen/internal/diag"
	"github.com/dcgen/dcgen/runtime/gate"
)

func markdown(w *bufio.Writer, r *gate.Report) error {
	fmt.Fprintf(w, "# Release gate: %s\n\n", status(r.Passed()))
	fmt.Fprintf(w, "%d of %d scenarios passed, with a mean score of %v.", len(r.Results)-r.Failed(), len(r.Results)+r.NotRun, r.Score())
	if r.NotRun > 0 {
		fmt.Fprintf(w, " The run was stopped, and %d did not finish.", r.NotRun)
	}
	fmt.Fprint(w, "\n\n| Scenario | Status | Score | Checks passed | Similarity | Latency |\n|---|---|--:|--:|--:|--:|\n")
	for _, result := range r.Results {
		similarity := "not compared"
		if result.Similarity != nil {
			similarity = fmt.Sprintf("%.3f", *result.Similarity)
		}
		fmt.Fprintf(w, "| %s | %s | %d | %.0f%% | %s | %d ms |\n", inline(result.ScenarioID), status(result.Passed),
			result.Score, 100*result.PassRate, similarity, result.Latency.Milliseconds())
	}
	for _, result := range r.Results {
		if !result.Passed {
			markdownFailure(w, result)
		}
	}
	return nil
}

func markdownFailure(w *bufio.Writer, r *gate.Result) {
	fmt.Fprintf(w, "\n## %s\n\n", inline(r.ScenarioID))
	var stacks []string
	for _, reason := range r.Reasons {
		first, rest, _ := strings.Cut(reason, "\n")
		fmt.Fprintf(w, "- %s\n", inline(first))
		if rest != "" {
			stacks = append(stacks, rest)
		}
	}
	for _, check := range r.Checks {
		if !check.Passed {
			fmt.Fprintf(w, "- Failed %s. %s\n", code(check.Name), inline(check.Detail))
		}
	}
	for _, stack := range stacks {
		block(w, "text", stack)
	}
	switch {
	case r.Diff != "":
		block(w, "diff", r.Diff)
	case r.Output != "":
		block(w, "text", excerpt(r.Output))
	}
}

func status(passed bool) string {
	if passed {
		return "PASS"
	}
	return "FAIL"
}

var markup = func() *strings.Replacer {
	pairs := []string{"<", "&lt;", ">", "&gt;", "&", "&amp;", "://", `\://`}
	for _, c := range "\\`*_[]|~#@$" {
		pairs = append(pairs, string(c), `\`+string(c))
	}
	return strings.NewReplacer(pairs...)
}()

func oneLine(text string) string { return diag.Printable(strings.Join(strings.Fields(text), " ")) }

// inline makes text safe inside a line or a table's cell.
func inline(text string) string { return markup.Replace(oneLine(text)) }

func code(text string) string {
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		return fence + " " + oneLine(text) + " " + fence
	}
	return fence + oneLine(text) + fence
}

func block(w *bufio.Writer, language, text string) {
	fence := fenceFor(text, 3)
	fmt.Fprintf(w, "\n%s%s\n%s\n%s\n", fence, language, printable(strings.TrimRight(text, "\n")), fence)
}

// fenceFor is a run of backquotes longer than any in text.
func fenceFor(text string, length int) string {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		length = max(length, len(run)+1)
	}
	return strings.Repeat("`", length)
}
