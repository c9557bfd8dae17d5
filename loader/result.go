package loader

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// finish settles what was found, and returns the inventory. It fails if a skill
// built in code has the id of another skill.
func (s *scan) finish() (skill.Inventory, error) {
	for i, e := range s.found {
		e.index = i
	}
	loseProject(s.found)
	s.admitAll(s.found)
	s.settleByLayout()
	s.excuseRefusedLinks()

	w := inventoryWriter{scan: s, ids: map[skill.ID]bool{}, reported: map[string]bool{}}
	w.Diagnostics = s.settingsFaults
	w.write(withoutOvertaken(s.found))
	for _, e := range s.accepted {
		w.Skills = append(w.Skills, &e.Skill)
	}
	return w.Inventory, w.err
}

// withoutOvertaken drops each file that one place passed over and another place took up.
func withoutOvertaken(entries []*entry) []*entry {
	if !slices.ContainsFunc(entries, (*entry).isPassedOver) {
		return entries
	}
	taken := map[string]bool{}
	for _, e := range entries {
		if !e.isPassedOver() {
			taken[e.Skill.Source] = true
		}
	}
	isOvertaken := func(e *entry) bool { return e.isPassedOver() && taken[e.Skill.Source] }
	return slices.DeleteFunc(slices.Clone(entries), isOvertaken)
}

// settleByLayout calls Layout.Settle, and takes over its order and its refusals.
func (s *scan) settleByLayout() {
	if s.layout.Settle == nil {
		return
	}
	files := filesOf(s.accepted)
	s.layout.Settle(files, s.earlier)
	position := make(map[*parse.File]int, len(files))
	for i, f := range files {
		position[f] = i
	}
	for _, e := range s.accepted { // an importer comes before its imports
		if e.Loads() {
			continue
		}
		if s.byReal[e.identity()] == e {
			delete(s.byReal, e.identity())
		}
		for _, imported := range e.imports {
			imported.SetAside(skill.NotRead, "the file that imports it does not load")
		}
	}
	s.accepted = slices.DeleteFunc(s.accepted, func(e *entry) bool { return !e.Loads() })
	slices.SortStableFunc(s.accepted, func(a, b *entry) int { return cmp.Compare(position[a.File], position[b.File]) })
}

// excuseRefusedLinks makes a duplicate of each link out of the project whose target
// loaded from a level of its own, since nothing is lost.
func (s *scan) excuseRefusedLinks() {
	for _, e := range s.refused {
		if target := s.byReal[identity{real: e.file.real}]; target != nil && !e.Loads() {
			e.Skipped = nil
			e.DuplicateOf(target.File)
		}
	}
}

// nestedAt returns how many of the accepted skills come before those of sub-folders.
func (s *scan) nestedAt() int {
	if at := slices.IndexFunc(s.accepted, func(e *entry) bool { return e.index >= s.beforeNested }); at >= 0 {
		return at
	}
	return len(s.accepted)
}

// An inventoryWriter gives ids to the skills, and lists the diagnostics and the skipped files.
type inventoryWriter struct {
	*scan
	skill.Inventory
	ids      map[skill.ID]bool
	reported map[string]bool // by real file and message
	err      error
}

func (w *inventoryWriter) write(entries []*entry) {
	for _, e := range entries {
		if !e.Loads() {
			w.writeSkipped(e)
			continue
		}
		w.identify(e)
		w.Diagnostics = append(w.Diagnostics, e.Notes...)
		w.write(e.imports)
	}
}

func (w *inventoryWriter) writeSkipped(e *entry) {
	skipped := *e.Skipped
	skipped.Name, skipped.Source = e.Skill.Name, e.Skill.Source
	w.Skipped = append(w.Skipped, skipped)
	if skipped.Cause.Code == "" || skipped.Reason == skill.Lost {
		return
	}
	// A file that two links lead to is reported once.
	key := e.file.real + "\x00" + skipped.Cause.Message
	if !w.layout.LinksCountOnce || e.file.real == "" || !w.reported[key] {
		w.Diagnostics = append(w.Diagnostics, skipped.Cause)
		w.reported[key] = true
	}
}

// identify sets the id and the key. Where an earlier skill has the id, the whole path is used.
func (w *inventoryWriter) identify(e *entry) {
	switch {
	case !w.ids[e.Skill.ID]:
	case e.isCode():
		w.err = cmp.Or(w.err, fmt.Errorf("two skills have the id %q", e.Skill.ID))
	case e.file.fsys != nil:
		e.Skill.ID = e.level.id(e.file.name)
	case !e.isImport():
		e.Skill.ID = e.level.id(fspath.From(e.level.root.path, e.file.path))
	}
	w.ids[e.Skill.ID] = true
	if e.Skill.Key == "" || e.isCode() {
		e.Skill.Key = w.key(e)
	}
}

// key returns a name for the file that depends on no other file, as an id does.
func (s *scan) key(e *entry) skill.ID {
	switch {
	case e.isCode():
		return e.Skill.ID
	case e.file.fsys != nil:
		return skill.ID(e.level.name + "/" + e.file.name)
	case e.Skill.Anonymous && s.isPersonal(e.file.real):
		return skill.ID(skill.LevelGlobal + "/" + fspath.From(s.realHome(), e.file.real))
	case e.Skill.Anonymous || e.level.below != "" && s.layout.LinksCountOnce:
		// Each sub-folder is searched by itself, and rules with other globs may import
		// one file, so only the key can tell that two skills are that file.
		return skill.ID("workspace-1/" + fspath.From(s.realWorkdir(), e.file.real))
	}
	return skill.ID(e.level.name + "/" + fspath.From(s.levelFolder(e.level), e.file.path))
}

// isPersonal reports whether a real path lies in home, and outside the project.
func (w *roots) isPersonal(path string) bool {
	return w.Home != "" && !fspath.Within(w.project.real, path) && fspath.Within(w.realHome(), path)
}
