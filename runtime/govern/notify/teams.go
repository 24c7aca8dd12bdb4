package notify

// teamsMessage is what a Workflows webhook takes.
type teamsMessage struct {
	Type        string            `json:"type"`
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string       `json:"contentType"`
	Content     adaptiveCard `json:"content"`
}

type adaptiveCard struct {
	Schema  string          `json:"$schema"`
	Type    string          `json:"type"`
	Version string          `json:"version"`
	Body    []richTextBlock `json:"body"`
}

// richTextBlock is the element whose text is not read as Markdown.
type richTextBlock struct {
	Type    string    `json:"type"`
	Spacing string    `json:"spacing,omitempty"`
	Inlines []textRun `json:"inlines"`
}

type textRun struct {
	Type   string `json:"type"`
	Text   string `json:"text"`
	Weight string `json:"weight,omitempty"`
}

func newTeamsMessage(m message) teamsMessage {
	block := func(text, weight, spacing string) richTextBlock {
		return richTextBlock{"RichTextBlock", spacing, []textRun{{"TextRun", text, weight}}}
	}
	body := []richTextBlock{block(m.title, "bolder", "")}
	for _, lines := range m.paragraphs {
		body = append(body, block(lines[0], "", ""))
		for _, text := range lines[1:] {
			body = append(body, block(text, "", "none"))
		}
	}
	card := adaptiveCard{"http://adaptivecards.io/schemas/adaptive-card.json", "AdaptiveCard", "1.2", body}
	return teamsMessage{"message", []teamsAttachment{{"application/vnd.microsoft.card.adaptive", card}}}
}
