package lint

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

const codeGlobNever skill.Code = "glob-never-matches"

func globRules() []Rule {
	return []Rule{{
		Code: codeGlobNever, Severity: skill.Warning, Run: each(checkImpossibleGlobs), Mend: respellGlobs,
		Summary: "A glob can match no path.",
		Explanation: "Paths are relative to the project and hold no `..` or `//`. With `--profile`, globs are judged " +
			"in that agent's dialect and this is an error: OpenHands takes braces, a leading `/` and `!` literally.",
		Remedy: "write it as a relative path with * and **",
	}, {
		Code: "glob-no-file", Severity: skill.Warning, Run: checkUnmatchedGlobs,
		Summary: "A glob matches no file in the project.",
		Explanation: "A folder was renamed, or the glob has a slip. It is a warning when none of a rule's globs " +
			"matches, and info when some do. Files that git ignores do not count. Rules from outside the project are " +
			"not judged, nor is `*.jsx` beside a `*.ts` that matches.",
		Remedy: "correct it, or remove it if such files are gone",
	}}
}

// ownGlobs returns the globs that the author wrote. A sub-folder's skill has only the loader's.
func ownGlobs(s *skill.Skill) []string {
	if s.Below != "" {
		return nil
	}
	return s.Paths
}

func sayNever(d skill.Diagnostic, glob, reason string) skill.Diagnostic {
	return d.Saying("the glob %.80q can never match: %s", skill.About(glob), reason)
}

// dialect returns the chosen agent's if that reads s as a path rule, or else the default.
func (p *Pass) dialect(s *skill.Skill) trigger.Dialect {
	if p.agentRules[s.Source] {
		return p.agent.Profile().Rules.Touch.Globs
	}
	return p.base.Profile().Rules.Touch.Globs
}

func checkImpossibleGlobs(p *Pass, s *skill.Skill) {
	if p.has(s, s.PathsLine(), skill.CodeInvalidGlob) {
		return
	}
	d := p.finding(s, s.PathsLine())
	if p.agent != p.base && p.agentRules[s.Source] {
		d.Severity = skill.Error
	}
	for _, glob := range ownGlobs(s) {
		if reason, never := trigger.NeverMatches(glob, p.dialect(s)); never {
			p.report(sayNever(d, glob, reason))
		}
	}
}

func checkUnmatchedGlobs(ctx context.Context, p *Pass) error {
	home, _ := os.UserHomeDir()
	byBase := map[string][]*skill.Skill{}
	for _, s := range p.Skills {
		// A user's own rules, and a collection's, are for other projects.
		ours := p.unit.kind == wholeProject && s.Base != home && fspath.Within(s.Base, s.Source)
		if ours && len(ownGlobs(s)) > 0 && p.Wants(s) {
			byBase[s.Base] = append(byBase[s.Base], s)
		}
	}
	for base, skills := range byBase {
		files, err := listFiles(ctx, p.disk, base)
		if err != nil {
			return err
		}
		pending := map[globKey]*trigger.PathRule{}
		for _, s := range skills {
			for _, key := range p.positiveGlobs(s) {
				limits := p.run.Load.Limits
				rule, faults := trigger.CompileGlobs([]string{key.glob}, trigger.GlobOptions{
					Dialect: key.dialect, MaxBytes: limits.GlobBytes, MaxExpansions: limits.BraceExpansions,
				})
				if len(faults) == 0 {
					pending[key] = rule
				}
			}
		}
		dropMatched(pending, files)
		for _, s := range skills {
			p.reportUnmatched(s, pending)
		}
	}
	return nil
}

type globKey struct {
	glob    string
	dialect trigger.Dialect
}

// positiveGlobs returns the globs of s that could bring it in.
func (p *Pass) positiveGlobs(s *skill.Skill) (keys []globKey) {
	dialect := p.dialect(s)
	for _, glob := range ownGlobs(s) {
		if _, never := trigger.NeverMatches(glob, dialect); !never && !strings.HasPrefix(glob, "!") {
			keys = append(keys, globKey{glob, dialect})
		}
	}
	return keys
}

// dropMatched deletes the globs that match one of files. It takes the files in
// batches that double, so that a glob that matches many is soon out of the index.
func dropMatched(pending map[globKey]*trigger.PathRule, files []string) {
	var matches []trigger.PathMatch
	for size := 64; len(files) > 0 && len(pending) > 0; size *= 2 {
		var keys []globKey
		var rules []*trigger.PathRule
		for key, rule := range pending {
			keys, rules = append(keys, key), append(rules, rule)
		}
		index, n := trigger.NewPathIndex(rules), min(size, len(files))
		for _, file := range files[:n] {
			matches = index.Match(matches[:0], strings.TrimSuffix(file, "/"))
			for _, m := range matches {
				delete(pending, keys[m.Rule])
			}
		}
		files = files[n:]
	}
}

// siblingEnding matches the endings that people list together, whichever of them a project has today.
var siblingEnding = lazy.Regexp(`\.(?:[cm]?[jt]sx?|ya?ml)$`)

func (p *Pass) reportUnmatched(s *skill.Skill, unmatched map[globKey]*trigger.PathRule) {
	keys := p.positiveGlobs(s)
	var globs []string
	stem, isLive := func(glob string) string { return siblingEnding().ReplaceAllString(glob, ".") }, map[string]bool{}
	for _, key := range keys {
		if unmatched[key] != nil {
			globs = append(globs, key.glob)
		} else {
			isLive[stem(key.glob)] = true
		}
	}
	globs = slices.DeleteFunc(globs, func(glob string) bool { return isLive[stem(glob)] })
	d := p.finding(s, s.PathsLine())
	d.Subject = subjectOf(globs)
	switch {
	case len(globs) == 0:
	case len(globs) == len(keys):
		p.report(d.Saying("no file in the project matches %s, so nothing fires this rule yet", quoted(globs, 5)))
	default:
		d.Severity = skill.Info
		p.report(d.Saying("no file in the project matches %s", quoted(globs, 5)))
	}
}
