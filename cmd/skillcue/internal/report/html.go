package report

import (
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// mostBars is the length of the chart. The table has every skill.
const mostBars = 15

type page struct {
	*replay.Report
	Headline, Effect string
	Tokens           int
	Bars             []replay.Skill
	MoreBars         int
	Quiet            []group
	Mistakes         map[string][]*sampleGroup

	Style  template.CSS
	Script template.JS
	// Policy lets the page run its own script and load nothing, as a second line of
	// defence behind the template's escaping.
	Policy string
}

// HTML writes one page that needs no other file and no network.
func HTML(w io.Writer, r *replay.Report, opts Options) error {
	script := strings.ReplaceAll(pageJS, "\r\n", "\n") // as a browser does before it checks the hash
	hash := sha256.Sum256([]byte(script))
	p := page{
		Report: r, Headline: headline(r), Effect: effect(r), Quiet: quietGroups(r),
		Style: template.CSS(pageCSS), Script: template.JS(script),
		Policy: "default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
	p.Tokens, _, _ = injected(&r.Outcome)
	costly := slices.DeleteFunc(slices.Clone(r.Skills), func(s replay.Skill) bool { return totalTokens(s) == 0 })
	p.Bars = costly[:min(len(costly), mostBars)]
	p.MoreBars = len(costly) - len(p.Bars)
	if r.Labels != nil {
		p.Mistakes = groupMistakes(r.Labels)
	}
	tpl, err := template.New("page").Funcs(pageFuncs(r, opts)).Parse(pageHTML)
	if err != nil {
		return err
	}
	return tpl.Execute(w, p)
}

func pageFuncs(r *replay.Report, opts Options) template.FuncMap {
	width := func(part, whole float64) string { return fmt.Sprintf("%.2f", 100*part/max(whole, 1)) }
	return template.FuncMap{
		"number": phrase.Number, "count": phrase.Count, "percent": phrase.Percent, "signed": phrase.Signed,
		"rounded": rounded, "rate": rate, "blank": blank, "total": totalTokens, "active": active, "counts": counts,
		"short": opts.short, "where": opts.where, "oneLine": oneLine,
		"triggerName": triggerName, "triggerLine": triggerLine, "nearMissLine": nearMissLine,
		"comparisonLine": comparisonLine, "scoreLine": scoreLine, "troubleThere": troubleThere,
		"plus":   func(a, b int) int { return a + b },
		"minus":  func(a, b int) int { return a - b },
		"status": statusName,
		// Both give the width of a bar, in percent of the longest.
		"skillWidth": func(tokens int) string { return width(float64(tokens), float64(totalTokens(r.Skills[0]))) },
		"costWidth":  func(tokens float64) string { return width(tokens, max(r.Cost.Total, r.Cost.AllAlwaysOn)) },
	}
}

func statusName(s replay.Status) string {
	if s == replay.AlwaysOn {
		return string(s)
	}
	return strings.ReplaceAll(string(s), "-", " ")
}
