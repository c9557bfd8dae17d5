package loader

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// OneFile finds the instruction file that the place's Path names.
type OneFile struct{}

func (OneFile) find(s *scan, at node, from origin) []*entry {
	s.dependOn(at)
	info, err := at.lstat()
	if err != nil || info.IsDir() {
		return nil
	}
	e := s.fileEntry(from, at.parent().resolved(), info.Name(), fs.FileInfoToDirEntry(info), skill.Instructions)
	e.skill.ID = skill.ID(path.Join(from.level.name, from.level.below, from.place.Path))
	return []*entry{e}
}

// InstructionFiles finds AGENTS.md and its kin, in any letter case, sorted by
// name. In a folder of more than 1,024 entries, where a full listing would cost
// more than the rest of a load, it finds only the upper, lower and title case.
type InstructionFiles struct{}

const crowdedFolder = 1024

func (InstructionFiles) find(s *scan, at node, from origin) []*entry {
	for _, name := range legacy.InstructionFiles() {
		s.dependOn(at.join(name))
	}
	var entries []*entry
	for _, child := range instructionsIn(at) {
		entries = append(entries, s.fileEntry(from, at, child.Name(), child, skill.Instructions))
	}
	return entries
}

func instructionsIn(dir node) []fs.DirEntry {
	f, err := dir.open()
	if err != nil {
		return nil
	}
	defer f.Close()
	var children []fs.DirEntry
	if lister, ok := f.(fs.ReadDirFile); ok {
		children, _ = lister.ReadDir(crowdedFolder + 1)
	}
	if len(children) > crowdedFolder {
		children = probeInstructions(dir)
	}
	children = slices.DeleteFunc(children, func(c fs.DirEntry) bool {
		_, ok := legacy.InstructionName(c.Name())
		return !ok || c.IsDir()
	})
	slices.SortFunc(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return children
}

// probeInstructions takes the first spelling of each name, so that a file system
// that ignores case yields each file once.
func probeInstructions(dir node) []fs.DirEntry {
	var found []fs.DirEntry
	for _, name := range legacy.InstructionFiles() {
		lower := strings.ToLower(name)
		for _, spelling := range []string{name, lower, name[:1] + lower[1:]} {
			if info, err := dir.join(spelling).lstat(); err == nil {
				found = append(found, fs.FileInfoToDirEntry(info))
				break
			}
		}
	}
	return found
}

// readInstructions makes an always-on skill of the whole text, front matter included.
func (e *entry) readInstructions() {
	if name, ok := legacy.InstructionName(path.Base(e.rel)); ok {
		e.skill.Name = name
	}
	e.skill.Kind, e.skill.Body = skill.Always, e.text
	if _, inSkillsFolder := e.place.Find.(Walk); inSkillsFolder && hasSkillKey(frontmatter.Split(e.text, 0, frontmatter.Dashes, frontmatter.Dashes).Text) {
		e.warn(skill.CodeIgnoredKey, 1, "rename the file, and set name in its front matter",
			"a file called %s is an instruction file: it is always-on, and its front matter does nothing", path.Base(e.rel))
	}
}
