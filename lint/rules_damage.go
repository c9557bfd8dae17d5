package lint

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

func damageRules() []Rule {
	return []Rule{{
		Code: "conflict-markers", Severity: skill.Warning, Run: eachText(checkConflict),
		Summary:     "A file holds a merge conflict that nobody resolved.",
		Explanation: "The model gets both sides. Bundled files count too, and an example in a code fence does not.",
		Remedy:      "keep one side, and delete the markers",
	}, {
		Code: "front-matter-twice", Severity: skill.Warning, Run: each(checkSecondHead),
		Summary:     "A second block of front matter stands under the first.",
		Explanation: "An installer put its own block on top. Agents read only that one.",
		Remedy:      "merge the two blocks into one",
	}, {
		Code: "section-twice", Severity: skill.Warning, Run: each(checkSections),
		Summary:     "A file has the same section twice.",
		Explanation: "An installer that runs again appends its text again. Both are paid for, and only one is updated.",
		Remedy:      "delete one of them",
	}, {
		Code: "nested-copy", Severity: skill.Warning, Run: each(checkNesting),
		Summary:     "A folder holds a copy of itself, or a link to one.",
		Explanation: "`cp -r` and `ln -s` write into a folder that exists, so an update leaves the old text in use.",
		Remedy:      "if it is the newer one, put it in the outer folder's place; otherwise delete it",
	}, {
		Code: "bundle-unreadable", Severity: skill.Warning, Run: eachText(checkReadable),
		Summary:     "A bundled file is a broken link, or could not be checked.",
		Explanation: "While vetting, a file over 4 MiB and a link that leaves the folder are named as info.",
		Remedy:      "repair or delete the link",
	}}
}

var conflict = lazy.Regexp(`(?ms)^<{7}(?: [^\n]*)?\r?$.*?^={7}\s*$.*?^>{7}`)

func checkConflict(p *Pass, f textFile, _ bool) {
	if !strings.Contains(f.text, "<<<<<<<") {
		return
	}
	code := regions(markdown.Code(f.text))
	for _, at := range conflict().FindAllStringIndex(f.text, -1) {
		if _, inCode := code.at(at[0]); !inCode {
			p.run.add(p.findingIn(f, at[0]).Saying("a merge conflict starts here, and the model gets both sides"))
			return
		}
	}
}

func checkSecondHead(p *Pass, s *skill.Skill) {
	block := frontmatter.Split(s.Body, 0, frontmatter.Padded, frontmatter.Padded)
	if block.Found && len(s.Fields) > 0 && reading.HasSkillKey(s.Body[:block.BodyAt]) {
		p.Reportf(s, s.BodyLine, "this second block of front matter is read as text, so none of its keys act")
	}
}

var beginMark = lazy.Regexp(`(?i)^<!--.*(?:\b|_)(?:begin|start)(?:\b|_)`)

// checkSections knows a section by the headings above it, its own heading or installer's mark, and its first words.
func checkSections(p *Pass, s *skill.Skill) {
	const least, enough = 40, 120 // bytes of the text under the heading
	blocks, seen := markdown.Blocks(s.Body), map[string]int{}
	var above [7]string // by level
	for i, b := range blocks {
		title := strings.TrimSpace(s.Body[b.Start:b.End])
		level := min(len(title)-len(strings.TrimLeft(title, "#")), 6)
		isMark := b.Kind == markdown.Comment && beginMark().MatchString(title)
		if !isMark && (b.Kind != markdown.Heading || level == 0) {
			continue
		}
		key := title
		if !isMark {
			above[level] = title
			clear(above[level+1:])
			key = strings.Join(above[min(level, 2):], "\n") // a file's title is above all
		}
		var words []string
		size := 0
		for _, next := range blocks[i+1:] {
			if size >= enough || next.Kind == markdown.Comment || next.Kind == markdown.Heading && !isMark {
				break
			}
			words, size = append(words, strings.Fields(s.Body[next.Start:next.End])...), size+next.End-next.Start
		}
		key += strings.Join(words, " ")
		if first, isSeen := seen[key]; isSeen && size >= least {
			p.Reportf(s, lineAt(s, b.Start), "%.80q repeats the section at line %d",
				skill.About(title), lineAt(s, first))
			return
		}
		seen[key] = b.Start
	}
}

// checkNesting looks for the file again in NAME/NAME, for each of the three folders above it.
func checkNesting(p *Pass, s *skill.Skill) {
	dirs := slices.Collect(upwards(filepath.Dir(s.Source)))
	for _, dir := range dirs[:min(len(dirs), 3)] {
		if s.Format == skill.Instructions || dir == p.project && p.unit.kind == wholeProject {
			return
		}
		inner := filepath.Join(dir, filepath.Base(dir))
		if _, err := p.disk.Stat(inner + strings.TrimPrefix(s.Source, dir)); err == nil {
			p.run.found = slices.DeleteFunc(p.run.found, func(d skill.Diagnostic) bool { // the copy is their cause
				return d.Code == skill.CodeShadowed && (fspath.Within(inner, d.Path) || fspath.Within(inner, d.Subject))
			})
			d := p.findingIn(textFile{path: inner}, 0)
			p.run.add(d.Saying("this copy of %s stands inside it, and does not replace it", dir))
		}
		if git.IsRoot(dir) || dir == p.unit.dir {
			return
		}
	}
}

func checkReadable(p *Pass, f textFile, isVetted bool) {
	if f.fault == nil {
		return
	}
	d := p.findingIn(f, 0)
	if _, err := p.disk.Stat(f.path); errors.Is(err, fs.ErrNotExist) {
		p.run.add(d.Saying("this link leads to no file"))
	} else if isVetted {
		d.Severity, d.Remedy = skill.Info, "read it yourself"
		p.run.add(d.Saying("this file was not checked: %v", reading.Cause(f.fault)))
	}
}
