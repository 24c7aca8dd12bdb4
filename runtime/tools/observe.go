package tools

import (
	"encoding/json"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
)

// Call is one finished tool call, as an observer sees it.
type Call struct {
	Tool      string
	Args      json.RawMessage
	Principal string
	// SQL is the query that was checked, for the tools that take or write one.
	SQL string
	// Ran says that SQL reached the database.
	Ran      bool
	Findings []guard.Finding
	// Tables are the tables that SQL reads.
	Tables []contract.TableName
	// Result is what the caller was given, or nil.
	Result *adapter.Result
	Err    error
}
