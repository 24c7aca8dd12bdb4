// Dbt runs the metrics of a dbt manifest through their generated Go names.
// Two operators ask the same questions, and each gets only their own numbers.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/dcgen/dcgen/generated/dbt"
	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/tools"
)

//go:generate go run ../../cmd/dcgen generate

//go:embed seed.sql
var seed string

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, w io.Writer) error {
	db, err := duckdb.Open(ctx, duckdb.Config{Seed: seed})
	if err != nil {
		return err
	}
	defer db.Close()
	for _, caller := range []string{"ines@example.com", "omar@example.com"} {
		kit, err := dbt.NewTools(db)
		if err != nil {
			return err
		}
		fmt.Fprintln(w, caller)
		if err := report(contract.WithPrincipal(ctx, caller), w, kit); err != nil {
			return err
		}
	}
	return nil
}

func report(ctx context.Context, w io.Writer, kit *tools.Kit) error {
	metrics, stations := dbt.Metrics, dbt.Columns.Marts.Stations

	byDistrict, err := metrics.Fares.By(stations.District).With(metrics.AbandonRate).Query(ctx, kit)
	if err != nil {
		return err
	}
	for _, row := range byDistrict.Rows {
		fmt.Fprintf(w, "  %v: fares %v, abandon rate %v\n", row...)
	}

	byMonth, err := metrics.ShortRideFares.By().Per(tools.Month).Query(ctx, kit)
	if err != nil {
		return err
	}
	for _, row := range byMonth.Rows {
		fmt.Fprintf(w, "  month of %v: fares of short rides %v\n", row...)
	}
	return nil
}
