// Package numbers finds the numbers in prose and tells whether a source backs them.
package numbers

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Number is a number as it was written. Its sign is dropped, because prose
// writes -3 as "fell by 3".
type Number struct {
	Text string
	// readings has more than one entry where conventions differ, as for 1,234.
	readings []reading
	// parts are the numbers that it is if its spaces only separate them.
	parts []Number
}

// reading stands for every value within slack of value.
type reading struct{ value, slack float64 }

var (
	written = regexp.MustCompile(`(\d{1,3}(?: \d{3})+\b(?:[.,]\d+)?|\d+(?:[.,'’\x{a0}\x{202f}]\d+)*|\B\.\d+)` +
		`(?i:(e[+-]?\d{1,3}\b|[ \x{a0}]?%|(?:k|m|mm|mn|b|bn)\b| (?:percent|per cent|thousand|million|billion|trillion)\b))?`)
	listMarker   = regexp.MustCompile(`(?m)^[ \t]*\d{1,2}[.)] `)
	decimalPoint = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:,\d{2})*(?:[, '’\x{a0}\x{202f}]\d{3})+)(?:\.(\d+))?$`)
	decimalComma = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}(?:[. '’\x{a0}\x{202f}]\d{3})+)(?:,(\d+))?$`)

	scales = map[string][]float64{
		"": {1}, "%": {1, 0.01}, "percent": {1, 0.01}, "per cent": {1, 0.01},
		"k": {1e3}, "thousand": {1e3}, "m": {1e6, 1}, "mm": {1e6, 1}, "mn": {1e6}, "million": {1e6},
		"b": {1e9, 1}, "bn": {1e9}, "billion": {1e9}, "trillion": {1e12},
	}
)

// Claims returns the numbers that a text states, leaving out list markers and
// the digits of names such as Q1.
func Claims(text string) []Number { return find(listMarker.ReplaceAllString(text, ""), false) }

func find(text string, inNames bool) (found []Number) {
	text = width.Fold.String(text)
	for _, at := range written.FindAllStringSubmatchIndex(text, -1) {
		if !inNames && endsInName(text[:at[0]]) {
			continue
		}
		digits := text[at[2]:at[3]]
		n := Number{Text: text[at[0]:at[1]], readings: read(digits, strings.ToLower(strings.TrimSpace(text[at[3]:at[1]])))}
		switch {
		case len(n.readings) == 0: // a list or a date: 1,2,3
			found = append(found, separate(strings.FieldsFunc(digits, isSeparator))...)
			continue
		case strings.Contains(digits, " "):
			n.parts = separate(strings.Fields(digits))
		}
		found = append(found, n)
	}
	return found
}

var currencyCode = regexp.MustCompile(`\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)$`)

func endsInName(before string) bool {
	r, _ := utf8.DecodeLastRuneInString(before)
	return (r == '_' || unicode.Is(unicode.Latin, r)) && !currencyCode.MatchString(before[max(0, len(before)-4):])
}

func isSeparator(r rune) bool { return r < '0' || r > '9' }

func separate(pieces []string) []Number {
	parts := make([]Number, len(pieces))
	for i, piece := range pieces {
		parts[i] = Number{Text: piece, readings: read(piece, "")}
	}
	return parts
}

func read(digits, suffix string) (readings []reading) {
	factors, ok := scales[suffix]
	if !ok {
		power, _ := strconv.Atoi(suffix[1:]) // the pattern admits only an exponent here
		factors = []float64{math.Pow10(power)}
	}
	for _, convention := range []*regexp.Regexp{decimalPoint, decimalComma} {
		m := convention.FindStringSubmatch(digits)
		if m == nil {
			continue
		}
		whole := strings.Join(strings.FieldsFunc(m[1], isSeparator), "")
		value, _ := strconv.ParseFloat("0"+whole+"."+m[2], 64) // too large is +Inf, which nothing backs
		slack := math.Pow10(-len(m[2])) / 2
		if zeros := len(whole) - len(strings.TrimRight(whole, "0")); m[2] == "" && zeros >= 2 && value >= 1000 {
			// 12,000 may be 12,345 rounded, but 1,000 does not stand for 1,400.
			slack = min(math.Pow10(zeros)/2, value*0.05)
		}
		for _, factor := range factors {
			readings = append(readings, reading{value * factor, slack * factor})
		}
	}
	return readings
}

// Sources is the values that an answer may quote. The zero value is empty.
type Sources struct {
	values []float64
	sorted bool
}

// Add admits one value.
func (s *Sources) Add(value float64) {
	s.values, s.sorted = append(s.values, math.Abs(value)), false
}

// AddText admits every number in a text.
func (s *Sources) AddText(text string) {
	for _, n := range find(text, true) {
		for _, each := range append(n.parts, n) {
			for _, r := range each.readings {
				s.Add(r.value)
			}
		}
	}
}

// Back reports whether some source rounds to n.
func (s *Sources) Back(n Number) bool {
	if !s.sorted {
		slices.Sort(s.values)
		s.sorted = true
	}
	for _, r := range n.readings {
		slack := r.slack + r.value*1e-14
		i, _ := slices.BinarySearch(s.values, r.value-slack)
		if !math.IsInf(r.value, 0) && i < len(s.values) && s.values[i] <= r.value+slack {
			return true
		}
	}
	return len(n.parts) > 0 && !slices.ContainsFunc(n.parts, func(part Number) bool { return !s.Back(part) })
}
