package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
)

// addFile adds a file that lies in no agent's skills folder.
func (p *plan) addFile(path string) (scope string) {
	dir := filepath.Dir(path)
	switch file := p.owner(path, false); {
	case isInstructions(path):
		root := git.Project(dir)
		if !git.IsRoot(root) && fspath.Within(p.workdir, dir) {
			root = p.workdir
		}
		u := p.project(root, path)
		u.tree = u.tree || root != dir
	case file != "" && legacy.RuleFormat(path) == "":
		p.addSkill(file)
		return file
	case legacy.RuleFormat(path) != "" || filepath.Ext(path) == ".md":
		p.unit(unitKey{partOfFolder, dir, legacy.RuleFormat(path)}, path).only[filepath.Base(path)] = true
	}
	return path
}

// addSkill reads a SKILL.md with the skills beside it, unless they are likely to be strangers.
func (p *plan) addSkill(file string) {
	folder := filepath.Dir(file)
	parent := filepath.Dir(folder)
	key := unitKey{kind: partOfFolder, dir: parent}
	isNew := p.byKey[key] == nil
	u := p.unit(key, file)
	u.only[filepath.Base(folder)] = true
	if isNew && amongSkills(folder) {
		siblings, _ := p.disk.ReadDir(parent) // the loader reports why not
		for _, sibling := range siblings {
			if p.skillFile(filepath.Join(parent, sibling.Name())) != "" {
				u.only[sibling.Name()] = true
			}
		}
	}
}

// owner returns the SKILL.md that path is or is bundled with, or "". A SKILL.md that
// someone left in a folder above, such as Downloads, must not claim all below it.
func (p *plan) owner(path string, isDir bool) string {
	if isSkillFile(path) && !isDir {
		return path
	}
	child := path
	for dir := range upwards(filepath.Dir(path)) {
		if git.IsRoot(child) {
			break
		}
		if file := p.skillFile(dir); file != "" {
			usual := slices.Contains([]string{"scripts", "references", "assets"}, filepath.Base(child))
			if usual || !isDir && amongSkills(dir) {
				return file
			}
			break
		}
		child = dir
	}
	return ""
}

// amongSkills reports whether a skill's folder stands where someone put it on purpose.
func amongSkills(folder string) bool {
	parent := filepath.Dir(folder)
	return filepath.Base(parent) == "skills" || inRepository(parent)
}

func (p *plan) skillFile(dir string) string {
	file, known := p.skillFiles[dir]
	if !known {
		file = skillFile(p.disk, dir)
		p.skillFiles[dir] = file
	}
	return file
}

func isInstructions(path string) bool {
	_, ok := legacy.InstructionName(strings.Replace(filepath.Base(path), ".local.", ".", 1))
	return ok
}
