package loader

import (
	"io/fs"
	"path"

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

// InstructionFiles finds AGENTS.md and its kin, in any letter case, sorted by name.
type InstructionFiles struct{}

func (InstructionFiles) find(s *scan, at node, from origin) []*entry {
	for _, name := range legacy.InstructionFiles() {
		s.dependOn(at.join(name))
	}
	var entries []*entry
	children, _ := s.listings.of(at)
	for _, child := range children {
		if _, ok := legacy.InstructionName(child.Name()); ok && !child.IsDir() {
			entries = append(entries, s.fileEntry(from, at, child.Name(), child, skill.Instructions))
		}
	}
	return entries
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
