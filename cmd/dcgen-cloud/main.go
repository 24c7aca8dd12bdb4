// Command dcgen-cloud is dcgen with the clients of BigQuery, Snowflake, S3 and Google Cloud Storage linked in.
package main

import (
	"context"
	"os"

	"github.com/dcgen/dcgen/internal/cli"
	"github.com/dcgen/dcgen/internal/dburl"
	"github.com/dcgen/dcgen/internal/state"
	"github.com/dcgen/dcgen/runtime/adapter/bigquery"
	"github.com/dcgen/dcgen/runtime/adapter/snowflake"
	"github.com/dcgen/dcgen/runtime/gate/baseline/gcs"
	"github.com/dcgen/dcgen/runtime/gate/baseline/s3"
)

func main() {
	os.Exit(cli.Main(cli.Cloud{
		Stores: map[string]state.CloudOpener{"s3": s3.Open, "gcs": gcs.Open},
		Warehouses: dburl.Warehouses{
			"bigquery": func(ctx context.Context, url string) (dburl.DB, error) {
				return bigquery.Open(ctx, bigquery.Config{URL: url})
			},
			"snowflake": func(ctx context.Context, url string) (dburl.DB, error) {
				return snowflake.Open(ctx, snowflake.Config{URL: url})
			},
		},
	}))
}
