package loader

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// Walk searches a folder. Unless Folders is EveryFolder, nothing below a folder with
// a SKILL.md is searched.
type Walk struct {
	Folders Depth // where a folder with a SKILL.md is a skill
	// AnyCase accepts skill.md in any letter case, and under NoFolders the Suffix.
	AnyCase bool
	// Suffix is the ending of the other files that are skills, at any depth; "" for none.
	Suffix string
	// Microagents passes over README.md, and reads an instruction file's name as one.
	Microagents bool
	Links       Links
	// RefuseName, if set, says why a folder's name cannot be a skill's, or returns "".
	RefuseName func(folder string) string
	// Skip, if set, keeps the walk out of a folder, given its slash-separated path from
	// the place. Nothing in that folder is found or explained.
	Skip func(folder string) bool
}

// Depth says how far down SKILL.md folders count.
type Depth int

// The depths.
const (
	NoFolders    Depth = iota // SKILL.md is a file like any other
	ChildFolders              // direct children only
	AnyFolders                // in category folders too; an extra source may itself be one
	EveryFolder               // at the top, and inside another skill, too
)

// Links says which symbolic links a walk follows.
type Links int

// The rules for links.
const (
	AllLinks   Links = iota
	SkillLinks       // to files, and to folders that are skills
	NoLinks          // none below the searched folder, which may itself be one
)

type walker struct {
	rule Walk
	*Search
	visited map[string]bool
}

// Find makes Walk a [Finder].
func (rule Walk) Find(s *Search) {
	if _, err := s.at.lstat(); absent(err) {
		s.scan.dependOn(s.at)
		return
	}
	w := &walker{rule: rule, Search: s, visited: map[string]bool{}}
	w.folder(s.at.resolvedFully(), ".", 0, false)
}

// addFolder makes an entry for a fault of the folder itself.
func (w *walker) addFolder(dir node, rel string) *entry {
	e := w.add(dir, dir, rel, skill.Plain)
	e.Skill.Name = cmp.Or(e.Skill.Name, w.place.Path, dir.path)
	return e
}

func (w *walker) folder(dir node, rel string, depth int, linked bool) {
	if w.scan.ctx.Err() != nil || depth > 0 && w.rule.Skip != nil && w.rule.Skip(rel) {
		return
	}
	if depth > w.scan.Limits.Depth {
		w.addFolder(dir, rel).Fail(parse.ThisFile, skill.CodeOverLimit, 0, skill.Raise("depth"),
			"the folder lies deeper than the limit of %d", w.scan.Limits.Depth)
		return
	}
	w.scan.dependOn(dir)
	children, err := dir.readDir()
	if err != nil {
		if !w.addIfLinkAsText(dir, rel) {
			w.addFolder(dir, rel).Fail(parse.ThisFile, skill.CodeUnreadable, 0, "",
				"cannot read the folder: %v", reading.Cause(err))
		}
		return
	}
	if len(children) == 0 {
		w.addIfSubmodule(dir, rel)
	}
	if w.skillFolder(dir, rel, depth, linked, children) || w.visited[dir.real] {
		return
	}
	switch {
	case linked && (w.rule.Links != AllLinks || dir.fsys != nil):
		if w.rule.Suffix != "" {
			w.addFolder(dir, rel).PassOver("link each file, or each skill's folder",
				"a link to a folder with no SKILL.md is not followed")
		}
		return
	case w.scan.refusal(w.scan.ctx, w.level(), dir, toConsult) != "":
		w.addFolder(dir, rel) // refused like any other entry that leads outside
		return
	case dir.fsys == nil:
		w.visited[dir.real] = true
	}
	for _, child := range children {
		w.child(dir, path.Join(rel, child.Name()), depth, child)
	}
}

func isSkillFile(name string) bool { return strings.EqualFold(name, "SKILL.md") }

// misnamedSkillFile matches the usual slips. A lower-case skills.md may well be about skills.
var misnamedSkillFile = lazy.Regexp(`^(?:SKILLS\.md|(?i:skill\.(?:md\.(?:md|txt)|markdown|mdx|txt)))$`)

// marksSkill reports whether a file makes its folder a skill. At the top of a
// commands folder, skill.md is the command "skill".
func (w *walker) marksSkill(name string, depth int) bool {
	return isSkillFile(name) && w.rule.Folders != NoFolders && (depth > 0 || w.place.Format != skill.Command)
}

