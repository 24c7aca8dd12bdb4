package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A redirect would take the headers and the payload to an address that nobody chose.
var client = &http.Client{
	Timeout:       15 * time.Second,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

func (h Hook) post(ctx context.Context, payload any) error {
	body, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSpace(h.URL), bytes.NewReader(body))
	if err != nil || request.URL.Host == "" || request.URL.Scheme != "https" && request.URL.Scheme != "http" {
		return errors.New("its url is not an http:// or https:// URL")
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "dcgen")
	for name, value := range h.Headers {
		request.Header.Set(name, strings.TrimSpace(value))
	}
	response, err := client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		return nil
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, 16<<10)) // the status is enough without it
	return fmt.Errorf("the service answered %d %s%s", response.StatusCode, http.StatusText(response.StatusCode), h.complaint(answer))
}

// withoutAddress names the cause alone, since a webhook's URL is its password.
func withoutAddress(err error) error {
	if network, ok := errors.AsType[net.Error](err); ok && network.Timeout() {
		return errors.New("there was no answer in time")
	} else if _, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New("its host was not found")
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return errors.New("its host's certificate is not trusted")
	} else if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call
	} else if errors.Is(err, context.Canceled) {
		return context.Canceled
	}
	return errors.New("a header is malformed, or the service gave no valid answer")
}

var slackCode = regexp.MustCompile(`^[a-z]+(_[a-z]+)+$`)

// complaint takes only names from an answer, whose text may repeat the request.
func (h Hook) complaint(answer []byte) string {
	var jira struct {
		Errors map[string]string `json:"errors"`
	}
	switch {
	case h.Type == "slack" && slackCode.Match(answer):
		return ": " + line(string(answer), maxName)
	case h.Type == "jira" && json.Unmarshal(answer, &jira) == nil && len(jira.Errors) > 0:
		return ": it refuses the fields " + line(strings.Join(slices.Sorted(maps.Keys(jira.Errors)), ", "), maxReason)
	}
	return ""
}
