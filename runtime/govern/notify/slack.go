package notify

import (
	"cmp"
	"strings"
)

type slackMessage struct {
	// Text is shown in alerts. Slack reads markup in it.
	Text    string       `json:"text"`
	Channel string       `json:"channel,omitempty"`
	Blocks  []slackBlock `json:"blocks"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	Emoji bool   `json:"emoji"`
}

var slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func newSlackMessage(m message, channel string) slackMessage {
	block := func(kind, text string) slackBlock {
		return slackBlock{kind, slackText{Type: "plain_text", Text: cmp.Or(slackEscapes.Replace(text), "-")}} // an empty one is refused
	}
	blocks := []slackBlock{block("header", m.title)}
	for _, lines := range m.paragraphs {
		blocks = append(blocks, block("section", strings.Join(lines, "\n")))
	}
	return slackMessage{m.title, channel, blocks}
}
