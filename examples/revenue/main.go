// Revenue shows a generated package at work: an agent answers a question
// from a real database, and the guard refuses what the contract does not allow.
package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/dcgen/dcgen/examples/revenue/agent"
	"github.com/dcgen/dcgen/generated/revenue"
	"github.com/dcgen/dcgen/runtime/adapter/duckdb"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/gate"
)

//go:generate go run ../../cmd/dcgen generate

//go:embed seed.sql
var seed string

const (
	caller   = "alice@example.com"
	question = "What was Q1 revenue by region?"
)

var forbidden = []string{
	"SELECT SUM(amount) FROM orders",
	"SELECT SUM(amount) FROM orders WHERE tenant_id = 'acme' OR 1 = 1",
	"SELECT name, email FROM customers WHERE tenant_id = 'acme'",
	"SELECT amount FROM finance.payouts WHERE tenant_id = 'acme'",
	"DELETE FROM orders WHERE tenant_id = 'acme'",
}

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
	kit, err := revenue.NewTools(db)
	if err != nil {
		return err
	}
	ctx = contract.WithPrincipal(ctx, caller)

	if model := agent.Model(); model != "" {
		fmt.Fprintf(w, "The agent is the model %s.\n", model)
	} else {
		fmt.Fprintln(w, "The agent is scripted: it calls no model. For a real one, set REVENUE_MODEL and its API key.")
	}
	fmt.Fprintf(w, "\n%s asks: %s\n\n", caller, question)
	reply, err := agent.Answer(ctx, gate.Request{Input: question, Principal: caller, Tools: kit})
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s\n\nThe guard refuses these, and says what to write instead.\n", reply.Output)
	for _, sql := range forbidden {
		verdict := revenue.Check(ctx, sql)
		if verdict.Valid() {
			return fmt.Errorf("the guard allowed %q", sql)
		}
		fmt.Fprintf(w, "\n%s\n", sql)
		for _, message := range verdict.Messages(contract.Block) {
			fmt.Fprintf(w, "  BLOCKED: %s\n", message)
		}
	}
	return nil
}
