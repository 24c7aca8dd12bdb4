// Package dburl opens the database that a URL names.
package dburl

import (
	"context"
	"io"

	"github.com/dcgen/dcgen/internal/dbsource"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/mysql"
	"github.com/dcgen/dcgen/runtime/adapter/postgres"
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
	source, err := dbsource.Resolve(dir, url, seedPath)
	if err != nil {
		return nil, err
	}
	return OpenSource(ctx, source)
}

// OpenSource connects to a database whose URL has been resolved.
func OpenSource(ctx context.Context, source dbsource.Source) (DB, error) {
	switch source.Dialect {
	case "postgres":
		return opened(postgres.Open(ctx, postgres.Config{URL: source.URL}))
	case "mysql":
		return opened(mysql.Open(ctx, mysql.Config{URL: source.URL}))
	}
	return openDuckDB(ctx, source.Path, source.Seed)
}

// opened keeps a nil pointer out of the interface.
func opened(db DB, err error) (DB, error) {
	if err != nil {
		return nil, err
	}
	return db, nil
}
