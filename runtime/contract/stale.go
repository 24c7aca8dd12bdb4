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

// Overdue is a definition that needs a review.
type Overdue struct {
	// Kind is domain, metric or impact. An impact's Name is "from -> to".
	Kind string `json:"kind"`
	Name string `json:"name"`
	// AgeDays is nil for a definition that was never reviewed.
	AgeDays *int `json:"age_days"`
}

// Stale lists the domains, metrics and impacts that were last reviewed over days ago, or never.
func (c *Contract) Stale(today time.Time, days int) []Overdue {
	list := []Overdue{}
	add := func(kind, name, lastReviewed string) {
		if age, reviewed := ReviewAge(lastReviewed, today); !reviewed {
			list = append(list, Overdue{kind, name, nil})
		} else if age > days {
			list = append(list, Overdue{kind, name, &age})
		}
	}
	for _, domain := range c.Domains {
		add("domain", domain.Name, domain.LastReviewed)
	}
	for _, metric := range c.Metrics {
		add("metric", metric.Name, metric.LastReviewed)
	}
	for _, impact := range c.Impacts {
		add("impact", impact.From+" -> "+impact.To, impact.LastReviewed)
	}
	return list
}
