package edit

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// keepMeaning refuses a change that keeps the words of a file, but not all that the file stands for.
// What a change does to each agent is for its planner to prove, which knows the agents in use.
func keepMeaning(ctx context.Context, v *vetting) error {
	v.keepApart()
	v.keepComments()
	v.keepReaders()
	v.editOnlySources()
	v.writeOnlySoundFiles(ctx)
	return nil
}

// keepApart refuses to give one place to two different files, or to put a text into a skill that has its own.
func (v *vetting) keepApart() {
	first := map[string]Change{}
	for i, c := range v.plan {
		if strings.EqualFold(filepath.Base(c.into), "SKILL.md") {
			v.refuse(i, c.from, "would become part of the skill %s", c.into)
		}
		if c.to == "" || c.replaces() {
			continue
		}
		place := strings.ToLower(c.to) // as a teammate's file system may see it
		if other, isTaken := first[place]; !isTaken {
			first[place] = c
		} else if !other.new.Holds(c.new) {
			v.refuse(i, c.to, "would have to hold two different texts")
		}
	}
}

func (v *vetting) keepComments() {
	for i, c := range v.plan {
		after := c.after
		if c.into != "" {
			after = v.text(filepath.Join(v.project, c.into))
		}
		for _, comment := range frontmatter.Comments(decode(c.before)) {
			if !hasWords(after, comment) {
				v.refuse(i, filepath.Join(c.from, c.file), "would lose the comment %q", comment)
			}
		}
	}
}

// keepReaders refuses to bring a text to a file that more people can read.
func (v *vetting) keepReaders() {
	for _, f := range v.flows {
		c := v.plan[f.change]
		n, _ := v.node(f.to)
		allowed := ModeOfCopy(v.project, v.show(f.from))
		if !c.moves() && !c.links() && runtime.GOOS != "windows" && n.Mode&^allowed&0o044 != 0 {
			v.refuse(f.change, f.from, "can be read by fewer people than %s", v.show(f.to))
		}
	}
}

// ModeOfCopy returns the permissions for a copy of a project's files. Nobody can read or run it
// who cannot read or run them all, and its owner can write it.
func ModeOfCopy(project string, sources ...string) fs.FileMode {
	mode := fs.FileMode(0o755)
	project = fspath.Real(project)
	for _, source := range sources {
		for path := fspath.Real(filepath.Join(project, source)); len(path) > len(project); path = filepath.Dir(path) {
			info, err := os.Stat(path)
			switch {
			case err != nil: // a file that the plan has yet to write
				mode &^= 0o111
			case info.IsDir():
				enter := info.Mode().Perm() & 0o011
				mode &= 0o700 | enter<<2 | enter
			default:
				mode &= info.Mode().Perm()
			}
		}
	}
	return mode | 0o600
}

var generatedMark = lazy.Regexp(`(?i)written by skillcue sync|@generated|` +
	`^\W*(?:(?:this file (?:is|was) )?(?:auto-?|code )?generated (?:by|from|file)|do not edit\W*$)`)

// IsGenerated reports whether a comment at the top of a file says that a program writes it.
func IsGenerated(src string) bool {
	comments := frontmatter.Comments(decode(src))
	first, _, isClosed := strings.Cut(strings.TrimSpace(body(src)), "-->")
	if isClosed && strings.HasPrefix(first, "<!--") {
		comments = append(comments, first)
	}
	return slices.ContainsFunc(comments, generatedMark().MatchString)
}

// editOnlySources refuses to edit or move a generated file, whose next version would drop the change.
func (v *vetting) editOnlySources() {
	project := git.Project(v.project)
	synced, _ := syncfile.Read(project) // a damaged record names no output
	for i, c := range v.plan {
		file := filepath.Join(c.from, c.file)
		switch {
		case c.from == "" || c.discards():
		case synced.IsCopy(project, file):
			v.refuse(i, file, "is a copy that skillcue sync wrote; change its source, and sync again")
		case isProse(file) && IsGenerated(c.before) && synced.Files[fspath.From(project, file)] == nil:
			v.refuse(i, file, "says that it is generated; change its source, or remove that comment")
		}
	}
}

// writeOnlySoundFiles refuses a new text that skillcue itself would not accept, unless its original has the same fault.
func (v *vetting) writeOnlySoundFiles(ctx context.Context) {
	for i, c := range v.plan {
		file := filepath.Join(c.to, c.file)
		isCopy := slices.ContainsFunc(c.sources, func(s Source) bool { return s.Text == c.after })
		if c.to == "" || c.file == "" || c.links() || isCopy || !isProse(file) {
			continue
		}
		var known map[string]bool
		if c.from != "" {
			known = faultsOf(ctx, filepath.Join(c.from, c.file), c.before)
		}
		for _, fault := range slices.Sorted(maps.Keys(faultsOf(ctx, file, c.after))) {
			if !known[fault] && !known[doesNotLoad] {
				v.refuse(i, file, "would %s", fault)
			}
		}
	}
}

const doesNotLoad = "not load"

// faultsOf returns what keeps a text from loading, or a SKILL.md from meeting the specification's limits.
func faultsOf(ctx context.Context, path, src string) map[string]bool {
	faults := map[string]bool{}
	if !utf8.ValidString(decode(src)) {
		faults["not be valid UTF-8"] = true
	}
	if len(src) > (skill.Limits{}).WithDefaults().FileBytes {
		faults["be over the limit of a file's size"] = true
	}
	if !strings.EqualFold(filepath.Base(path), "SKILL.md") {
		return faults
	}
	s, _, err := skillcue.Parse(ctx, filepath.Base(filepath.Dir(path))+"/SKILL.md", src)
	switch {
	case err != nil:
		faults[doesNotLoad] = true
	case utf8.RuneCountInString(s.Name) > legacy.MaxName:
		faults["have a longer name than the Agent Skills specification allows"] = true
	}
	head, _ := frontmatter.Locate(decode(src))
	if field, ok := head.Field("description"); ok && utf8.RuneCountInString(field.Text()) > legacy.MaxDescription {
		faults["have a longer description than the Agent Skills specification allows"] = true
	}
	return faults
}
