package lint

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/skill"
)

func ignoredRule() Rule {
	return Rule{
		Code: "git-ignored", Severity: skill.Warning, Run: checkIgnored,
		Summary: "Git ignores a skill or a rule, so teammates lack it.",
		Explanation: "A pattern such as `build/` was meant for something else, or a `!` line has no effect. " +
			"An agent's folder that is ignored whole is info. " +
			"A pattern for single skills, and `.git/info/exclude`, are accepted.",
		Remedy: "narrow the pattern, as in /build/ for build/",
	}
}

var (
	forSomeFiles = lazy.Regexp(`(?:skills|rules|commands|instructions)/.*[^*/]|(?i:local|private|personal)`)
	forAnAgent   = lazy.Regexp(`^(?:\*\*)?/?\.\w+(?:/\w+)?[/*]*$|skills[/*]*$`)
	takesBack    = lazy.Regexp(`(?m)^!.*(?:skills|rules|commands|instructions)\S*`)
)

func checkIgnored(ctx context.Context, p *Pass) error {
	var paths []string
	root := fspath.Real(p.project)
	for _, s := range p.Skills {
		rel, inside := fspath.Rel(root, fspath.Real(s.Source)) // git follows no link
		if inside && s.Format != skill.Instructions && p.Wants(s) && p.isShared(s) {
			paths = append(paths, filepath.Join(p.project, rel))
		}
	}
	ignored, err := git.Ignored(ctx, paths)
	if err != nil {
		p.run.add(skill.Diagnostic{Path: p.project, Code: skill.CodeGitFailed, Severity: skill.Warning,
			Message: err.Error(), Remedy: "make git status work in the project"})
	}
	byRule := map[git.Rule][]string{}
	for path, rule := range ignored {
		if filepath.Base(rule.File) != "exclude" && !forSomeFiles().MatchString(rule.Pattern) {
			byRule[rule] = append(byRule[rule], path)
		}
	}
	for rule, files := range byRule {
		d := p.findingIn(textFile{path: slices.Min(files)}, 0).Saying("teammates lack %s, as git ignores %q by %s",
			phrase.List(slices.Sorted(slices.Values(files)), 3), skill.About(rule.Pattern), rule.File)
		if forAnAgent().MatchString(rule.Pattern) {
			d.Remedy = "to share them, ignore the folder's contents, as in .claude/* and then !.claude/skills/"
			lines, _ := os.ReadFile(rule.File) // git has just read it
			if line := takesBack().Find(lines); line != nil && !strings.HasSuffix(rule.Pattern, "*") {
				d.Message += "; " + quoted([]string{string(line)}, 1) + " cannot take back what is in an ignored folder"
			} else if len(files) == len(paths) || line != nil {
				d.Severity = skill.Info
			}
		}
		p.run.add(d)
	}
	return nil
}
