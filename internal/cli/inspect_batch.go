package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/dcgen/dcgen/runtime/contract"
	"github.com/dcgen/dcgen/runtime/guard"
	"github.com/dcgen/dcgen/runtime/tools"
)

type batchRequest struct {
	ID        json.RawMessage `json:"id"`
	SQL       *string         `json:"sql"`
	Principal *string         `json:"principal"`
}

type batchReply struct {
	ID json.RawMessage `json:"id"`
	*tools.Inspection
	// Error says why the line could not be read.
	Error string `json:"error,omitempty"`
}

// inspectBatch answers every line in order, a malformed one included.
func (a *app) inspectBatch(ctx context.Context, g *guard.Guard) error {
	// Parse trees are short-lived and the live heap is tiny, so by default the
	// collector would run every few dozen queries.
	tuneCollector(400)
	const bufferSize = 64 << 10
	out := bufio.NewWriterSize(a.stdout, bufferSize)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	in := bufio.NewScanner(flushBeforeRead{a.stdinText(), out})
	in.Buffer(make([]byte, bufferSize), maxInput)

	var blocked, malformed error
	line := 1
	for ; in.Scan(); line++ {
		if len(bytes.TrimSpace(in.Bytes())) == 0 {
			continue
		}
		reply, err := inspectLine(ctx, g, in.Bytes())
		if err != nil {
			return errors.Join(unavailable(err), out.Flush())
		}
		if reply.Error != "" && malformed == nil {
			malformed = fmt.Errorf("line %d: %s", line, reply.Error)
		}
		if !reply.Valid {
			blocked = errVerdict
		}
		if err := encoder.Encode(reply); err != nil {
			return err
		}
	}
	if errors.Is(in.Err(), bufio.ErrTooLong) {
		return errors.Join(fmt.Errorf("line %d is over 16 MiB", line), out.Flush())
	}
	if err := errors.Join(malformed, in.Err(), out.Flush()); err != nil {
		return err
	}
	return blocked
}

func inspectLine(ctx context.Context, g *guard.Guard, line []byte) (batchReply, error) {
	var request batchRequest
	if json.Unmarshal(line, &request) != nil || request.SQL == nil {
		const problem = `expected a JSON object with "sql", and optionally "principal", as strings`
		refusal := &tools.Inspection{
			Violations: []string{problem}, Warnings: []string{}, LogMessages: []string{},
			Findings: []guard.Finding{}, ExplainErrors: []string{}, PendingResultChecks: []string{},
		}
		return batchReply{request.ID, refusal, problem}, nil //nolint:nilerr // The reply carries it.
	}
	if request.Principal != nil {
		ctx = contract.WithPrincipal(ctx, *request.Principal)
	}
	inspection, err := tools.Inspect(ctx, g, *request.SQL)
	return batchReply{ID: request.ID, Inspection: inspection}, err
}

// flushBeforeRead lets a caller wait for each answer before it sends the next
// line, while a file of lines is still answered in large writes.
type flushBeforeRead struct {
	io.Reader
	out *bufio.Writer
}

func (r flushBeforeRead) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
