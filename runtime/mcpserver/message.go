package mcpserver

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxMessage leaves room for the longest query that the guard reads, escaped.
const maxMessage = 1 << 20

var errTooLarge = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the message is over the limit of %d MiB", maxMessage>>20)}

// decode reads one message. Batches, which the protocol has dropped, are refused.
func decode(data []byte) (jsonrpc.Message, *jsonrpc.Error) {
	if !json.Valid(data) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the message is not JSON"}
	}
	message, err := jsonrpc.DecodeMessage(data)
	if err != nil || !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the message is not one JSON-RPC 2.0 request"}
	}
	return message, nil
}

// refusal answers a message that could not be read, under its id if it has one.
func refusal(data []byte, cause *jsonrpc.Error) []byte {
	var reply struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *jsonrpc.Error  `json:"error"`
	}
	if json.Unmarshal(data, &reply) != nil || bytes.IndexAny(reply.ID, "{[tf") == 0 {
		reply.ID = nil
	}
	reply.Version, reply.Error = "2.0", cause
	text, _ := json.Marshal(reply) // its parts are valid JSON
	return text
}
