// Package dburl opens the database that a URL names.
package dburl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/dcgen/dcgen/runtime/adapter"
)

// DB is an open database.
type DB interface {
	adapter.Adapter
	io.Closer
}

// Open connects to url, after replacing each ${VAR} in it. A seed is a file of
// SQL to run into an in-memory DuckDB, which an empty url then means. An error
// never quotes the URL, which may hold a password.
func Open(ctx context.Context, url, seedPath string) (DB, error) {
	return OpenIn(ctx, ".", url, seedPath)
}

// OpenIn is Open for a URL whose file, if it names one, is relative to dir.
func OpenIn(ctx context.Context, dir, url, seedPath string) (DB, error) {
	if url == "" && seedPath != "" {
		url = "duckdb:"
	}
	url, err := expand(url)
	if err != nil {
		return nil, err
	}
	scheme, path, _ := strings.Cut(url, ":")
	switch scheme = strings.ToLower(scheme); scheme {
	case "duckdb":
	case "postgres", "postgresql", "mysql", "bigquery", "snowflake":
		return nil, fmt.Errorf("this version of dcgen has no %s adapter", scheme)
	default:
		return nil, errors.New("a database URL is duckdb: (in memory) or duckdb:PATH")
	}
	if path = strings.TrimPrefix(path, "//"); path == "" || path == ":memory:" {
		seed, err := readSeed(seedPath)
		if err != nil {
			return nil, err
		}
		return openDuckDB(ctx, "", seed)
	}
	if seedPath != "" {
		return nil, errors.New("a seed needs an in-memory database: use the URL duckdb: with no path")
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return openDuckDB(ctx, path, "")
}

// Only the braced form is a variable, since a password may hold a bare $.
var variable = regexp.MustCompile(`\$\{\w+\}`)

func expand(url string) (string, error) {
	var unset []error
	url = variable.ReplaceAllStringFunc(url, func(reference string) string {
		value := os.Getenv(strings.Trim(reference, "${}"))
		if value == "" {
			unset = append(unset, fmt.Errorf("the database URL needs %s, which is not set", reference))
		}
		return value
	})
	return url, errors.Join(unset...)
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
