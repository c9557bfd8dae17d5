package lint

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

const subagentsFolder = ".claude/agents"

func subagentRule() Rule {
	return Rule{
		Code: "subagent-skill", Severity: skill.Warning, Run: checkPreloads,
		Summary: "A sub-agent lists a skill that it does not get.",
		Explanation: "Claude Code starts the sub-agent without it, and says nothing. That happens if a name under " +
			"`skills` in `.claude/agents` is unknown, or its skill has `disable-model-invocation` or `paths`.",
		Remedy: "correct the name, or take it off the list",
	}
}

// readSubagents adds the project's sub-agents to the files being linted.
func (p *Pass) readSubagents() {
	if p.unit.kind != wholeProject || p.run.Load.OnlySources {
		return
	}
	p.preloads = map[*skill.Skill][]string{}
	limits := p.run.Load.Limits.WithDefaults()
	// Most projects have no such folder.
	_ = fs.WalkDir(p.disk.Dir(p.project), subagentsFolder, func(name string, _ fs.DirEntry, _ error) error {
		if path.Ext(name) != ".md" {
			return nil
		}
		src, source := p.read(name), filepath.Join(p.project, name)
		block := frontmatter.Split(src, 0, frontmatter.Padded, frontmatter.Padded)
		if !block.Found {
			return nil
		}
		s := &skill.Skill{Source: source, Dir: filepath.Dir(source), Body: src[block.BodyAt:]}
		s.BodyLine = strings.Count(src[:block.BodyAt], "\n") + 1
		entries, _, _ := frontmatter.Entries(block.Text, frontmatter.Limits{Bytes: limits.FileBytes, Nesting: 32})
		for _, e := range entries {
			s.Fields = append(s.Fields, skill.Field{Key: e.Key, Line: block.Line + e.Line - 1})
			switch e.Key {
			case "name":
				s.Name = e.Text()
			case "skills":
				p.preloads[s] = reading.SplitTools(strings.Join(e.List(""), ","))
			}
		}
		p.subagents = append(p.subagents, s)
		if !p.run.checked[source] && p.unit.covers(source, true) {
			p.files[source] = true
		}
		return nil
	})
}

func checkPreloads(_ context.Context, p *Pass) error {
	views := append([]*audit.View{p.agent}, p.others...)
	at := slices.IndexFunc(views, func(v *audit.View) bool { return v.Profile().Name == skillcue.ClaudeCode().Name })
	if at < 0 || len(p.preloads) == 0 {
		return nil
	}
	loaded, all := skillsByName(views[at].Inventory.Skills), skillsByName(p.Skills)
	for s, names := range p.preloads {
		for _, name := range names {
			d, why := p.finding(s, s.Line("skills")), "the project has no such skill"
			switch listed := loaded[name]; {
			case listed != nil && listed.DisableModelInvocation:
				why = "it has disable-model-invocation"
				d.Remedy = "remove that key from the skill, or take it off the list"
			case listed != nil && len(ownGlobs(listed)) > 0:
				why, d.Remedy = "it waits for its paths", "remove paths from the skill, or take it off the list"
			case listed != nil || isForeign(name):
				continue
			case all[name] != nil:
				why, d.Remedy = "Claude Code does not load that skill", "see skillcue compare"
			}
			p.report(d.Saying("the sub-agent starts without %.80q: %s", skill.About(name), why))
		}
	}
	return nil
}
