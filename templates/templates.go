// Package templates holds the text that dcgen writes into users' projects. It
// is for the dcgen command, and is not a stable API.
package templates

import (
	"embed"
	"io/fs"
	"iter"
	"strings"
)

//go:embed all:init all:draft
var files embed.FS

// Init yields the path and content of each file of a new project. Go files are
// kept as .go.txt, so that this module's go generate does not run them.
func Init() iter.Seq2[string, []byte] { return under("init") }

// Draft is Init for a project on tables that already exist. Each file is a text/template.
func Draft() iter.Seq2[string, []byte] { return under("draft") }

func under(root string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		// Reading embedded files cannot fail.
		_ = fs.WalkDir(files, root, func(path string, entry fs.DirEntry, _ error) error {
			content, _ := files.ReadFile(path)
			if !entry.IsDir() && !yield(strings.TrimSuffix(strings.TrimPrefix(path, root+"/"), ".txt"), content) {
				return fs.SkipAll
			}
			return nil
		})
	}
}

// Report is the HTML template of a gate's report.
//
//go:embed report.html
var Report string

// Packs holds a JSON array of scenarios for each pack, as packs/NAME.json.
//
//go:embed packs
var Packs embed.FS
