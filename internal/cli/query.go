package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/dcgen/dcgen/internal/base/diag"
	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/tools"
)

func (a *app) queryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query [SQL]",
		Short: "Run a query or compute metrics as an agent would, under the contract",
		Example: `  dcgen query "SELECT region FROM shop.customers"
  dcgen query --metric revenue --group-by region --time-grain month --where "status in paid,sent"`,
		Args: oneQuery,
	}
	metrics := newMetricFlags(cmd)
	opts, who, database := contractFlags(cmd), newCallerFlags(cmd), a.newDBFlags(cmd)
	format := formatFlag(cmd, "how to print the rows", "text", "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		g, caller, err := a.guardFor(*opts, who)
		if err != nil {
			return err
		}
		cfg, err := a.loader().Config()
		if err != nil {
			return err
		}
		query, err := metrics.query(cmd, args)
		if err != nil {
			return err
		}
		var sql string
		if query == nil {
			if sql, err = a.readSQL(args); err != nil {
				return err
			}
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		db, err := database.open(ctx, cfg)
		if err != nil {
			return err
		}
		defer db.Close()
		kit, err := tools.New(g, db, tools.WithCaller(caller), tools.WithObserver(func(call tools.Call) { sql = call.SQL }))
		if err != nil {
			return err
		}
		var rows *tools.Rows
		if query != nil {
			rows, err = kit.QueryMetric(ctx, *query)
			a.log().Info("wrote", "sql", sql)
		} else {
			rows, err = kit.RunQuery(ctx, sql)
		}
		mistake, isMistake := errors.AsType[*tools.ArgumentError](err)
		if _, blocked := errors.AsType[*tools.BlockedError](err); blocked || isMistake {
			a.warnOfStranger(g, caller)
		}
		switch {
		case isMistake:
			return errors.New(mistake.Message)
		case err != nil && (ctx.Err() != nil || errors.Is(err, adapter.ErrUnavailable)):
			return unavailable(cmp.Or(errors.Unwrap(err), err))
		case err != nil:
			return a.refusal(sql, err)
		case format.value == "json":
			return a.printJSON(rows)
		}
		return a.printRows(rows)
	}
	return cmd
}

func (a *app) refusal(sql string, err error) error {
	blocked, ok := errors.AsType[*tools.BlockedError](err)
	if !ok {
		return verdict(err)
	}
	fmt.Fprintln(a.stderr, "BLOCKED")
	printFindings(a.stderr, sql, blocked.Findings)
	return errVerdict
}

func (a *app) printRows(rows *tools.Rows) error {
	for _, warning := range rows.Warnings {
		fmt.Fprintln(a.stderr, "warn:", diag.Printable(warning))
	}
	for _, message := range rows.LogMessages {
		fmt.Fprintln(a.stderr, "log:", diag.Printable(message))
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, tableRow(rows.Columns))
	for _, row := range rows.Rows {
		fmt.Fprintln(table, tableRow(row))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if rows.Truncated {
		fmt.Fprintf(a.stderr, "the result was cut off after %s\n", quantity(len(rows.Rows), "row"))
	}
	if rows.Note != "" {
		fmt.Fprintln(a.stderr, "note:", diag.Printable(rows.Note))
	}
	return nil
}

func tableRow[T any](row []T) string {
	cells := make([]string, len(row))
	for i, value := range row {
		cells[i] = cellText(value)
	}
	return strings.Join(cells, "\t")
}

// cellText quotes text that would break the table or drive the terminal.
func cellText(value any) string {
	switch value := value.(type) {
	case nil:
		return "NULL"
	case adapter.Number:
		return string(value)
	case string:
		if strings.ContainsFunc(value, unicode.IsControl) {
			return strconv.Quote(value)
		}
		return value
	}
	text, _ := json.Marshal(value) // an adapter's cells always encode
	return diag.Printable(string(text))
}
