package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// ContractOps accepted any unique prefix of a flag, and scripts rely on that.
// Only its own flags are candidates, so that adding one never breaks a prefix.
var legacyFlags = []string{
	"baseline-dir", "baseline-file", "config", "dir", "embed-model", "embed-url", "env", "executor", "format", "min-score",
	"min-similarity", "output", "output-dir", "parallel", "pass-threshold", "require-baseline", "scenario", "scenarios",
	"semantic", "tags", "trials", "url", "verbose",
}

func expandFlagPrefixes(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil {
		return args
	}
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		written, isFlag := strings.CutPrefix(args[i], "--")
		prefix, _, hasValue := strings.Cut(written, "=")
		if !isFlag {
			continue
		}
		flag := cmd.Flag(prefix)
		matches := slices.DeleteFunc(slices.Clone(legacyFlags), func(name string) bool { return !strings.HasPrefix(name, prefix) || cmd.Flag(name) == nil })
		if flag == nil && len(matches) == 1 {
			flag, args[i] = cmd.Flag(matches[0]), "--"+matches[0]+written[len(prefix):]
		}
		if flag != nil && flag.NoOptDefVal == "" && !hasValue {
			i++ // its value
		}
	}
	return args
}
