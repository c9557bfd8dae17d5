package loader

import (
	"io/fs"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// OneFile finds the instruction file that the place's Path names.
type OneFile struct{}

// Find makes OneFile a [Finder].
func (OneFile) Find(s *Search) {
	s.scan.dependOn(s.at)
	info, err := s.at.lstat()
	if err != nil || info.IsDir() {
		return
	}
	e := s.addChild(s.at.parent().resolvedFully(), info.Name(), fs.FileInfoToDirEntry(info), skill.Instructions)
	e.Skill.ID = s.level().id(s.idPath())
}

// InstructionFiles finds the files that package legacy knows as instruction files,
// in any letter case, sorted by name.
type InstructionFiles struct{}

// Wants reports whether name is that of an instruction file.
func (InstructionFiles) Wants(name string) bool {
	_, ok := legacy.InstructionName(name)
	return ok
}

// Find makes InstructionFiles a [Finder].
func (InstructionFiles) Find(s *Search) {
	for _, name := range legacy.InstructionFiles() {
		s.scan.dependOn(s.at.join(name))
	}
	for _, child := range s.Wanted() {
		if !child.IsDir() {
			s.addChild(s.at.resolvedFully(), child.Name(), child, skill.Instructions)
		}
	}
}