// skillFolder adds the SKILL.md of dir, if it has one, and reports whether that ends the walk there.
func (w *walker) skillFolder(dir node, rel string, depth int, linked bool, children []fs.DirEntry) bool {
	at := slices.IndexFunc(children, func(c fs.DirEntry) bool { return isSkillFile(c.Name()) && !c.IsDir() })
	if at < 0 || !w.marksSkill(children[at].Name(), depth) {
		return false
	}
	at = max(at, slices.IndexFunc(children, func(c fs.DirEntry) bool { return c.Name() == "SKILL.md" && !c.IsDir() }))
	child := children[at]
	e := w.addChild(dir, path.Join(rel, child.Name()), child, skill.AgentSkill)
	passOver := func(remedy, reason string) {
		e.Skipped = nil // this reason is the more telling one
		e.PassOver(remedy, "%s", reason)
	}
	switch {
	case depth == 0 && w.rule.Folders != EveryFolder && !w.isOneSkill(dir, children):
		passOver("move it into a folder named after the skill", "a SKILL.md directly in a skills folder is not read")
		return false
	case depth > 1 && w.rule.Folders == ChildFolders:
		passOver("move its folder directly under the skills folder", "a skill inside a category folder is not read")
		return w.rule.Suffix == ""
	case !w.rule.AnyCase && child.Name() != "SKILL.md":
		passOver("rename it", "the file must be called SKILL.md, in capitals")
		return w.rule.Suffix == "" && w.rule.Folders != EveryFolder
	case w.rule.Links == NoLinks && (linked || child.Type()&fs.ModeSymlink != 0):
		passOver("replace the link with a copy", "links are not followed")
	case w.rule.RefuseName != nil:
		if reason := w.rule.RefuseName(path.Base(rel)); reason != "" {
			passOver("rename the folder", reason)
		}
	}
	return w.rule.Folders != EveryFolder
}

// isOneSkill reports whether a source was given as a skill's own folder rather
// than as a folder of skills.
func (w *walker) isOneSkill(dir node, children []fs.DirEntry) bool {
	isSkill := func(c fs.DirEntry) bool {
		_, err := dir.join(c.Name() + "/SKILL.md").stat()
		return err == nil
	}
	return w.rule.Folders == AnyFolders && w.place.Path == "" && !slices.ContainsFunc(children, isSkill)
}

func (w *walker) child(dir node, rel string, depth int, child fs.DirEntry) {
	name := child.Name()
	isLink := child.Type()&fs.ModeSymlink != 0
	isDir, broken := child.IsDir(), false
	if isLink {
		info, err := dir.join(name).stat()
		isDir, broken = err == nil && info.IsDir(), err != nil
	}
	format := cmp.Or(w.place.Format, skill.Plain)
	_, isInstructions := legacy.InstructionName(name)
	switch {
	case isDir && name == ".git":
	case isDir && isLink:
		w.folder(dir.join(name).resolved(), rel, depth+1, true)
	case isDir:
		w.folder(dir.join(name), rel, depth+1, false)
	case w.marksSkill(name, depth), name == "README.md" && (w.rule.Microagents || w.rule.Suffix == ""):
	case w.rule.hasSuffix(name):
		if w.rule.Microagents && isInstructions {
			format = skill.Instructions
		}
		e := w.addChild(dir, rel, child, format)
		if format == skill.Plain && w.rule.Folders != NoFolders && depth > 0 && misnamedSkillFile().MatchString(name) {
			e.Warn(skill.CodeInvalidName, 0, "rename it to SKILL.md",
				"it is read as a single file, and not as its folder's skill")
		}
	case broken && path.Ext(name) == "":
		w.addChild(dir, rel, child, format)
	case path.Ext(name) == "" && child.Type().IsRegular() && (depth == 0 || w.rule.Folders != EveryFolder):
		w.addIfLinkAsText(dir.join(name), rel)
	case w.rule.Suffix == "" && depth == 0 && path.Ext(name) == ".md" && !isInstructions:
		w.add(dir, dir.join(name), rel, format).PassOver("move it to "+strings.TrimSuffix(name, ".md")+"/SKILL.md",
			"only a folder with a SKILL.md is a skill here")
	case w.rule.Suffix == "" && depth == 1 && misnamedSkillFile().MatchString(name):
		w.add(dir, dir.join(name), rel, skill.AgentSkill).PassOver("rename it", "the file must be called SKILL.md")
	case w.rule.Suffix != "" && resembles(name, w.rule.Suffix):
		w.add(dir, dir.join(name), rel, format).PassOver("rename it",
			"only files that end in %s are read here", w.rule.Suffix)
	}
}

func (rule Walk) hasSuffix(name string) bool {
	if rule.AnyCase && rule.Folders == NoFolders {
		name = strings.ToLower(name)
	}
	return rule.Suffix != "" && strings.HasSuffix(name, rule.Suffix)
}

// resembles reports whether a file that lacks suffix was probably meant as a skill.
func resembles(name, suffix string) bool {
	name = strings.ToLower(name)
	isMarkdown := slices.Contains([]string{".md", ".mdc", ".markdown"}, path.Ext(name))
	return !strings.HasPrefix(name, "readme") && (isMarkdown || strings.HasSuffix(name, suffix+".txt"))
}
