package loader

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// Walk searches a folder. Nothing below a folder with a SKILL.md is searched.
type Walk struct {
	Folders Depth // where a folder with a SKILL.md is a skill
	// AnyCase accepts skill.md in any letter case.
	AnyCase bool
	// Suffix is the ending of the other files that are skills, at any depth; "" for none.
	Suffix string
	// Microagents passes over README.md, and reads an instruction file's name as one.
	Microagents bool
	Links       Links
	// RefuseName, if set, says why a folder's name cannot be a skill's, or returns "".
	RefuseName func(folder string) string
}

// Depth says how far down SKILL.md folders count.
type Depth int

// The depths.
const (
	NoFolders    Depth = iota // SKILL.md is a file like any other
	ChildFolders              // direct children only
	AnyFolders                // in category folders too; an extra source may itself be one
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
	Walk
	*scan
	from    origin
	visited map[string]bool
	found   []*entry
}

func (rule Walk) find(s *scan, at node, from origin) []*entry {
	if _, err := at.lstat(); absent(err) {
		s.dependOn(at)
		return nil
	}
	w := &walker{Walk: rule, scan: s, from: from, visited: map[string]bool{}}
	w.folder(at.resolved(), ".", 0, false)
	return w.found
}

func (w *walker) add(dir, file node, rel string, format skill.Format) *entry {
	e := w.newEntry(w.from, dir, file, rel, format)
	w.found = append(w.found, e)
	return e
}

// addFolder makes an entry for a fault of the folder itself.
func (w *walker) addFolder(dir node, rel string) *entry {
	e := w.add(dir, dir, rel, skill.Plain)
	e.skill.Name = cmp.Or(e.skill.Name, w.from.place.Path, dir.path)
	return e
}

