package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"
)

// releaseVersion is set by the linker in a release build.
var releaseVersion string

// version names this build, as in "v0.1.0 (go1.26.0, linux/amd64, with DuckDB)".
func version() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = new(debug.BuildInfo)
	}
	duckDB := "without"
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "CGO_ENABLED", Value: "1"}) {
		duckDB = "with"
	}
	number := cmp.Or(releaseVersion, info.Main.Version, "(devel)")
	return fmt.Sprintf("%s (%s, %s/%s, %s DuckDB)", number, runtime.Version(), runtime.GOOS, runtime.GOARCH, duckDB)
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, and whether this build can open DuckDB",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(a.stdout, "dcgen version", version())
			return err
		},
	}
}
