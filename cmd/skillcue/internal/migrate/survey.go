package migrate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// oldFolders are in order of precedence.
func oldFolders() []string { return []string{legacy.OpenHandsDir, legacy.MicroagentsDir} }

// A survey is the project before the migration. Its paths are absolute.
type survey struct {
	folders  []string         // the old folders that exist, and are no links
	sources  []string         // the skill files in them, in order of precedence
	unusable map[string]error // those that do not load even under universal
	strays   []string         // the other files in them, outside any skill's folder
	links    []link           // the links that skills are found through
	imported []string         // the files in them that an instruction file imports

	universal, openhands map[string]string // the file that has each name
	// blocked is why OpenHands would load nothing from the new folder.
	blocked error
}

type link struct{ path, target string }

func (s *survey) folderOf(path string) string {
	for _, folder := range s.folders {
		if fspath.Within(folder, path) {
			return folder
		}
	}
	return ""
}

func (p *Plan) survey(ctx context.Context) (*survey, error) {
	s := &survey{unusable: map[string]error{}}
	for _, rel := range oldFolders() {
		folder := p.abs(rel)
		if _, err := os.Lstat(folder); err != nil && !errors.Is(err, fs.ErrPermission) {
			continue
		}
		if target := fspath.Real(folder); target != folder {
			p.leave(folder, fmt.Errorf("it is reached through a link, and is really %s", target))
		} else {
			s.folders = append(s.folders, folder)
		}
	}
	universal, err := p.load(ctx, skillcue.Universal())
	if err != nil {
		return nil, err
	}
	p.Elsewhere = p.elsewhere(universal.Searched())
	if len(s.folders) == 0 {
		return s, nil
	}
	openhands, err := p.load(ctx, skillcue.OpenHands())
	if err != nil {
		return nil, err
	}
	s.universal, s.openhands = owners(universal.Loaded()), owners(openhands.Loaded())
	s.blocked = p.blocker(s, openhands.Loaded())
	s.collect(universal.Loaded())
	if err := p.collectReferences(ctx, s, universal); err != nil {
		return nil, err
	}
	return s, p.leaveStrays(s)
}

// collectReferences takes the links of every folder, sub-folders included, and the
// imports. Claude Code reads an old folder only where an import leads it there.
func (p *Plan) collectReferences(ctx context.Context, s *survey, universal *skillcue.Skills) error {
	everything, err := universal.List(ctx)
	if err != nil {
		return err
	}
	for _, loaded := range everything.Skills {
		s.noteLink(loaded.Source)
	}
	for _, skipped := range everything.Skipped {
		s.noteLink(skipped.Source)
	}
	claude, err := p.load(ctx, skillcue.ClaudeCode())
	if err != nil {
		return err
	}
	inv, err := claude.List(ctx)
	for _, loaded := range inv.Skills {
		if s.folderOf(loaded.Source) != "" {
			s.imported = append(s.imported, loaded.Source)
		} else {
			s.noteLink(loaded.Source)
		}
	}
	return err
}

func (s *survey) noteLink(source string) {
	if target := fspath.Real(source); target != source {
		s.links = append(s.links, link{source, target})
	}
}

func (p *Plan) elsewhere(searched []string) []string {
	found := []string{}
	for _, place := range searched {
		for _, rel := range oldFolders() {
			if _, err := os.Stat(place); err == nil && strings.HasSuffix(filepath.ToSlash(place), rel) &&
				fspath.Real(place) != fspath.Real(p.abs(rel)) && !slices.Contains(found, place) {
				found = append(found, place)
			}
		}
	}
	return found
}

func owners(inv skill.Inventory) map[string]string {
	byName := make(map[string]string, len(inv.Skills))
	for _, s := range inv.Skills {
		byName[s.Name] = s.Source
	}
	return byName
}

// blocker looks for a fault that costs OpenHands the new folder, or the whole project.
func (p *Plan) blocker(s *survey, openhands skill.Inventory) error {
	for _, skipped := range openhands.Skipped {
		cause := skipped.Cause
		fromOutside := s.folderOf(skipped.Source) != "" && s.folderOf(cause.Path) == ""
		if cause.Code == skill.CodeFolderLost && (fromOutside || fspath.Within(p.abs(Folder), cause.Path)) {
			return fmt.Errorf("OpenHands would load nothing from %s until %s is repaired: %w",
				Folder, cause.Path, fault(cause))
		}
	}
	return nil
}

// collect takes the files in the old folders.
func (s *survey) collect(universal skill.Inventory) {
	add := func(source string) {
		if s.folderOf(source) != "" {
			s.sources = append(s.sources, source)
		}
	}
	for _, loaded := range universal.Skills {
		add(loaded.Source)
	}
	for _, skipped := range universal.Skipped {
		add(skipped.Source)
		if skipped.Reason != skill.Shadowed && skipped.Reason != skill.Duplicate {
			s.unusable[skipped.Source] = fault(skipped.Cause)
		}
	}
	rank := func(source string) int { return slices.Index(s.folders, s.folderOf(source)) }
	slices.Sort(s.sources)
	slices.SortStableFunc(s.sources, func(a, b string) int { return rank(a) - rank(b) })
	s.sources = slices.Compact(s.sources)
}

// leaveStrays names each file of the old folders that is no part of a skill.
func (p *Plan) leaveStrays(s *survey) error {
	named := map[string]bool{}
	for _, source := range s.sources {
		named[source] = true
		if strings.EqualFold(filepath.Base(source), "SKILL.md") && s.unusable[source] == nil {
			named[filepath.Dir(source)] = true
		}
	}
	for _, folder := range s.folders {
		err := filepath.WalkDir(folder, func(path string, d fs.DirEntry, err error) error {
			switch {
			case err != nil && (d == nil || !d.IsDir()):
				return err
			case d.Type() == fs.ModeSymlink:
				s.links = append(s.links, link{path, fspath.Real(path)})
			}
			inSkill := false
			for at := path; fspath.Within(folder, at); at = filepath.Dir(at) {
				inSkill = inSkill || named[at]
			}
			isRepository := d.IsDir() && d.Name() == ".git"
			if !inSkill && (!d.IsDir() || isRepository) {
				s.strays = append(s.strays, path)
				p.leave(path, errors.New("it is not a skill; move it yourself if it belongs with them"))
			}
			if isRepository {
				return fs.SkipDir
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
