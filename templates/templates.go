// Package templates holds the text that the dcgen command writes: new projects, packs and reports.
package templates

import "embed"

// FS is the files. Their names and contents may change with any release.
//
//go:embed all:init all:draft packs *.html
var FS embed.FS
