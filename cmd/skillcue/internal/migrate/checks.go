package migrate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
)

// This file holds the reasons to leave a skill that lie outside its own text.

// checkReferences fails if the move would break a link, or a path in the body.
func (p *Plan) checkReferences(s *survey, m *Move) error {
	for _, l := range s.links {
		if fspath.Within(m.from, l.target) && !fspath.Within(m.from, l.path) {
			return fmt.Errorf("%s is a link to it, and would break", l.path)
		}
	}
	if at := slices.IndexFunc(s.imported, func(path string) bool { return fspath.Within(m.from, path) }); at >= 0 {
		return fmt.Errorf("an instruction file imports %s with @, and Claude Code would lose it; "+
			"remove the import first", s.imported[at])
	}
	for _, dir := range p.named {
		if fspath.Within(dir, m.from) && s.folderOf(dir) != "" || fspath.Within(m.from, dir) {
			return fmt.Errorf(".skillcue.yaml names %s, which would be gone; remove it there, as it is read anyway",
				dir)
		}
	}
	body, words := m.want.Body, pathWords(m.want.Body)
	for _, rel := range words {
		if !strings.HasPrefix(rel, "../") {
			continue
		}
		before, after := filepath.Join(filepath.Dir(m.source()), rel), filepath.Join(filepath.Dir(m.target()), rel)
		if before == after || s.folderOf(before) != "" {
			continue
		}
		if info, err := os.Stat(before); err == nil && !info.IsDir() {
			return fmt.Errorf("its body refers to %s, which would lead elsewhere after the move; write it from "+
				"the project's root", rel)
		}
	}
	for _, stray := range s.strays {
		rel, _ := filepath.Rel(filepath.Dir(m.source()), stray)
		// A body that speaks of README.md means the project's.
		rel = filepath.ToSlash(rel)
		if rel != "README.md" && mentions(body, words, rel) {
			return fmt.Errorf("its body refers to %s beside it, which is not a skill and stays; put both in a "+
				"folder with a SKILL.md", rel)
		}
	}
	if m.want.Format != skill.AgentSkill {
		return nil
	}
	if strings.Contains(body, m.From+"/") {
		return fmt.Errorf("its body refers to its own files as %s/...; make those paths relative to its folder", m.From)
	}
	if strings.Count(m.From, "/") != strings.Count(m.To, "/") && strings.Contains(body, "../") {
		return errors.New("OpenHands needs it outside its category folder, " +
			"which would change where ../ in its body leads")
	}
	return checkMovable(m.old, m.from, m.to, func(path string) bool { return s.folderOf(path) == "" })
}

// checkMovable fails if something in the folder from, which holds t, would break in the folder to.
// stays reports whether a path outside the folder is sure to be there afterwards.
func checkMovable(t edit.Tree, from, to string, stays func(path string) bool) error {
	if slices.ContainsFunc(t.Paths(), edit.InGitFolder) {
		return errors.New("it is or holds a git repository or submodule; move it with git")
	}
	for _, rel := range t.Paths() {
		target := t[rel].Link
		if target == "" {
			continue
		}
		before, after := target, target
		if !filepath.IsAbs(target) {
			way := filepath.Join(filepath.Dir(rel), target)
			before, after = filepath.Join(from, way), filepath.Join(to, way)
			if fspath.Within(from, before) && fspath.Within(to, after) {
				continue
			}
		}
		if before != after || !stays(fspath.Real(before)) {
			return fmt.Errorf("its link %s, to %s, would lead elsewhere after the move", filepath.ToSlash(rel), target)
		}
	}
	return nil
}

// mentions reports whether body, whose [pathWords] are given, holds rel as a whole relative path.
func mentions(body string, words []string, rel string) bool {
	return slices.Contains(words, rel) || strings.Contains(rel, " ") && strings.Contains(body, rel)
}

// pathWords cuts body into the words that may be relative paths.
func pathWords(body string) []string {
	words := strings.FieldsFunc(body, func(r rune) bool { return strings.ContainsRune(" \t\n`'\"()[]<>,;:#", r) })
	for i, w := range words {
		words[i] = strings.TrimPrefix(strings.TrimRight(w, ".!?"), "./")
	}
	return words
}

// checkTarget fails if something is in the way. It sets m.Copied.
func (p *Plan) checkTarget(s *survey, m *Move) error {
	if s.blocked != nil {
		return s.blocked
	}
	for dir := filepath.Dir(m.to); dir != p.opts.Workdir; dir = filepath.Dir(dir) {
		// Through a link, the copy and the original could be one file.
		if info, err := os.Lstat(dir); err == nil && info.Mode().Type() != fs.ModeDir {
			return fmt.Errorf("%s is a link or a file, not a folder", dir)
		}
		if dir != p.abs(Folder) && fspath.Within(p.abs(Folder), dir) && holdsSkillFile(dir) {
			return fmt.Errorf("%s is the folder of a skill, and nothing else inside it is read", dir)
		}
	}
	for _, other := range p.Moves {
		if other.to == m.to && other.new.Holds(m.new) {
			m.Copied = true
			return nil
		}
		if fspath.Within(other.to, m.to) || fspath.Within(m.to, other.to) {
			return fmt.Errorf("%s moves to %s, and differs from it; merge them", other.From, other.To)
		}
	}
	there, err := edit.ReadTree(m.to)
	switch {
	case len(there) == 0 && errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !there.Holds(m.new):
		return fmt.Errorf("%s exists, and differs from it; merge them", m.To)
	}
	m.Copied = true
	return nil
}

func holdsSkillFile(dir string) bool {
	entries, _ := os.ReadDir(dir) // a folder that cannot be read fails the write
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), "SKILL.md") })
}

// checkName fails unless the skill's name stays with the file that has it now, in
// both profiles. The new folder comes before the old ones, so a loser would win there.
func (p *Plan) checkName(s *survey, m *Move) error {
	isSelf := func(owner string) bool {
		return owner == m.source() || m.Copied && (owner == m.target() ||
			slices.ContainsFunc(p.Moves, func(twin *Move) bool { return twin.to == m.to && twin.source() == owner }))
	}
	name := m.want.Name
	if owner := s.universal[name]; owner == "" {
		return errors.New("it is a copy of an instruction file that loads from elsewhere")
	} else if !isSelf(owner) {
		return fmt.Errorf("the name %q is taken by %s, so this file is not in use; rename or remove one of them",
			name, owner)
	}
	// OpenHands may have passed over a file that it cannot read in favour of one from a
	// further level. That is the fault being repaired, and no clash.
	owner := s.openhands[name]
	isNear := s.folderOf(owner) != "" || fspath.Within(p.abs(Folder), owner) || filepath.Dir(owner) == p.opts.Workdir
	if isNear && !isSelf(owner) && !p.isCopy(owner, m) {
		return fmt.Errorf("OpenHands gives the name %q to %s, and other agents to this file; rename or "+
			"remove one of them", name, owner)
	}
	return nil
}

// isCopy reports whether path, in an old folder, has the bytes of m's own file.
func (p *Plan) isCopy(path string, m *Move) bool {
	other, err := edit.ReadTree(fspath.Real(path))
	return err == nil && other["."].Digest == m.old[m.file].Digest && !fspath.Within(p.abs(Folder), path)
}
