package testdb_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/internal/testdb"
	"github.com/dcgen/dcgen/internal/worlds"
)

func TestServersLoadAWorld(t *testing.T) {
	for _, dialect := range []string{"postgres", "mysql"} {
		t.Run(dialect, func(t *testing.T) {
			server := testdb.Start(t, dialect)
			server.Exec(t, worlds.Seed(t, "a"))
			var orders int
			require.NoError(t, server.DB(t).QueryRow("SELECT count(*) FROM analytics.orders").Scan(&orders))
			assert.Equal(t, 22, orders)
		})
	}
}
