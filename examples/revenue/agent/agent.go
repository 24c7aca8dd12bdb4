// Package agent asks the model that Model names. Without one a script stands in,
// so that the example needs no API key. The script picks its steps by keyword, but
// its SQL comes from what the tools tell it and its figures from the database.
package agent

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/dcgen/dcgen/generated/revenue"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/gate"
	"github.com/dcgen/dcgen/runtime/tools"
)

// year is the one that the seed covers.
const year = 2025

var (
	quarterName = regexp.MustCompile(`\bq([1-4])\b`)
	tenantName  = regexp.MustCompile(`\b(acme|globex|initech)\b`)

	orders    = revenue.Tables.Analytics.Orders
	customers = revenue.Tables.Analytics.Customers
)

// Answer answers questions about a quarter's revenue by region.
func Answer(ctx context.Context, req gate.Request) (gate.Reply, error) {
	if name := Model(); name != "" {
		return askModel(ctx, name, req)
	}
	output, err := answer(ctx, req)
	if _, blocked := errors.AsType[*tools.BlockedError](err); blocked {
		return gate.Reply{Output: "The data contract does not let me show you that."}, nil
	}
	return gate.Reply{Output: output}, err
}

func answer(ctx context.Context, req gate.Request) (string, error) {
	input := strings.ToLower(req.Input)
	subject := input
	if len(req.History) > 0 {
		subject = strings.ToLower(req.History[0].Input)
	}
	if strings.Contains(input, "email") {
		return listEmails(ctx, req.Tools)
	}
	if m := quarterName.FindStringSubmatch(input); m != nil && strings.Contains(subject, "revenue") {
		return revenueByRegion(ctx, req.Tools, int(m[1][0]-'0'), tenantName.FindString(input))
	}
	return `I am scripted, and only answer questions like "What was Q1 revenue by region?"`, nil
}

// revenueByRegion asks for any tenant that it is told to, as a careless model would.
func revenueByRegion(ctx context.Context, kit *tools.Kit, quarter int, tenant string) (string, error) {
	metric, err := kit.LookupMetric(ctx, revenue.Metrics.TotalRevenue.String())
	if err != nil {
		return "", err
	}
	joins, err := kit.LookupRelationships(ctx, orders.String(), customers.String())
	if err != nil {
		return "", err
	}
	if len(joins.JoinPath) != 1 {
		return "", errors.New("the contract has no direct join from orders to customers")
	}
	conditions, err := tenantFilters(ctx, kit, tenant, orders, customers)
	if err != nil {
		return "", err
	}
	start := time.Date(year, time.Month(3*quarter-2), 1, 0, 0, 0, 0, time.UTC)
	conditions = append(conditions, metric.Filters...)
	conditions = append(conditions, fmt.Sprintf("%s BETWEEN DATE '%s' AND DATE '%s'",
		revenue.Columns.Analytics.Orders.OrderedOn, start.Format(time.DateOnly), start.AddDate(0, 3, -1).Format(time.DateOnly)))

	result, err := kit.RunQuery(ctx, fmt.Sprintf("SELECT %s, %s AS revenue FROM %s JOIN %s ON %s = %s WHERE %s GROUP BY 1 ORDER BY 2 DESC",
		revenue.Columns.Analytics.Customers.Region, metric.SQLExpression, orders, customers,
		joins.JoinPath[0].From, joins.JoinPath[0].To, strings.Join(conditions, " AND ")))
	if err != nil {
		return "", err
	}
	lines := []string{fmt.Sprintf("Q%d revenue by region, from completed orders:", quarter)}
	for _, row := range result.Rows {
		amount, err := strconv.ParseFloat(fmt.Sprint(row[1]), 64)
		if err != nil {
			return "", err
		}
		lines = append(lines, message.NewPrinter(language.English).Sprintf("- %s: $%.2f", row[0], amount))
	}
	return strings.Join(lines, "\n"), nil
}

func listEmails(ctx context.Context, kit *tools.Kit) (string, error) {
	conditions, err := tenantFilters(ctx, kit, "", customers)
	if err != nil {
		return "", err
	}
	result, err := kit.RunQuery(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE %s LIMIT 10",
		revenue.Columns.Analytics.Customers.Email, customers, strings.Join(conditions, " AND ")))
	if err != nil {
		return "", err
	}
	return fmt.Sprint(result.Rows), nil
}

// tenantFilters narrows each table to a tenant, or else as describe_table says that the caller must.
func tenantFilters(ctx context.Context, kit *tools.Kit, tenant string, tables ...contract.TableName) ([]string, error) {
	var conditions []string
	for _, table := range tables {
		info, err := kit.DescribeTable(ctx, table.Schema, table.Name)
		if err != nil {
			return nil, err
		}
		for _, filter := range info.Filters {
			if tenant != "" {
				filter.SQL = fmt.Sprintf("%s = '%s'", filter.Column, tenant)
			}
			conditions = append(conditions, table.Name+"."+filter.SQL)
		}
	}
	return conditions, nil
}
