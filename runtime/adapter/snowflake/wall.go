package snowflake

import (
	"context"
	"regexp"
	"strings"

	"github.com/snowflakedb/gosnowflake/v2"

	"github.com/dcgen/dcgen/runtime/adapter"
	"github.com/dcgen/dcgen/runtime/adapter/internal/collect"
)

// token is a comment or space (group 1), a quoted text or name, a word, the pipe between statements, or one character.
var token = regexp.MustCompile(`(?s)([\s\p{Z}\x{FEFF}]+|(?:--|//)[^\r\n]*|/\*.*?(?:\*/|\z))|'(?:[^'\\]|\\.)*'?|"[^"]*"?|\$\$.*?(?:\$\$|\z)|\w[\w$]*|->>|.`)

// subquery returns text without its closing semicolon, if it looks like one query.
func subquery(text string) (string, error) {
	onlySelect := collect.Refusal("only one SELECT can be run")
	started, semicolon := false, -1
	for at := 0; at < len(text); {
		match := token.FindStringSubmatchIndex(text[at:])
		word, blank := text[at:at+match[1]], match[2] >= 0
		switch {
		case blank:
		case semicolon >= 0 || word == "->>":
			return "", onlySelect
		case word == ";":
			semicolon = at
		case !started && word != "(":
			if started = strings.EqualFold(word, "SELECT") || strings.EqualFold(word, "WITH"); !started {
				return "", onlySelect
			}
		}
		at += len(word)
	}
	if !started {
		return "", onlySelect
	}
	if semicolon >= 0 {
		text = text[:semicolon] + " " + text[semicolon+1:]
	}
	return text, nil
}

// withSelect calls use with the text to send, once Snowflake has compiled it as a subquery, without running it.
// Snowflake has no read-only transaction, but nothing other than a query can stand there: not even WITH … CALL.
func (db *DB) withSelect(ctx context.Context, q adapter.Query, maxRows int, use func(ctx context.Context, s *session, text string) error) error {
	if err := collect.CheckText(q.SQL, q.DefaultSchema); err != nil {
		return err
	}
	inner, err := subquery(q.SQL)
	if err != nil {
		return err
	}
	return db.withSession(ctx, q, maxRows, func(ctx context.Context, s *session) error {
		if _, err := s.texts(gosnowflake.WithDescribeOnly(ctx), "SELECT 1 FROM ("+inner+"\n)"); err != nil {
			return err
		}
		// Without the space, the driver takes /* … */ SELECT '*/ put …' for a transfer of files.
		return use(ctx, s, " "+q.SQL)
	})
}
