package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The figures were worked out from seed.sql.
func TestEachOperatorGetsTheirOwnNumbers(t *testing.T) {
	var output strings.Builder
	require.NoError(t, run(t.Context(), &output))
	assert.Equal(t, `ines@example.com
  Harbour: fares 14.25, abandon rate 0.25
  Old Town: fares 4.25, abandon rate 0.5
  month of 2026-05-01: fares of short rides 6.75
  month of 2026-06-01: fares of short rides 2.75
omar@example.com
  Harbour: fares 14.60, abandon rate 0
  month of 2026-05-01: fares of short rides 3.20
  month of 2026-06-01: fares of short rides 0.00
`, output.String())
}
