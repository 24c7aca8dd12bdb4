package main

import (
	"bytes"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const readme = "README.md"

var markdown = goldmark.New(goldmark.WithExtensions(extension.Table))

// page is one Markdown file.
type page struct {
	Path, Title string
	source      []byte
	tree        ast.Node
	anchors     map[string]bool
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func readPage(repo fs.FS, name string) (*page, error) {
	source, err := fs.ReadFile(repo, name)
	if err != nil {
		return nil, err
	}
	p := &page{Path: name, source: source, tree: markdown.Parser().Parse(text.NewReader(source)), anchors: map[string]bool{}}
	for i, heading := range find[*ast.Heading](p.tree) {
		if i == 0 {
			p.Title = p.text(heading)
		}
		// GitHub's anchors, so that one link works in both places.
		base := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(p.text(heading)), ""), " ", "-")
		anchor := base
		for n := 1; p.anchors[anchor]; n++ {
			anchor = fmt.Sprintf("%s-%d", base, n)
		}
		p.anchors[anchor] = true
		heading.SetAttributeString("id", []byte(anchor))
	}
	return p, nil
}

// File is the page's name in the site.
func (p *page) File() string {
	if p.Path == readme {
		return "start.html"
	}
	return strings.TrimSuffix(path.Base(p.Path), ".md") + ".html"
}

// relink points links at the site's pages, or at the repository for other files.
func (p *page) relink(repo fs.FS, pages map[string]*page, repository string) (broken error) {
	for _, link := range find[*ast.Link](p.tree) {
		to, err := url.Parse(string(link.Destination))
		if err != nil {
			return fmt.Errorf("%s: %w", p.Path, err)
		}
		if to.IsAbs() {
			continue
		}
		name := p.Path
		if to.Path != "" {
			name = path.Join(path.Dir(p.Path), to.Path)
		}
		target := pages[name]
		if _, err := fs.Stat(repo, name); err != nil || target != nil && to.Fragment != "" && !target.anchors[to.Fragment] {
			broken = errors.Join(broken, fmt.Errorf("%s: broken link to %s", p.Path, link.Destination))
		} else if target == nil {
			link.Destination = []byte(repository + "/blob/main/" + name)
		} else {
			to.Path = target.File()
			link.Destination = []byte(to.String())
		}
	}
	return broken
}

// A wide table scrolls within the page.
var scrollTables = strings.NewReplacer("<table>", `<div class="table"><table>`, "</table>", "</table></div>")

// html is safe to embed, since goldmark escapes text and drops raw HTML.
func (p *page) html(node ast.Node) (template.HTML, error) {
	var out bytes.Buffer
	err := markdown.Renderer().Render(&out, p.source, node)
	return template.HTML(scrollTables.Replace(out.String())), err
}

func (p *page) text(node ast.Node) string {
	var out strings.Builder
	for _, t := range find[*ast.Text](node) {
		out.Write(t.Value(p.source))
	}
	return out.String()
}

// find returns the nodes of one type under root, in the order of the text.
func find[T ast.Node](root ast.Node) (found []T) {
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		if node, ok := child.(T); ok {
			found = append(found, node)
		}
		found = append(found, find[T](child)...)
	}
	return found
}
