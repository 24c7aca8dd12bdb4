package dashboard

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed page.html
var pageSource string

// A table shows its first rows and folds the next away. The JSON has them all.
const shownRows, mostRows = 10, 500

var page = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page").Funcs(template.FuncMap{
		"number": number, "percent": percent, "share": share, "quantity": quantity,
	}).Parse(pageSource))
})

// WriteHTML writes one page that needs no network and runs no script.
func (d *Dashboard) WriteHTML(w io.Writer) error {
	v := view{Dashboard: d, Chart: newChart(d.Trend), Served: ruleTable(d.Blocking.Served), Gates: ruleTable(d.Blocking.Gates)}
	if n := len(d.Trend); n > 0 {
		v.From, v.To = reformat(d.Trend[0].Start, "2 Jan 2006"), reformat(d.Trend[n-1].End, "2 Jan 2006, 15:04 UTC")
		if strings.HasPrefix(v.To, v.From) {
			v.From = ""
		}
	}
	failing := map[string]bool{}
	for _, id := range d.Coverage.Failing {
		failing[id] = true
	}
	v.RiskTable = newTable([]string{"Scenario", "Risk", "Failed", "Runs", "Score"}, d.Risks, func(r Risk) row {
		tone := "low"
		if r.Score >= 40 {
			tone = "high"
		} else if r.Score >= 15 {
			tone = "medium"
		}
		return row{r.ScenarioID, failing[r.ScenarioID], r.Score, tone,
			[]string{fmt.Sprintf("%.1f", r.Score), percent(r.FailureRate), number(r.Runs), fmt.Sprintf("%.1f", r.MeanScore)}}
	})
	v.DriftTable = newTable([]string{"Scenario", "Drifted", "Runs"}, d.Hotspots, func(h Hotspot) row {
		return row{h.ScenarioID, false, 100 * h.DriftRate, "medium", []string{percent(h.DriftRate), number(h.Runs)}}
	})
	v.Failing, v.Covered = newNames(d.Coverage.Failing, shownRows), newNames(d.Coverage.Scenarios, 2*shownRows)
	return page().Execute(w, v)
}

type view struct {
	*Dashboard
	From, To                             string
	Chart                                chart
	RiskTable, DriftTable, Served, Gates table
	Failing, Covered                     names
}

type names struct {
	Shown []string
	More  int
}

func newNames(all []string, most int) names {
	return names{all[:min(len(all), most)], max(len(all)-most, 0)}
}

type table struct {
	Headings      []string
	Shown, Folded []row
	Omitted       int
}

type row struct {
	Name    string
	Failing bool
	// Bar is a percentage of the column's width.
	Bar   float64
	Tone  string
	Cells []string
}

func newTable[T any](headings []string, items []T, toRow func(T) row) table {
	var rows []row
	for _, item := range items[:min(len(items), mostRows)] {
		rows = append(rows, toRow(item))
	}
	shown := min(len(rows), shownRows)
	return table{headings, rows[:shown], rows[shown:], len(items) - len(rows)}
}

func ruleTable(rules []Rule) table {
	return newTable([]string{"Rule", "Blocks"}, rules, func(r Rule) row {
		return row{r.Name, false, round(100*share(r.Blocks, rules[0].Blocks), 1), "plain", []string{number(r.Blocks)}}
	})
}

// The plot's place in the chart's viewBox, and the most points that stay apart in it.
const (
	plotLeft, plotWidth = 48, 976
	plotTop, plotHeight = 12, 200
	mostPoints          = 60
)

type chart struct {
	Points       []point
	Levels       []level
	RunsPerPoint int
}

type point struct {
	X, PassY, ScoreY float64
	Title            string
	// Label is set on the points that the axis names.
	Label, Anchor string
}

type level struct {
	Y     float64
	Value int
}

func newChart(trend []Window) (c chart) {
	if len(trend) == 0 {
		return c
	}
	var merged []Window
	lowest := 100.0
	for group := range slices.Chunk(trend, (len(trend)+mostPoints-1)/mostPoints) {
		w := merge(group)
		merged, lowest = append(merged, w), min(lowest, 100*w.PassRate, w.MeanScore)
	}
	floor := min(max(int(lowest-1), 0)/20*20, 80)
	y := func(value float64) float64 { return round(plotTop+plotHeight*(100-value)/float64(100-floor), 1) }
	for value := floor; value <= 100; value += (100 - floor) / 4 {
		c.Levels = append(c.Levels, level{y(float64(value)), value})
	}
	layout, last := "2 Jan 2006", len(merged)-1
	if parse(merged[last].End).Sub(parse(merged[0].Start)) < 7*24*time.Hour {
		layout = "2 Jan 15:04"
	}
	for i, w := range merged {
		c.Points = append(c.Points, point{
			X: round(plotLeft+plotWidth*(float64(i)+0.5)/float64(len(merged)), 1), PassY: y(100 * w.PassRate), ScoreY: y(w.MeanScore), Anchor: "middle",
			Title: fmt.Sprintf("%s up to %s: %s passed, mean score %.1f", quantity(w.Runs, "run"), reformat(w.End, "2 Jan 2006 15:04"), percent(w.PassRate), w.MeanScore),
		})
	}
	for tick := range 6 {
		c.Points[last*tick/5].Label = reformat(merged[last*tick/5].End, layout)
	}
	if last > 10 {
		c.Points[0].Anchor, c.Points[last].Anchor = "start", "end"
	}
	c.RunsPerPoint = merged[0].Runs
	return c
}

func merge(group []Window) Window {
	all := Window{Start: group[0].Start, End: group[len(group)-1].End}
	for _, w := range group {
		all.Runs += w.Runs
	}
	for _, w := range group {
		all.PassRate += w.PassRate * float64(w.Runs)
		all.MeanScore += w.MeanScore * float64(w.Runs)
	}
	all.PassRate, all.MeanScore = all.PassRate/float64(max(all.Runs, 1)), all.MeanScore/float64(max(all.Runs, 1))
	return all
}

func parse(timestamp string) time.Time {
	t, _ := time.Parse(time.RFC3339, timestamp) // Build wrote it
	return t
}

func reformat(timestamp, layout string) string { return parse(timestamp).Format(layout) }

// percent never rounds to all or none.
func percent(rate float64) string {
	if rate > 0 && rate < 1 {
		rate = min(max(rate, 0.001), 0.999)
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*rate), ".0") + "%"
}

func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}
