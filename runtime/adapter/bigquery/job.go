package bigquery

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"net/http"
	"time"

	api "google.golang.org/api/bigquery/v2"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

const (
	// grace bounds a request that must be seen through after the caller has gone.
	grace    = 15 * time.Second
	pageRows = 10_000
)

func (db *DB) insert(ctx context.Context, job *api.Job) (*api.Job, error) {
	job, err := retrying(ctx, func(ctx context.Context) (*api.Job, error) {
		return db.service.Jobs.Insert(db.project, job).Context(ctx).Do()
	})
	if err == nil && job.Status != nil && job.Status.ErrorResult != nil {
		return nil, jobError(job.Status.ErrorResult)
	}
	return job, err
}

// run starts a job and reads its rows. After any failure, it has the service cancel the job.
func (db *DB) run(ctx context.Context, job *api.Job, q adapter.Query) (result *adapter.Result, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// With an ID of our own, a request that is repeated cannot start a second job.
	id := job.JobReference
	id.JobId = "dcgen_" + rand.Text()
	// Were this request dropped midway, the cancellation could arrive before the job.
	starting, stop := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer stop()
	if _, err = db.insert(starting, job); err == nil || status(err) == http.StatusConflict {
		result, err = db.read(ctx, id, q)
	}
	if err != nil {
		db.cancel(ctx, id)
	}
	return result, err
}

// cancel leaves a job that it cannot reach to the job's own time limit and byte cap.
func (db *DB) cancel(ctx context.Context, id *api.JobReference) {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer stop()
	_, _ = retrying(ctx, func(ctx context.Context) (*api.JobCancelResponse, error) {
		return db.service.Jobs.Cancel(id.ProjectId, id.JobId).Location(id.Location).Context(ctx).Do()
	})
}

// read waits for the job, and fetches no page past the caps.
func (db *DB) read(ctx context.Context, id *api.JobReference, q adapter.Query) (*adapter.Result, error) {
	rows := collect.New(q)
	result, wanted := &rows.Result, collect.New(adapter.Query{MaxRows: q.MaxRows}).Needed()
	request := db.service.Jobs.GetQueryResults(id.ProjectId, id.JobId).Location(id.Location).FormatOptionsUseInt64Timestamp(true)
	for {
		// The service holds this request for up to ten seconds while the job runs.
		page, err := retrying(ctx, func(ctx context.Context) (*api.GetQueryResultsResponse, error) {
			return request.MaxResults(int64(min(wanted-result.Seen, pageRows))).Context(ctx).Do()
		})
		switch {
		case err != nil:
			return nil, err
		case !page.JobComplete:
			continue
		case page.Schema == nil && len(page.Errors) > 0:
			return nil, jobError(page.Errors[0])
		case page.Schema == nil:
			return nil, errors.New("the result has no schema")
		}
		result.Columns = make([]string, len(page.Schema.Fields))
		for i, field := range page.Schema.Fields {
			result.Columns[i] = field.Name
		}
		for _, row := range page.Rows {
			if _, err := rows.Add(func() ([]any, error) { return cells(page.Schema.Fields, row) }); err != nil {
				return nil, err
			}
			if result.Truncated {
				// The service has counted the rest.
				result.Seen = max(result.Seen, min(q.CountRows, int(min(page.TotalRows, math.MaxInt))))
				return result, nil
			}
		}
		if page.PageToken == "" {
			return result, nil
		}
		request.PageToken(page.PageToken)
	}
}
