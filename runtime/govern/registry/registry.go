// Package registry keeps every version of a set of scenarios, in ContractOps' format.
//
// A scenario is given and returned as JSON. Any number of processes may use a registry at once,
// and a crash leaves a change made whole or not at all.
package registry

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// ErrNotFound is wrapped by the error for an id or version that the registry lacks.
var ErrNotFound = errors.New("not in the registry")

// Registry is a folder, which the first Add creates.
type Registry struct{ dir string }

// Dir opens the registry in a folder.
func Dir(path string) *Registry { return &Registry{path} }

// Entry describes one version of a scenario.
type Entry struct {
	ID          string   `json:"id"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`
	// Metadata is a JSON object.
	Metadata     json.RawMessage `json:"metadata"`
	Version      int             `json:"version"`
	ContentHash  string          `json:"content_hash"`
	RegisteredAt time.Time       `json:"registered_at"`
	Author       string          `json:"author"`
	Source       string          `json:"source"`
}

// Filter chooses entries, which must meet every field that is set.
type Filter struct {
	// Tags keeps an entry that has any of them.
	Tags []string
	// Domain is metadata.domain. It and Author must match exactly.
	Domain, Author string
	// Text is looked for in the id, description and tags, in any letter case.
	Text string
}

func (f Filter) matches(e Entry) bool {
	return (len(f.Tags) == 0 || slices.ContainsFunc(f.Tags, func(tag string) bool { return slices.Contains(e.Tags, strings.TrimSpace(tag)) })) &&
		(f.Domain == "" || f.Domain == domainOf(e.Metadata)) && (f.Author == "" || f.Author == e.Author) &&
		(f.Text == "" || strings.Contains(fold(e.ID+" "+e.Description+" "+strings.Join(e.Tags, " ")), fold(f.Text)))
}

// fold drops differences of letter case and of Unicode form.
func fold(text string) string { return norm.NFC.String(cases.Fold().String(norm.NFD.String(text))) }

// List returns the present versions, by id.
func (r *Registry) List(filter Filter) ([]Entry, error) {
	index, err := r.readIndex()
	if err != nil {
		return nil, err
	}
	entries := []Entry{}
	for _, entry := range index {
		if filter.matches(entry) {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.ID, b.ID) })
	return entries, nil
}

// Versions returns every version that an id has had, oldest first, even if it was removed.
func (r *Registry) Versions(id string) ([]Entry, error) {
	index, err := r.readIndex()
	if err != nil {
		return nil, err
	}
	versions, err := r.versions(index, id)
	if err == nil && len(versions) == 0 {
		err = fmt.Errorf("%q is %w", id, ErrNotFound)
	}
	return versions, err
}

// Get returns a version of a scenario. Version 0 is the present one, which a removed scenario lacks.
func (r *Registry) Get(id string, version int) (json.RawMessage, Entry, error) {
	entry, err := r.find(id, version)
	if err != nil {
		return nil, Entry{}, err
	}
	scenario, err := r.content(entry)
	return scenario, entry, err
}

func (r *Registry) find(id string, version int) (Entry, error) {
	if version == 0 {
		index, err := r.readIndex()
		if entry, ok := index[id]; ok || err != nil {
			return entry, err
		}
	}
	versions, err := r.Versions(id)
	if err != nil {
		return Entry{}, err
	}
	if i := slices.IndexFunc(versions, func(e Entry) bool { return e.Version == version }); i >= 0 {
		return versions[i], nil
	}
	last := versions[len(versions)-1].Version
	if version == 0 {
		return Entry{}, fmt.Errorf("%q is %w; it was removed at version %d, which is kept", id, ErrNotFound, last)
	}
	return Entry{}, fmt.Errorf("version %d of %q is %w; its last is %d", version, id, ErrNotFound, last)
}
