package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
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

const mostLeads = 200

type page struct {
	*replay.Report
	Headline, Effect string
	Only             string // the one skill that is shown
	Rounded          roundedCost
	Comparison       *comparison
	CatalogTokens    int // over all conversations
	Bars             []replay.Skill
	AllBars          int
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
	r = opts.shown(r)
	script := strings.ReplaceAll(pageJS, "\r\n", "\n") // as a browser does before it checks the hash
	hash := sha256.Sum256([]byte(script))
	p := page{
		Report: r, Headline: headline(r), Effect: effect(r), Quiet: quietGroups(r), Only: opts.Skill,
		Rounded: roundCost(r.Cost), Comparison: comparisonOf(r, opts),
		Style: template.CSS(pageCSS), Script: template.JS(script),
		Policy: "default-src 'none'; style-src 'unsafe-inline'; img-src data:; " +
			"script-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'",
	}
	p.CatalogTokens = p.Rounded.Catalog * r.Conversations
	costly := lists.Keep(r.Skills, func(s replay.Skill) bool { return totalTokens(s) != 0 })
	p.Bars, p.AllBars = lists.Head(costly, mostBars), len(costly)
	if r.Labels != nil {
		p.Mistakes = groupMistakes(r.Labels)
	}
	tpl, err := template.New("page").Funcs(pageFuncs(&p, opts)).Parse(pageHTML)
	if err != nil {
		return err
	}
	return tpl.Execute(w, p)
}

func pageFuncs(p *page, opts Options) template.FuncMap {
	longest := p.CatalogTokens
	for _, s := range p.Bars {
		longest = max(longest, totalTokens(s))
	}
	width := func(part, whole float64) string { return fmt.Sprintf("%.2f", 100*part/max(whole, 1)) }
	return template.FuncMap{
		"number": phrase.Number, "count": phrase.Count, "percent": phrase.Percent, "signed": phrase.Signed,
		"rounded": rounded, "rate": rate, "blank": blank, "total": totalTokens, "active": active, "counts": counts,
		"short": opts.short, "where": opts.where, "oneLine": oneLine,
		"triggerName": triggerName, "triggerLine": triggerLine, "nearMissLine": nearMissLine,
		"changedFires": changedFires, "coverage": coverage, "cutNote": cutNote, "rankLine": rankLine, "linked": linked,
		"confusionLine": confusionLine, "changeNote": changeNote, "useRows": useRows,
		"firstLeads": func(leads []replay.Lead) []replay.Lead { return lists.Head(leads, mostLeads) },
		"plus":       func(a, b int) int { return a + b },
		"minus":      func(a, b int) int { return a - b },
		"status":     statusName,
		"ruleCosts":  ruleCosts,
		// Both give the width of a bar, in percent of the longest.
		"skillWidth": func(tokens int) string { return width(float64(tokens), float64(longest)) },
		"costWidth":  func(tokens float64) string { return width(tokens, max(p.Cost.Total, p.Cost.AllAlwaysOn)) },
	}
}

func statusName(s replay.Status) string {
	if s == replay.AlwaysOn {
		return string(s)
	}
	return strings.ReplaceAll(string(s), "-", " ")
}

// A linkedText is a finding whose "and 11 more" leads to the whole list.
type linkedText struct{ Start, More, Target, End string }

func linked(f replay.Finding) linkedText {
	target := map[string]string{
		"never-fired": "quiet", "nothing-typed": "untyped", "unknown-label": "labels", "needs-chooser": "labels",
		"unused": "uses", "not-offered": "uses",
	}[f.Code]
	start, end := f.More.Start, f.More.End
	return linkedText{f.Message[:start], f.Message[start:end], cmp.Or(target, "skills"), f.Message[end:]}
}
