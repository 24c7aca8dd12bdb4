package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/internal/config"
	"github.com/dcgen/dcgen/templates"
)

func (a *app) initCommand() *cobra.Command {
	var dir string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a small working project, keeping any file that is already there",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return a.scaffold(dir) },
	}
	cmd.Flags().StringVar(&dir, "dir", ".", "the project's `folder`")
	return cmd
}

func (a *app) scaffold(dir string) error {
	if existing := config.Find(dir); existing != "" && filepath.Base(existing) != "dcgen.yaml" {
		return fmt.Errorf("%s is already a project file, and a new dcgen.yaml would take its place", existing)
	}
	for name, content := range templates.Init() {
		path := filepath.Join(dir, name)
		switch err := create(path, content); {
		case errors.Is(err, fs.ErrExist):
			fmt.Fprintln(a.stdout, "kept", path)
		case err != nil:
			return err
		default:
			fmt.Fprintln(a.stdout, "created", path)
		}
	}
	steps := []string{"go generate ./...", "go mod tidy", "go test ./..."}
	fmt.Fprintf(a.stderr, "\nNext, in a module that has dcgen as a tool:\n%s\n", indent(strings.Join(steps, "\n")))
	return nil
}

// create writes a file that must not exist yet.
func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