func (w *walker) folder(dir node, rel string, depth int, linked bool) {
	if w.ctx.Err() != nil {
		return
	}
	if depth > w.Limits.Depth {
		w.addFolder(dir, rel).fail(costsFile, skill.CodeOverLimit, 0, skill.Raise("depth"),
			"the folder lies deeper than the limit of %d", w.Limits.Depth)
		return
	}
	w.dependOn(dir)
	children, err := dir.readDir()
	if err != nil {
		w.addFolder(dir, rel).fail(costsFile, skill.CodeUnreadable, 0, "", "cannot read the folder: %v", cause(err))
		return
	}
	if w.skillFolder(dir, rel, depth, linked, children) || w.visited[dir.real] {
		return
	}
	switch {
	case linked && (w.Links != AllLinks || dir.fsys != nil):
		if w.Suffix != "" {
			w.addFolder(dir, rel).passOver("link each file, or each skill's folder", "a link to a folder with no SKILL.md is not followed")
		}
		return
	case w.forbiddenLink(w.ctx, w.from.level, dir, false) != "":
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
var misnamedSkillFile = regexp.MustCompile(`^(?:SKILLS\.md|(?i:skill\.(?:md\.(?:md|txt)|markdown|mdx|txt)))$`)

// marksSkill reports whether a file makes its folder a skill. At the top of a
// commands folder, skill.md is the command "skill".
func (w *walker) marksSkill(name string, depth int) bool {
	return isSkillFile(name) && w.Folders != NoFolders && (depth > 0 || w.from.place.Format != skill.Command)
}

// skillFolder reports whether dir has a SKILL.md that ends the walk there.
func (w *walker) skillFolder(dir node, rel string, depth int, linked bool, children []fs.DirEntry) bool {
	at := slices.IndexFunc(children, func(c fs.DirEntry) bool { return isSkillFile(c.Name()) && !c.IsDir() })
	if at < 0 || !w.marksSkill(children[at].Name(), depth) {
		return false
	}
	at = max(at, slices.IndexFunc(children, func(c fs.DirEntry) bool { return c.Name() == "SKILL.md" && !c.IsDir() }))
	child := children[at]
	e := w.file(dir, path.Join(rel, child.Name()), child, skill.AgentSkill)
	passOver := func(remedy, reason string) {
		e.cost = costsNothing
		e.passOver(remedy, "%s", reason)
	}
	switch {
	case depth == 0 && !w.isOneSkill(dir, children):
		passOver("move it into a folder named after the skill", "a SKILL.md directly in a skills folder is not read")
		return false
	case depth > 1 && w.Folders == ChildFolders:
		passOver("move its folder directly under the skills folder", "a skill inside a category folder is not read")
		return w.Suffix == ""
	case !w.AnyCase && child.Name() != "SKILL.md":
		passOver("rename it", "the file must be called SKILL.md, in capitals")
		return w.Suffix == ""
	case w.Links == NoLinks && (linked || child.Type()&fs.ModeSymlink != 0):
		passOver("replace the link with a copy", "links are not followed")
	case w.RefuseName != nil:
		if reason := w.RefuseName(path.Base(rel)); reason != "" {
			passOver("rename the folder", reason)
		}
	}
	return true
}

// isOneSkill reports whether a source was given as a skill's own folder rather
// than as a folder of skills.
func (w *walker) isOneSkill(dir node, children []fs.DirEntry) bool {
	return w.Folders == AnyFolders && w.from.place.Path == "" && !slices.ContainsFunc(children, func(c fs.DirEntry) bool {
		_, err := dir.join(c.Name() + "/SKILL.md").stat()
		return err == nil
	})
}

func (w *walker) child(dir node, rel string, depth int, child fs.DirEntry) {
	name := child.Name()
	isLink := child.Type()&fs.ModeSymlink != 0
	isDir, broken := child.IsDir(), false
	if isLink {
		info, err := dir.join(name).stat()
		isDir, broken = err == nil && info.IsDir(), err != nil
	}
	format := cmp.Or(w.from.place.Format, skill.Plain)
	_, isInstructions := legacy.InstructionName(name)
	switch {
	case isDir && name == ".git":
	case isDir && isLink:
		w.folder(dir.join(name).resolved(), rel, depth+1, true)
	case isDir:
		w.folder(dir.join(name), rel, depth+1, false)
	case w.marksSkill(name, depth), name == "README.md" && (w.Microagents || w.Suffix == ""):
	case w.Suffix != "" && strings.HasSuffix(name, w.Suffix):
		if w.Microagents && isInstructions {
			format = skill.Instructions
		}
		if e := w.file(dir, rel, child, format); format == skill.Plain && w.Folders != NoFolders && depth > 0 && misnamedSkillFile.MatchString(name) {
			e.warn(skill.CodeInvalidName, 0, "rename it to SKILL.md", "it is read as a single file, which is always-on unless it has triggers, and not as its folder's skill")
		}
	case broken && path.Ext(name) == "":
		w.file(dir, rel, child, format)
	case w.Suffix == "" && depth == 0 && path.Ext(name) == ".md" && !isInstructions:
		w.add(dir, dir.join(name), rel, format).passOver("move it to "+strings.TrimSuffix(name, ".md")+"/SKILL.md",
			"only a folder with a SKILL.md is a skill here")
	case w.Suffix == "" && depth == 1 && misnamedSkillFile.MatchString(name):
		w.add(dir, dir.join(name), rel, skill.AgentSkill).passOver("rename it", "the file must be called SKILL.md")
	case w.Suffix != "" && resembles(name, w.Suffix):
		w.add(dir, dir.join(name), rel, format).passOver("rename it", "only files that end in %s are read here", w.Suffix)
	}
}

// resembles reports whether a file that lacks suffix was probably meant as a skill.
func resembles(name, suffix string) bool {
	name = strings.ToLower(name)
	return !strings.HasPrefix(name, "readme") && slices.ContainsFunc([]string{".md", ".mdc", ".markdown", suffix + ".txt"},
		func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func (w *walker) file(dir node, rel string, child fs.DirEntry, format skill.Format) *entry {
	e := w.fileEntry(w.from, dir, rel, child, format)
	w.found = append(w.found, e)
	return e
}

// fileEntry makes the entry of a folder's child, which fails unless the child is
// a regular file or a link to one. Nothing else is ever opened.
func (s *scan) fileEntry(from origin, dir node, rel string, child fs.DirEntry, format skill.Format) *entry {
	e := s.newEntry(from, dir, dir.join(child.Name()), rel, format)
	mode := child.Type()
	if mode&fs.ModeSymlink != 0 {
		e.file = e.file.resolved()
		s.dependOn(e.file)
		info, err := e.file.stat()
		if err != nil {
			e.fail(costsFile, skill.CodeUnreadable, 0, "point it at something that exists, or remove it", "the link is broken: %v", cause(err))
			return e
		}
		mode = info.Mode()
	}
	if !mode.IsRegular() {
		e.fail(costsFile, skill.CodeUnreadable, 0, "", "cannot read the file: %v", errNotRegular)
	}
	return e
}
