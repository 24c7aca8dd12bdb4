// Package gopkg finds a user's Go packages, and checks their agent function.
package gopkg

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// ImportPath returns the import path of the package in dir, which need not exist yet.
func ImportPath(dir string) (string, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for root, below := absolute, ""; ; root, below = filepath.Dir(root), path.Join(filepath.Base(root), below) {
		data, err := os.ReadFile(filepath.Join(root, "go.mod"))
		switch {
		case err == nil:
			return path.Join(modfile.ModulePath(data), below), nil
		case !errors.Is(err, fs.ErrNotExist):
			return "", err
		case root == filepath.Dir(root):
			return "", fmt.Errorf("%s is not in a Go module; run go mod init", dir)
		}
	}
}
