package lint

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/skillcue/skillcue/internal/expand"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/skill"
)

func bodyRules() []Rule {
	return []Rule{{
		Code: "link-missing", Severity: skill.Warning, Run: eachAgentSkill(checkLinks), Mend: redirectLinks,
		Summary: "A SKILL.md links to a bundled file that is not there.",
		Explanation: "The model is sent to read it, and finds nothing. Lint follows Markdown links outside code that " +
			"stay within the skill's folder. A link that works from the project's root is accepted.",
		Remedy: "add the file, or correct the link",
	}, {
		Code: "dollar-digit", Severity: skill.Warning, Run: each(checkDollars),
		Summary: "A price, an awk field or a script's parameter would be replaced by an argument.",
		Explanation: "When a skill is invoked with arguments, Claude Code replaces `$0` to `$9` everywhere, in code " +
			"too, so `awk '{print $1}'` and \"costs $5\" are damaged. In a skill that declares arguments, and in a " +
			"command, only awk fields and prices are reported. A backslash before the sign helps in Claude Code " +
			"alone: other agents keep it.",
		Remedy: "write $(1) in awk, ${1} in a shell and 5 USD for a price, or move the script to a bundled file",
	}, {
		Code: "inline-command", Severity: skill.Info, Run: each(checkCommands),
		Summary: "The body runs a shell command when it is invoked.",
		Explanation: "An exclamation mark before a code span makes it a command, which runs with the user's rights " +
			"before the model sees the text. Read it before you install the skill. One that stands in a code fence " +
			"is a warning: it looks like an example, and Claude Code runs it.",
		Remedy: "check that it is meant to run",
	}}
}

// regions are the code of one body, in order.
type regions []markdown.Region

// at returns the region that holds a byte.
func (all regions) at(offset int) (markdown.Region, bool) {
	i := sort.Search(len(all), func(i int) bool { return all[i].End > offset })
	if i < len(all) && all[i].Start <= offset {
		return all[i], true
	}
	return markdown.Region{}, false
}

// bundledLinks returns the links of a SKILL.md into the skill's own folder.
func bundledLinks(s *skill.Skill) []markdown.Reference {
	if s.Format != skill.AgentSkill {
		return nil
	}
	return slices.DeleteFunc(fileLinks(blankFolder.Replace(s.Body)), func(l markdown.Reference) bool {
		return !fs.ValidPath(l.Path)
	})
}

func checkLinks(p *Pass, s *skill.Skill) {
	missing := slices.DeleteFunc(bundledLinks(s), func(l markdown.Reference) bool {
		if s.Files == nil { // it was built in code
			return false
		}
		if _, err := fs.Stat(s.Files, l.Path); !errors.Is(err, fs.ErrNotExist) {
			return true
		}
		_, err := p.disk.Stat(filepath.Join(s.Base, l.Path))
		return err == nil && p.unit.kind == wholeProject
	})
	if len(missing) == 0 {
		return
	}
	var names []string
	for _, l := range missing {
		if !slices.Contains(names, l.Path) {
			names = append(names, l.Path)
		}
	}
	d := p.finding(s, lineAt(s, missing[0].Start))
	d.Subject = subjectOf(names)
	p.report(d.Saying("the skill's folder has no %s", quoted(names, 10)))
}

var (
	awkBefore   = lazy.Regexp(`\b[gmn]?awk\b[^'"]*(?:(?:'[^']*'|"[^"]*")[^'"|]*)*?(?:'[^']*|"[^"]*)$`)
	priceBefore = lazy.Regexp(`(?i)(?:\b(?:costs?|prices?|priced|pay|pays|paid|fee|fees|charges?|budget|spend|worth|` +
		`only|US)\b[^$\n]{0,12}|[~≈]|\$\d[\d.,]* ?(?:-|–|to) ?)$`)
	priceAfter = lazy.Regexp(`(?i)^(?: ?/ ?(?:mo|month|yr|year|day|hr|hour|user|seat|GB|\d*[kM])\b|` +
		` (?:per|each|a (?:month|year|day)|million|billion|USD|off)\b|\+| ?(?:-|–|to) ?\$?\d)`)
)

func checkDollars(p *Pass, s *skill.Skill) {
	if s.Format != skill.AgentSkill && s.Format != skill.Command || !strings.Contains(s.Body, "$") {
		return
	}
	const around = 200
	takesArguments := s.Format == skill.Command || len(s.Arguments) > 0 || s.ArgumentHint != ""
	code := regions(markdown.Code(s.Body))
	first, what, n := expand.Placeholder{}, "", 0
	for _, at := range expand.Placeholders(s.Body, expand.Values{Digits: true, InFences: true}) {
		if !at.Digit {
			continue
		}
		region, inCode := code.at(at.Start)
		before := s.Body[max(at.Start-around, region.Start):at.Start]
		after := s.Body[at.End:min(at.End+around, len(s.Body))]
		var kind string
		switch {
		case awkBefore().MatchString(before):
			kind = "the awk field"
		case priceBefore().MatchString(before) || priceAfter().MatchString(after):
			kind = "the price"
		case inCode && region.Fence && !takesArguments:
			kind = "the code's"
		default:
			continue
		}
		n++
		if n == 1 {
			first, what = at, kind
		}
	}
	checkEscapedFields(p, s)
	if n > 0 {
		p.Reportf(s, lineAt(s, first.Start), "Claude Code replaces %s %s with an argument, when there is one%s",
			what, skill.About(s.Body[first.Start:first.End]), andMore(n))
	}
}

var escapedField = lazy.Regexp(`\b[gmn]?awk\b[^'"\n]*'[^'\n]*(\\\$\d)`)

func checkEscapedFields(p *Pass, s *skill.Skill) {
	if strings.Contains(filepath.ToSlash(s.Dir), "/.claude/") || !strings.Contains(s.Body, `\$`) {
		return
	}
	if at := escapedField().FindStringSubmatchIndex(s.Body); at != nil {
		p.Reportf(s, lineAt(s, at[2]), "only Claude Code removes the backslash of %s, and awk refuses it",
			skill.About(s.Body[at[2]:at[3]]))
	}
}

func checkCommands(p *Pass, s *skill.Skill) {
	if s.Format == skill.Instructions {
		return
	}
	body := strings.ToValidUTF8(s.Body, "?")
	commands := expand.OutsideCode(body)
	if s.Format == skill.AgentSkill || s.Format == skill.Command {
		commands = append(commands, expand.AfterSpace(body)...)
	}
	commands = slices.DeleteFunc(commands, func(c expand.Command) bool { return c.Escaped })
	if len(commands) == 0 {
		return
	}
	slices.SortFunc(commands, func(a, b expand.Command) int { return a.Start - b.Start })
	code, line, from := regions(markdown.Code(body)), s.BodyLine, 0
	for _, c := range slices.CompactFunc(commands, func(a, b expand.Command) bool { return a.Start == b.Start }) {
		line, from = line+strings.Count(body[from:c.Start], "\n"), c.Start
		script := body[c.ScriptStart:c.ScriptEnd]
		if region, inCode := code.at(c.Start); inCode && region.Fence && region.Start < c.Start {
			p.reportAs(skill.Warning, s, line, "Claude Code runs %.80q on invocation, though it stands in a code fence",
				skill.About(script))
		} else {
			p.Reportf(s, line, "invoking the skill runs %.80q", skill.About(script))
		}
	}
}
