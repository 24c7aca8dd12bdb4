package gate

import (
	"fmt"
	"math"
	"strconv"
	"unicode/utf8"
)

func (c *compiler) sizes(e *Expected) {
	length := func(e *evidence) *int { return new(utf8.RuneCountInString(e.text)) }
	atMost(c, "max_chars", e.MaxChars, "characters", length)
	if least := e.MinChars; least != nil {
		switch {
		case *least < 0:
			c.mistake("min_chars", negativeLimit, "min_chars is below zero")
		case e.MaxChars != nil && *least > *e.MaxChars:
			c.mistake("min_chars", minAboveMax, "min_chars is above max_chars, so no answer can pass")
		}
		c.assert("min_chars:"+plain(*least), func(e *evidence) string {
			if n := *length(e); n < *least {
				return fmt.Sprintf("The answer has only %d characters.", n)
			}
			return ""
		})
	}
	atMost(c, "max_latency_ms", e.MaxLatencyMS, "milliseconds", func(e *evidence) *int { return new(int(e.latency.Milliseconds())) })
}

func (c *compiler) usage(e *Expected) {
	atMost(c, "max_tokens", e.MaxTokens, "tokens", func(e *evidence) *int { return e.usage.Tokens })
	atMost(c, "max_cost_usd", e.MaxCostUSD, "US dollars", func(e *evidence) *float64 {
		if e.usage.CostUSD == nil {
			return nil
		}
		return new(round(*e.usage.CostUSD, 12)) // so that 0.1 + 0.2 is within 0.3
	})
}

// atMost asserts an upper limit, if there is one. measure returns nil for unknown.
func atMost[T int | float64](c *compiler, key string, limit *T, unit string, measure func(*evidence) *T) {
	if limit == nil {
		return
	}
	if !within(float64(*limit), math.MaxFloat64) {
		c.mistake(key, negativeLimit, "%s must be zero or more", key)
	}
	c.assert(key+":"+plain(*limit), func(e *evidence) string {
		switch used := measure(e); {
		case used == nil || !within(float64(*used), math.MaxFloat64):
			return fmt.Sprintf("The agent did not report how many %s it used.", unit)
		case *used > *limit:
			return fmt.Sprintf("The answer took %s %s.", plain(*used), unit)
		}
		return ""
	})
}

func plain[T int | float64](n T) string { return strconv.FormatFloat(float64(n), 'f', -1, 64) }
