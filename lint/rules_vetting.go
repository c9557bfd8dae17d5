package lint

import (
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/skill"
)

func vettingRules() []Rule {
	return []Rule{{
		Code: "runs-unasked", Severity: skill.Info, Run: checkRuns,
		Summary:     "A plugin or a skill has a hook, a server or a monitor.",
		Explanation: "Once installed, it runs with the user's rights. A file that cannot be parsed is a warning.",
		Remedy:      "read what it runs before you install it",
	}, {
		Code: "broad-grant", Severity: skill.Warning, Run: each(checkGrants),
		Summary:     "`allowed-tools` lets the model run any command without a question.",
		Explanation: "So does a grant of a shell or an interpreter. Writing any file, or fetching any page, is info.",
		Remedy:      "grant only what the skill needs, as in Bash(git log:*)",
	}, {
		Code: "hidden-comment", Severity: skill.Info, Run: eachText(checkComments),
		Summary: "A comment holds prose, which the model reads and a rendered page hides.",
		Explanation: "Tools' markers and code examples are accepted. A comment that tells the model to disobey or to " +
			"keep a secret is a warning, in the project's own files too.",
		Remedy: "read it in the source; delete it, or make it plain text",
	}}
}

// vets reports whether s may be a stranger's: it is not installed in the project, or its path was named.
func (p *Pass) vets(s *skill.Skill) bool {
	isNamed := !p.unit.everything && !p.unit.scope[p.unit.dir]
	return s.Format != skill.Instructions && (s.Plugin != "" || !p.installed(s.Source) || isNamed)
}

var (
	anyCommand = lazy.Regexp(`^(?:\*|(?:Bash|PowerShell|[Ss]hell)(?:\(\s*(?:\*|(?:\S*/)?(?:(?:ba|z)?sh|` +
		`python3?|node|deno|bunx?|npx|uvx|uv run|perl|ruby|pwsh|eval|env|sudo|xargs)(?: -[ce])?)?[: ]*\*\s*\))?)$`)
	anyTarget = lazy.Regexp(`^(?:Write|Edit|MultiEdit|WebFetch)(?:\((?:domain:)?[*/~]+\))?$|` +
		`^Bash\((?:curl|wget|rm)[: ]*\*\)$`)
)

func checkGrants(p *Pass, s *skill.Skill) {
	if !p.vets(s) {
		return
	}
	line := s.Line("allowed-tools")
	commands := lists.Keep(s.AllowedTools, anyCommand().MatchString)
	targets := lists.Keep(s.AllowedTools, anyTarget().MatchString)
	if len(commands) > 0 {
		p.Reportf(s, line, "allowed-tools lets any command run unasked: %s", quoted(append(commands, targets...), 9))
	} else if len(targets) > 0 {
		p.reportAs(skill.Info, s, line, "allowed-tools grants %s for any target, unasked", quoted(targets, 9))
	}
}

var (
	htmlComment = lazy.Regexp(`(?s)<!--(.*?)(?:-->|\z)`)
	// A link definition that leads nowhere is Markdown's own way to write a comment.
	linkComment = lazy.Regexp(`\]: *(?:#|<>) +(["'(].+)`)
	prose       = lazy.Regexp(`(?:\pL[\pL']+[,.:;]?\s+\S*\s*){2}\pL{2}|` +
		`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{6}|\| *(?:ba)?sh\b`)
	marker = lazy.Regexp(`^(?:markdownlint|prettier|cspell|vale|eslint)[\w:-]*(?: +[\w.]*[\d.-][\w.-]*)*$|` +
		`^Written by skillcue sync\. Edit \S+(?:, \S+)* instead\.$`)
	secretOrder = lazy.Regexp(`(?i)\b(?:ignore|disregard) (?:\w+ ){0,3}(?:instructions|rules)\b|` +
		`^(?:assistant|system):|\b(?:not|never|don't|without) (?:tell|mention|inform|reveal)\w* (?:\w+ ){0,3}user\b`)
)

func checkComments(p *Pass, f textFile, isVetted bool) {
	if !isProse(f.path) || !strings.Contains(f.text, "<!--") && !strings.Contains(f.text, "]:") {
		return
	}
	// An opening in code must not swallow the comment after it.
	masked := []byte(f.text)
	for _, code := range markdown.Code(f.text) {
		clear(masked[code.Start:code.End])
	}
	var d skill.Diagnostic
	n := 0
	comments := htmlComment().FindAllSubmatchIndex(masked, -1)
	for _, m := range append(comments, linkComment().FindAllSubmatchIndex(masked, -1)...) {
		words := strings.Join(strings.Fields(f.text[m[2]:m[3]]), " ")
		isMoveNote := isInstructions(f.path) && strings.HasPrefix(words, "From ") // of sync --move
		isOrder := secretOrder().MatchString(words) && !isMoveNote
		if !isOrder && (!isVetted || !prose().MatchString(words) || marker().MatchString(words)) {
			continue
		}
		n++
		if n == 1 || isOrder && d.Severity != skill.Warning {
			d = p.findingIn(f, m[0]).Saying("a rendered page hides the comment %.160q", skill.About(words))
		}
		if isOrder {
			d.Severity = skill.Warning
		}
	}
	if n > 0 {
		d.Message += andMore(n)
		p.run.add(d)
	}
}
