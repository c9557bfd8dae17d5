package lint

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

func scriptRule() Rule {
	return Rule{
		Code: "script-missing", Severity: skill.Warning, Run: checkScripts,
		Summary: "A command runs a script that no package.json has, or a target that no Makefile has.",
		Explanation: "The command fails, and the model tries another. Every such file that git tracks counts. " +
			"A skill's code fences are examples, and a Makefile that includes or computes targets may have any.",
		Remedy: "name one that exists, or add it",
	}
}

// A runner is a kind of program that runs the scripts which a file defines.
type runner struct {
	file    string
	call    func() *regexp.Regexp                       // one of its groups is the script's name
	scripts func(text string) (names []string, ok bool) // ok is false if there may be others
}

var scriptRunners = []runner{
	// Yarn and Bun also run programs, and so does pnpm without "run". No program has a colon in its name.
	{"package.json", lazy.Regexp(`\b(?:p?npm run(?:-script)? (\w[\w:-]*)|` +
		`(?:pnpm|yarn|bun)(?: run)? (\w[\w-]*:[\w:-]*))` + "(?:[\\s`]|$)"), packageScripts},
	{"Makefile", lazy.Regexp("(?:^[\\s`$]*|&& )make (\\w[\\w-]*)(?:\\s*(?:$|[`#&])| \\w+=)"), makeTargets},
}

func packageScripts(text string) ([]string, bool) {
	var manifest struct{ Scripts map[string]json.RawMessage }
	err := json.Unmarshal([]byte(text), &manifest)
	return slices.Collect(maps.Keys(manifest.Scripts)), err == nil
}

var (
	makeRule  = lazy.Regexp(`(?m)^([^\s#:=][^\n#:=]*):(?:[^=]|$)`)
	makesMore = lazy.Regexp(`(?m)^(?:[-s]?include\s|\.DEFAULT:|[^\s.:]*%\s*:|\$[^\n=]*(?::|eval))`)
)

func makeTargets(text string) (names []string, ok bool) {
	for _, m := range makeRule().FindAllStringSubmatch(text, -1) {
		names = append(names, strings.Fields(m[1])...)
	}
	return names, len(names) > 0 && !makesMore().MatchString(text)
}

// calls returns the scripts that the code in s runs.
func (r runner) calls(s *skill.Skill) (found []mention) {
	for _, region := range markdown.Code(s.Body) {
		offset := region.Start
		for line := range strings.Lines(s.Body[region.Start:region.End]) {
			isCommand := slices.ContainsFunc([]string{"npm ", "yarn ", "bun ", "make "}, func(program string) bool {
				return strings.Contains(line, program)
			})
			if isCommand && !strings.Contains(line, "--if-present") && (!region.Fence || s.Format != skill.AgentSkill) {
				for _, m := range r.call().FindAllStringSubmatch(line, -1) {
					found = append(found, mention{in: s, name: strings.Join(m[1:], ""), offset: offset})
				}
			}
			offset += len(line)
		}
	}
	return found
}

// reportBrokenPackage says, at a call, why no script is checked. Content is that of the project's own package.json.
func reportBrokenPackage(p *Pass, call mention, content string) {
	if err := reading.JSON([]byte(content), new(json.RawMessage)); err != nil && content != "" {
		d := p.finding(call.in, lineAt(call.in, call.offset))
		d.Remedy = "repair package.json"
		p.report(d.Saying("%q is not checked, since package.json is not valid JSON: %v", skill.About(call.name), err))
	}
}

func checkScripts(ctx context.Context, p *Pass) error {
	for _, r := range scriptRunners {
		var calls []mention
		for _, s := range p.texts() {
			if p.installed(s.Source) {
				calls = append(calls, r.calls(s)...)
			}
		}
		if len(calls) == 0 {
			continue
		}
		byName, err := p.filesByName(ctx)
		if err != nil {
			return err
		}
		// Files are read from the top down, and only while a script is still to be found.
		files := slices.SortedFunc(slices.Values(byName[r.file]), func(a, b string) int { return len(a) - len(b) })
		if p.exists(r.file) && !slices.Contains(files, r.file) { // it is not tracked yet
			files = slices.Insert(files, 0, r.file)
		}
		isKnown := false
		for i := 0; i < len(files) && len(calls) > 0; i++ {
			content := p.read(files[i])
			if files[i] == "package.json" {
				reportBrokenPackage(p, calls[0], content)
			}
			names, ok := r.scripts(content)
			isKnown = isKnown || ok && i == 0
			calls = slices.DeleteFunc(calls, func(m mention) bool { return !isKnown || slices.Contains(names, m.name) })
		}
		for _, m := range calls {
			if isKnown && !m.isExcused(false) {
				p.reportMention(m, "%q is in no %s of the project", r.file)
			}
		}
	}
	return nil
}
