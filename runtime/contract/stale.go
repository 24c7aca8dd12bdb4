package contract

import "time"

// DefaultStaleDays is how long a review stays fresh unless a project says otherwise.
const DefaultStaleDays = 90

// ReviewAge is the number of days from a LastReviewed date to today's date. It
// reports false for a definition that was never reviewed.
func ReviewAge(lastReviewed string, today time.Time) (days int, reviewed bool) {
	then, err := time.Parse(time.DateOnly, lastReviewed)
	if err != nil {
		return 0, false
	}
	midnight := time.Date(today.Year(), today.Month(), today.Day(), 0, 0, 0, 0, time.UTC)
	return int((midnight.Unix() - then.Unix()) / (24 * 60 * 60)), true
}

// IsStale reports whether a definition was last reviewed over days ago, or never.
func IsStale(lastReviewed string, today time.Time, days int) bool {
	age, reviewed := ReviewAge(lastReviewed, today)
	return !reviewed || age > days
}
