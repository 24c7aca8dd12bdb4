package bigquery

import (
	"cmp"
	"context"
	"regexp"

	api "google.golang.org/api/bigquery/v2"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
	"github.com/dcgen/dcgen/runtime/adapter/internal/warehouse"
)

// legacyPrefix is a comment to the guard, and a change of language to BigQuery.
var legacyPrefix = regexp.MustCompile(`(?is)^(?:[\s\p{Z}\x{FEFF}]|(?:#|--)[^\r\n]*[\r\n]|/\*.*?\*/)*#\s*legacysql`)

// newJob describes q in the same way for its dry run and its real one.
func (db *DB) newJob(q adapter.Query) *api.Job {
	query := &api.JobConfigurationQuery{Query: q.SQL, UseLegacySql: new(false)}
	if q.DefaultSchema != "" {
		query.DefaultDataset = &api.DatasetReference{ProjectId: db.project, DatasetId: q.DefaultSchema}
	}
	config := &api.JobConfiguration{Query: query, Labels: map[string]string{"application": "dcgen"}}
	if q.Timeout > 0 {
		// The service's own limit holds if this process dies. It comes a little later, so that ours is the one reported.
		config.JobTimeoutMs = q.Timeout.Milliseconds() + 1000
	}
	return &api.Job{Configuration: config, JobReference: &api.JobReference{ProjectId: db.project, Location: db.location}}
}

// plan is what a dry run says of a SELECT.
type plan struct {
	// bytes is what would be billed. If partial, there may be more.
	bytes    int64
	partial  bool
	location string
}

func (db *DB) dryRun(ctx context.Context, q adapter.Query) (plan, error) {
	if err := collect.CheckText(q.SQL, q.DefaultSchema); err != nil {
		return plan{}, err
	}
	if legacyPrefix.MatchString(q.SQL) {
		return plan{}, collect.Refusal("only GoogleSQL can be run; remove the #legacySQL line")
	}
	job := db.newJob(q)
	job.Configuration.DryRun = true
	// A cached result would be priced at nothing, and may be gone by the real run.
	job.Configuration.Query.UseQueryCache = new(false)
	job, err := db.insert(ctx, job)
	if err != nil {
		return plan{}, err
	}
	if job.Statistics == nil || job.Statistics.Query == nil || job.Statistics.Query.StatementType != "SELECT" {
		return plan{}, collect.Refusal("only one SELECT can be run")
	}
	stats := job.Statistics.Query
	processed := max(stats.TotalBytesProcessed, job.Statistics.TotalBytesProcessed)
	p := plan{bytes: billed(processed, len(stats.ReferencedTables)), location: db.location}
	if job.JobReference != nil {
		p.location = cmp.Or(job.JobReference.Location, db.location)
	}
	// Row-level security hides the bytes, and an external table's are not known.
	accuracy, security := stats.TotalBytesProcessedAccuracy, job.Statistics.RowLevelSecurityStatistics
	bounded := accuracy == "PRECISE" || accuracy == "UPPER_BOUND" || accuracy == "" && processed > 0
	p.partial = !bounded || security != nil && security.RowLevelSecurityApplied
	return p, nil
}

// billed is the most that some bytes are billed as: whole MiB, with a minimum for the query and for each table.
func billed(processed int64, tables int) int64 {
	const mebibyte = 1 << 20
	rounded := (processed + mebibyte - 1) / mebibyte * mebibyte
	return max(rounded, warehouse.MinimumBytes) + int64(max(tables-1, 0))*warehouse.MinimumBytes
}
