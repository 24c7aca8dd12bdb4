package pyregex

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMatchesAsPythonDoes(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{`within\s+\d+\s+days`, "WITHIN ٣ days", true},
		{`(?<=\$)\d+(?! cents)`, "$5", true},
		{`(?<!not )approved`, "not approved", false},
		{`(?P<w>\w+) (x) (?P=w) \2`, "été x été x", true},
		{`(?P<w>a)(b)\1`, "abb", false},
		{`done$`, "done\n", true},
		{`done\Z`, "done\n", false},
		{`^a{,2}$`, "aa", true},
		{`^a{,2}$`, "aaa", false},
		{`\bcaf\b`, "café", false},
		{`\bcafé\b`, "le café.", true},
		{`^\w+$`, "m²", true},
		{`^[\w.-]+$`, "a.b-c", true},
		{`a\sb`, "a\x1cb", true},
		{`[a-c-[b]]`, "b]", true},
		{`[]x]`, "]", true},
		{`a\_b\<c\>\é`, "a_b<c>é", true},
		{`\U0001F642`, "🙂", true},
		{`(?u)a`, "A", true},
		{`(?su)a.b`, "a\nb", true},
		{"(?x) a # [ note\n \\Z", "a\n", false},
		{`(?-i:a)`, "A", false},
		{`a++a`, "aaa", false},
	} {
		re, err := Compile(c.pattern, true)
		require.NoError(t, err, c.pattern)
		_, found, err := re.Find(c.text)
		require.NoError(t, err)
		assert.Equal(t, c.want, found, "%s in %q", c.pattern, c.text)
	}
}

func TestBrokenPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		`(\w`: "missing closing )", `[a`: "unterminated", `a\`: "backslash", `\q`: "escape",
		`\N{DASH}`: "not supported", `(?a)\d`: "not supported", `\UFFFFFFFF`: "not a character",
	} {
		_, err := Compile(pattern, false)
		assert.ErrorContains(t, err, want, pattern)
	}
}

func TestRunawaySearchIsStopped(t *testing.T) {
	re, err := Compile(`^(a|aa)+\1(?<!a)$`, false)
	require.NoError(t, err)
	_, _, err = re.Find(strings.Repeat("a", 200))
	assert.ErrorContains(t, err, "backtracks too much")
}

func TestLongText(t *testing.T) {
	re, err := Compile(`^(.|\n)*end`, false)
	require.NoError(t, err)
	_, found, err := re.Find(strings.Repeat("x\n", 20_000) + "end")
	require.NoError(t, err)
	assert.True(t, found)
}
