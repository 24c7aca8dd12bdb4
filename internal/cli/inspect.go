package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/tools"
)

func (a *app) inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [SQL]",
		Short: "Check a query against the contract, without running it",
		Long: `Check a query against the contract, without running it. Without an argument the
query is read from stdin. A database is consulted only with --db or --seed.`,
		Args: oneQuery,
	}
	opts, principal, database := contractFlags(cmd), principalFlag(cmd), a.newDBFlags(cmd)
	format := formatFlag(cmd, "how to print the verdict", "text", "json")
	batch := cmd.Flags().Bool("batch", false, `read lines of {"id", "sql", "principal"} from stdin, and answer each with a line of JSON`)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *batch && len(args) > 0 {
			return errors.New("--batch reads its queries from stdin, and takes no argument")
		}
		ctx := contract.WithPrincipal(cmd.Context(), *principal)
		g, err := a.newGuard(*opts)
		if err != nil {
			return err
		}
		if database.given() {
			db, err := a.cloud.Warehouses.Open(ctx, database.url, database.seed)
			if err != nil {
				return err
			}
			defer db.Close()
			if g, err = g.WithDatabase(db); err != nil {
				return err
			}
		}
		if *batch {
			return a.inspectBatch(ctx, g)
		}
		sql, err := a.readSQL(args)
		if err != nil {
			return err
		}
		inspection, err := tools.Inspect(ctx, g, sql)
		if err != nil {
			return unavailable(err)
		}
		if format.value == "json" {
			err = a.printJSON(inspection)
		} else {
			a.printInspection(sql, inspection)
		}
		if err == nil && !inspection.Valid {
			a.warnOfStranger(g, *principal)
			return errVerdict
		}
		return err
	}
	return cmd
}

func (a *app) printInspection(sql string, inspection *tools.Inspection) {
	if inspection.Valid {
		fmt.Fprintln(a.stdout, "ALLOWED")
	} else {
		fmt.Fprintln(a.stdout, "BLOCKED")
	}
	printFindings(a.stdout, sql, inspection.Findings)
}
