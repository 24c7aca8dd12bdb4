// Command site writes the README and docs as a static site. It fails on a broken link.
package main

import (
	"cmp"
	"flag"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist/site", "the `folder` to write")
	domain := flag.String("domain", "", "the site's custom `domain`, if it has one")
	flag.Parse()

	repository := "https://github.com/" + cmp.Or(os.Getenv("GITHUB_REPOSITORY"), "dcgen/dcgen")
	files, err := build(os.DirFS("."), settings{Repository: repository, Domain: *domain})
	if err != nil {
		log.Fatal(err)
	}
	if err := os.MkdirAll(*out, 0o755); err != nil {
		log.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(*out, name), content, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
