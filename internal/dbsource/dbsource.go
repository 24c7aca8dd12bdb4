// Package dbsource works out what database a URL names. It links no driver, so
// that generated tests can link only the one that they need.
package dbsource

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Source is a database that has not been opened yet.
type Source struct {
	// Dialect is the engine, as a contract names it.
	Dialect string
	// Path is a DuckDB file. Without one, the database is in memory and Seed is SQL to fill it.
	Path, Seed string
	// URL reaches a server. It may hold a password.
	URL string
}

// Resolve replaces each ${VAR} in url and reads the seed file. A file that url
// names is relative to dir. An error never quotes the URL, which may hold a password.
func Resolve(dir, url, seedPath string) (Source, error) {
	if url == "" && seedPath != "" {
		url = "duckdb:"
	}
	url, err := Expand(url)
	if err != nil {
		return Source{}, err
	}
	scheme, path, _ := strings.Cut(url, ":")
	switch scheme = strings.ToLower(scheme); scheme {
	case "duckdb":
	case "postgres", "postgresql", "mysql", "bigquery", "snowflake":
		if seedPath != "" {
			return Source{}, errors.New("a seed needs an in-memory database, because dcgen never writes to a server: use the URL duckdb: or drop the seed")
		}
		if scheme == "postgresql" {
			scheme = "postgres"
		}
		return Source{Dialect: scheme, URL: scheme + ":" + path}, nil
	default:
		return Source{}, errors.New("a database URL is duckdb: (in memory), duckdb:PATH, postgres://…, mysql://…, bigquery://… or snowflake://…")
	}
	if path = strings.TrimPrefix(path, "//"); path == "" || path == ":memory:" {
		seed, err := readSeed(seedPath)
		return Source{Dialect: scheme, Seed: seed}, err
	}
	if seedPath != "" {
		return Source{}, errors.New("a seed needs an in-memory database: use the URL duckdb: with no path")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return Source{Dialect: scheme, Path: path}, nil
}

// Only the braced form is a variable, since a password may hold a bare $.
var variable = regexp.MustCompile(`\$\{\w+\}`)

// Expand replaces each ${VAR} in a setting.
func Expand(url string) (string, error) {
	var unset []error
	url = variable.ReplaceAllStringFunc(url, func(reference string) string {
		value := os.Getenv(strings.Trim(reference, "${}"))
		if value == "" {
			unset = append(unset, fmt.Errorf("a setting needs %s, which is not set", reference))
		}
		return value
	})
	return url, errors.Join(unset...)
}

// ExpandValues returns a copy of settings, such as headers, with Expand applied to each value.
func ExpandValues(settings map[string]string) (map[string]string, error) {
	expanded := maps.Clone(settings)
	var unset error
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		value, err := Expand(settings[name])
		expanded[name], unset = value, errors.Join(unset, err)
	}
	return expanded, unset
}

func readSeed(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("reading the seed: %w", err)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err
}
