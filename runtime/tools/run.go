package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/session"
)

// Rows is the answer of the tools that read data. Cells are as in adapter.Result.
type Rows struct {
	Columns   []string       `json:"columns"`
	Rows      [][]any        `json:"rows"`
	RowCount  int            `json:"row_count"`
	Truncated bool           `json:"truncated"`
	Session   session.Status `json:"session"`
	// SQL is the query that query_metric wrote.
	SQL string `json:"sql,omitempty"`
	// Masked and Note are set by preview_table, as they are in a TableInfo. query_metric has a Note if it found nothing, or may count a row twice.
	Masked []string `json:"masked_columns,omitempty"`
	Note   string   `json:"note,omitempty"`
	// Warnings and LogMessages come before the JSON in the text of an answer.
	Warnings    []string `json:"warnings,omitempty"`
	LogMessages []string `json:"log_messages,omitempty"`
}

// RunQuery checks sql and runs it. A refusal is a *BlockedError and a failure
// an *ExecError; each spends a retry.
func (k *Kit) RunQuery(ctx context.Context, sql string) (*Rows, error) {
	return call(ctx, k, "run_query", sqlArgs{sql}, func(t *turn, ctx context.Context, args sqlArgs) (*Rows, error) {
		return t.run(ctx, args.SQL, true)
	})
}

func (t *turn) run(ctx context.Context, sql string, whole bool) (*Rows, error) {
	if t.policy.DB == nil {
		return nil, ErrNoDatabase
	}
	return t.runWith(ctx, sql, whole, t.policy.DB.Execute)
}

// runWith is the one route to data. Unless whole, the rows are a sample, whose number says nothing.
func (t *turn) runWith(ctx context.Context, sql string, whole bool, execute Executor) (*Rows, error) {
	judged, err := t.judge(ctx, sql, true)
	if errors.As(err, new(unannounced)) {
		return nil, err
	} else if err != nil {
		return nil, t.failed(ctx, err, true)
	}
	if err := t.reserve(ctx, judged); err != nil {
		return nil, err
	}
	query := t.guard.Query(judged.Verdict)
	if left := t.left.Seconds; left != nil && (query.Timeout == 0 || *left < query.Timeout.Seconds()) {
		query.Timeout = time.Duration(max(*left, 1) * float64(time.Second))
	}
	if query.MaxCostUSD != nil || t.left.CostUSD != nil {
		// A call may spend what it has reserved: the rest of the budget may go to calls beside it.
		query.MaxCostUSD = cmp.Or(judged.estimate.CostUSD, t.left.CostUSD, query.MaxCostUSD)
	}
	t.Ran = true
	result, err := execute(ctx, query)
	if err != nil {
		return nil, t.failed(ctx, restored(err, judged.Prepared), judged.Confidential())
	}
	result = withOwnNames(result, judged.Prepared)
	checkResult := t.guard.CheckValues
	if whole {
		checkResult = t.guard.CheckResult
	}
	verdict := checkResult(judged.Verdict, result)
	t.Findings = verdict.Findings
	if !verdict.Valid() {
		return nil, t.blocked(ctx)
	}
	status, err := t.session.Status(ctx)
	if err != nil {
		return nil, err
	}
	t.Result = result
	return &Rows{
		Columns: result.Columns, Rows: result.Rows, RowCount: len(result.Rows), Truncated: result.Truncated, Session: status,
		Warnings: verdict.Messages(contract.Warn), LogMessages: verdict.Messages(contract.Log),
	}, nil
}

// withOwnNames keeps a view's text out of a column's name, should an engine find a way to put it there.
func withOwnNames(result *adapter.Result, prepared guard.Prepared) *adapter.Result {
	renamed := *result
	renamed.Columns = slices.Clone(result.Columns)
	for i, name := range result.Columns {
		restored, clean := prepared.Restore(name)
		if !clean {
			restored = fmt.Sprint("column_", i+1)
		}
		renamed.Columns[i] = restored
	}
	return &renamed
}

// restored gives the engine's message the names that the agent gave its CTEs.
func restored(cause error, prepared guard.Prepared) error {
	failure, ok := errors.AsType[*adapter.QueryError](cause)
	if !ok {
		return cause
	}
	message, clean := prepared.Restore(failure.Message)
	if !clean || message == failure.Message {
		return cause
	}
	renamed := *failure
	renamed.Message = message
	return &renamed
}

// reserve refuses a query that is invalid, or that the budget cannot pay for.
func (t *turn) reserve(ctx context.Context, judged judgement) error {
	if !judged.Valid() {
		return t.blocked(ctx)
	}
	if judged.estimate.CostUSD == nil {
		return nil
	}
	fits, err := t.session.Reserve(ctx, *judged.estimate.CostUSD, judged.Confidential())
	if err != nil {
		return err
	}
	if fits {
		t.CostUSD = *judged.estimate.CostUSD
		return nil
	}
	t.Findings = append(slices.Clip(t.Findings), guard.Finding{
		Check: guard.CheckCost, Level: contract.Block,
		Message: "the query would cost more than is left of the session's budget; read fewer columns or rows",
	})
	return t.blocked(ctx)
}

// blocked spends a retry on the turn's findings.
func (t *turn) blocked(ctx context.Context) error {
	var rule string
	for _, finding := range t.Findings {
		if finding.Level == contract.Block && rule == "" {
			rule = finding.Rule
		}
	}
	left, err := t.spendRetry(ctx, rule)
	if err != nil {
		return err
	}
	return &BlockedError{Findings: t.Findings, Remaining: left}
}

// failed spends a retry on the database's error, unless it is an outage, which is no fault of the query.
func (t *turn) failed(ctx context.Context, cause error, confidential bool) error {
	cause = interruption(ctx, cause)
	if errors.Is(cause, adapter.ErrUnavailable) {
		return &ExecError{Err: cause, Remaining: t.left}
	}
	if failure, ok := errors.AsType[*adapter.QueryError](cause); ok && confidential {
		cause = &adapter.QueryError{
			Class:   failure.Class,
			Reason:  failure.Reason,
			Message: cmp.Or(failure.Reason, failure.Class) + " (the details are withheld, as they may quote data that you cannot see)",
		}
	} else if !ok && confidential && !isInterruption(cause) {
		cause = errors.New("the query failed (the details are withheld, as they may quote data that you cannot see)")
	}
	left, err := t.spendRetry(ctx, "")
	if err != nil {
		return err
	}
	return &ExecError{Err: cause, Remaining: left}
}

// interruption is the outage that ended ctx, such as a server's shutdown, or else err.
func interruption(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); errors.Is(cause, adapter.ErrUnavailable) {
		return cause
	}
	return err
}

// isInterruption recognises the errors that cannot depend on any row.
func isInterruption(err error) bool {
	return slices.ContainsFunc([]error{adapter.ErrTimeout, context.Canceled, context.DeadlineExceeded},
		func(kind error) bool { return errors.Is(err, kind) })
}

func (t *turn) spendRetry(ctx context.Context, rule string) (session.Remaining, error) {
	// A caller that hangs up is still charged.
	ctx = context.WithoutCancel(ctx)
	if err := t.session.Fail(ctx, rule); err != nil {
		return session.Remaining{}, err
	}
	status, err := t.session.Status(ctx)
	return status.Remaining, err
}
