// Package pyregex compiles regular expressions with the meaning that Python's
// re module gives them, so that existing scenario files keep their verdicts.
package pyregex

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"
)

// TimeLimit bounds one search, since the engine backtracks.
const TimeLimit = time.Second

// maxStack lets a simple repetition cover the longest answer that a gate accepts.
const maxStack = 16 << 20

// Regexp is safe for concurrent use.
type Regexp struct {
	source string
	re     *regexp2.Regexp
}

// Compile reads a pattern in Python's syntax.
func Compile(pattern string, ignoreCase bool) (*Regexp, error) {
	translated, err := translate(pattern)
	if err != nil {
		return nil, err
	}
	flags := regexp2.None
	if ignoreCase {
		flags = regexp2.IgnoreCase
	}
	re, err := regexp2.Compile(translated, flags,
		regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(maxStack))
	if parse, ok := errors.AsType[*syntax.Error](err); ok {
		// The engine's own message quotes the translation, which the user never wrote.
		return nil, fmt.Errorf(string(parse.Code), parse.Args...)
	}
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = TimeLimit
	return &Regexp{source: pattern, re: re}, nil
}

// String returns the pattern as it was written.
func (r *Regexp) String() string { return r.source }

// Find returns the first match in text.
func (r *Regexp) Find(text string) (match string, found bool, err error) {
	m, err := r.re.FindStringMatch(text)
	if err != nil {
		// The engine's error quotes the whole text.
		return "", false, fmt.Errorf("the pattern backtracks too much on this text (the limit is %s)", TimeLimit)
	}
	if m == nil {
		return "", false, nil
	}
	return m.String(), true, nil
}

// The members of Python's classes, which differ a little from the engine's.
const (
	wordMembers  = `\p{L}\p{N}_`
	spaceMembers = `\s\x1c-\x1f`
	word         = `[` + wordMembers + `]`
)

var (
	escapes = map[rune]string{
		'w': word,
		'W': `[^` + wordMembers + `]`,
		's': `[` + spaceMembers + `]`,
		'S': `[^` + spaceMembers + `]`,
		'b': `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`,
		'B': `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`,
		'Z': `\z`,
	}
	escapesInClass = map[rune]string{'w': wordMembers, 's': spaceMembers}

	namedReference = regexp.MustCompile(`^\(\?P=([^)]*)\)`)
	inlineFlags    = regexp.MustCompile(`^\(\?([aiLmsux]+)([-:)])`)
	openMinimum    = regexp.MustCompile(`^\{,(\d*)\}`)
	longCodePoint  = regexp.MustCompile(`^\\U([0-9a-fA-F]{8})`)
)

// translator rewrites the syntax that Python and the engine read differently.
type translator struct {
	rest    string
	out     strings.Builder
	inClass bool
	verbose bool
}

func translate(pattern string) (string, error) {
	t := &translator{rest: pattern}
	for t.rest != "" {
		var err error
		switch {
		case t.rest[0] == '\\':
			err = t.escape()
		case t.inClass:
			t.classMember()
		case t.rest[0] == '(':
			err = t.group()
		default:
			t.other()
		}
		if err != nil {
			return "", err
		}
	}
	return t.out.String(), nil
}

func (t *translator) replace(n int, with string) {
	t.out.WriteString(with)
	t.rest = t.rest[n:]
}

func (t *translator) keep(n int) { t.replace(n, t.rest[:n]) }

func (t *translator) keepThrough(end byte) {
	if i := strings.IndexByte(t.rest, end); i >= 0 {
		t.keep(i + 1)
	} else {
		t.keep(len(t.rest))
	}
}

func (t *translator) escape() error {
	r, size := utf8.DecodeRuneInString(t.rest[1:])
	table := escapes
	if t.inClass {
		table = escapesInClass
	}
	if with, ok := table[r]; ok {
		t.replace(2, with)
		return nil
	}
	if m := longCodePoint.FindStringSubmatch(t.rest); m != nil {
		point, err := strconv.ParseInt(m[1], 16, 32)
		if err != nil || point > utf8.MaxRune {
			return fmt.Errorf("%s is not a character", m[0])
		}
		t.replace(len(m[0]), string(rune(point)))
		return nil
	}
	switch {
	case size == 0:
		return errors.New("the pattern ends in a backslash")
	case r == 'N':
		return errors.New(`\N{name} is not supported: write the character itself`)
	case strings.ContainsRune(`_<>'`, r) || r >= utf8.RuneSelf:
		t.replace(1+size, string(r))
	default:
		t.keep(1 + size)
	}
	return nil
}

func (t *translator) classMember() {
	switch t.rest[0] {
	case '[': // the engine would start a subtraction
		t.replace(1, `\[`)
	case ']':
		t.inClass = false
		t.keep(1)
	default:
		t.keep(1)
	}
}

func (t *translator) group() error {
	if m := namedReference.FindStringSubmatch(t.rest); m != nil {
		t.replace(len(m[0]), `\k<`+m[1]+`>`)
		return nil
	}
	if m := inlineFlags.FindStringSubmatch(t.rest); m != nil {
		if strings.ContainsAny(m[1], "aL") {
			return errors.New("the a and L flags are not supported: write a class such as [0-9]")
		}
		t.verbose = t.verbose || strings.Contains(m[1], "x")
		flags := strings.ReplaceAll(m[1], "u", "")
		if flags == "" && m[2] == ")" {
			t.replace(len(m[0]), "")
		} else {
			t.replace(len(m[0]), "(?"+flags+m[2])
		}
		return nil
	}
	switch {
	case strings.HasPrefix(t.rest, "(?P<"):
		t.replace(len("(?P<"), "(?<")
	case strings.HasPrefix(t.rest, "(?#"):
		t.keepThrough(')')
	default:
		t.keep(1)
	}
	return nil
}

func (t *translator) other() {
	switch {
	case t.rest[0] == '[':
		t.inClass = true
		t.keep(1)
		if strings.HasPrefix(t.rest, "^") {
			t.keep(1)
		}
		if strings.HasPrefix(t.rest, "]") {
			t.replace(1, `\]`)
		}
	case t.rest[0] == '#' && t.verbose:
		t.keepThrough('\n')
	case t.rest[0] == '{' && openMinimum.MatchString(t.rest):
		t.replace(1, "{0")
	default:
		t.keep(1)
	}
}
