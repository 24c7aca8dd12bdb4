//go:build cgo

package dburl

import (
	"context"

	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
)

func openDuckDB(ctx context.Context, path, seed string) (DB, error) {
	db, err := duckdb.Open(ctx, duckdb.Config{Path: path, Seed: seed})
	if err != nil {
		return nil, err
	}
	return db, nil
}
