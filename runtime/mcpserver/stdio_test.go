package mcpserver

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/dcgen/dcgen/runtime/contract"
)

func TestAnOutsizeLineIsSkippedWhole(t *testing.T) {
	s, err := newServer(t.Context(), shop(t, contract.Limits{}), nil, Config{})
	require.NoError(t, err)
	var out strings.Builder
	const ping = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`
	require.NoError(t, s.serveStream(t.Context(), strings.NewReader(strings.Repeat(" ", 3*maxMessage)+ping+"\r\n"+ping), &out))
	assert.Regexp(t, `^.*over the limit of 1 MiB.*\n.*"id":1,"result":.*\n$`, out.String())
}
