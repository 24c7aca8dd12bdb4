package notify_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

// service holds a request to what its maker documents, and returns the text that people would see.
type service func(t *testing.T, r *http.Request, body []byte) string

func start(t *testing.T, accept service) (url string, shown chan string) {
	shown = make(chan string, 4)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		assert.NoError(t, err)
		assert.Equal(t, http.MethodPost, r.Method)
		assert.Equal(t, "application/json", r.Header.Get("Content-Type"))
		shown <- accept(t, r, body)
	}))
	t.Cleanup(server.Close)
	return server.URL, shown
}

func decodeStrictly(t *testing.T, body []byte, target any) {
	decoder := json.NewDecoder(strings.NewReader(string(body)))
	decoder.DisallowUnknownFields()
	assert.NoError(t, decoder.Decode(target))
}

func slack(t *testing.T, _ *http.Request, body []byte) (shown string) {
	var message struct {
		Text, Channel string
		Blocks        []struct {
			Type string
			Text struct {
				Type, Text string
				Emoji      bool
			}
		}
	}
	decodeStrictly(t, body, &message)
	assert.Regexp(t, `^[\w :]+$`, message.Text, "it is required, and is read as markup")
	assert.LessOrEqual(t, len(message.Blocks), 50)
	for _, block := range message.Blocks {
		length := utf8.RuneCountInString(block.Text.Text)
		assert.True(t, length > 0 && length <= map[string]int{"header": 150, "section": 3000}[block.Type], "a %s of %d", block.Type, length)
		assert.Equal(t, "plain_text", block.Text.Type)
		assert.NotRegexp(t, "[<>]", block.Text.Text)
		shown += block.Text.Text + "\n"
	}
	assert.Less(t, utf8.RuneCountInString(shown), 13000, "users report msg_blocks_too_long past this")
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(shown)
}

func teams(t *testing.T, _ *http.Request, body []byte) (shown string) {
	var message struct {
		Type        string
		Attachments []struct {
			ContentType string
			Content     struct {
				Schema        string `json:"$schema"`
				Type, Version string
				Body          []struct {
					Type, Spacing string
					Inlines       []struct{ Type, Text, Weight string }
				}
			}
		}
	}
	decodeStrictly(t, body, &message)
	assert.Less(t, len(body), 28000)
	assert.Equal(t, "message", message.Type)
	for _, attachment := range message.Attachments {
		assert.Equal(t, "application/vnd.microsoft.card.adaptive", attachment.ContentType)
		assert.Equal(t, "AdaptiveCard 1.2", attachment.Content.Type+" "+attachment.Content.Version)
		for _, block := range attachment.Content.Body {
			for _, run := range block.Inlines {
				assert.Equal(t, "RichTextBlock TextRun", block.Type+" "+run.Type, "other elements are read as Markdown")
				shown += run.Text + "\n"
			}
		}
	}
	return shown
}

func jira(t *testing.T, r *http.Request, body []byte) string {
	var issue struct {
		Fields struct {
			Project              struct{ Key string }
			IssueType            struct{ Name string }
			Summary, Description string
		}
	}
	decodeStrictly(t, body, &issue)
	fields := issue.Fields
	assert.Equal(t, "/rest/api/2/issue", r.URL.Path)
	if email, token, basic := r.BasicAuth(); basic {
		assert.Equal(t, "ann@example.com:secret", email+":"+token)
	} else {
		assert.Equal(t, "Bearer personal", r.Header.Get("Authorization"))
	}
	assert.Equal(t, "OPS Bug", fields.Project.Key+" "+fields.IssueType.Name)
	assert.Regexp(t, `^.{1,254}$`, fields.Summary)
	assert.Less(t, len(fields.Description), 32767)
	assert.Regexp(t, `(?s)^\{noformat\}.*\{noformat\}$`, fields.Description)
	assert.Equal(t, 2, strings.Count(strings.ToLower(fields.Description), "{noformat"), "the block is closed early")
	return fields.Summary + "\n" + fields.Description
}
