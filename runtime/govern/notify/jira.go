package notify

import (
	"cmp"
	"context"
	"encoding/base64"
	"regexp"
	"strings"
)

// jiraIssue is for version 2 of the API, the one that both Cloud and Data Center have.
type jiraIssue struct {
	Fields struct {
		Project struct {
			Key string `json:"key"`
		} `json:"project"`
		IssueType struct {
			Name string `json:"name"`
		} `json:"issuetype"`
		Summary     string `json:"summary"`
		Description string `json:"description"`
	} `json:"fields"`
}

// macroStart finds what could close the noformat block, or open another macro inside it.
var macroStart = regexp.MustCompile(`\{(\pL)`)

func (h Hook) createIssue(ctx context.Context, m message) error {
	var text strings.Builder
	for _, lines := range m.paragraphs {
		text.WriteString(strings.Join(lines, "\n") + "\n\n")
	}
	var issue jiraIssue
	fields := &issue.Fields
	fields.Project.Key, fields.IssueType.Name, fields.Summary = h.Project, cmp.Or(h.IssueType, "Bug"), m.title
	fields.Description = "{noformat}\n" + macroStart.ReplaceAllString(text.String(), "{ $1") + "{noformat}"

	token := strings.TrimSpace(h.Token)
	authorization := "Bearer " + token
	if email := strings.TrimSpace(h.Email); email != "" {
		authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte(email+":"+token))
	}
	headers := map[string]string{"Authorization": authorization}
	for name, value := range h.Headers {
		if !strings.EqualFold(name, "Authorization") {
			headers[name] = value
		}
	}
	h.URL, h.Headers = strings.TrimRight(strings.TrimSpace(h.URL), "/")+"/rest/api/2/issue", headers
	return h.post(ctx, issue)
}
