package lint

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/skill"
)

// A plan sorts the paths to lint into units.
type plan struct {
	units   []*unit
	targets []target

	byKey      map[unitKey]*unit
	disk       *vfs.FS
	workdir    string
	root       string   // of the working folder's project
	sources    []string // the extra skills folders on disk
	places     []string // where any profile looks within a project
	skillFiles map[string]string
}

func newPlan(ctx context.Context, opts Options) (*plan, error) {
	workdir, err := filepath.Abs(opts.Load.Workdir)
	if err != nil {
		return nil, err
	}
	workdir = git.Anchor(workdir)
	p := &plan{workdir: workdir, root: git.Project(workdir), disk: opts.Load.Cache}
	p.byKey, p.skillFiles = map[unitKey]*unit{}, map[string]string{}
	if len(opts.Paths) == 0 {
		u := p.project(workdir, p.root)
		u.everything, u.tree, p.targets = true, true, []target{{path: workdir, anywhere: true}}
		return p, nil
	}
	for _, profile := range append(skillcue.Profiles(), opts.Load.Profile) {
		for _, pass := range profile.Layout.Passes {
			for _, place := range pass.Places {
				p.places = append(p.places, place.Path, place.Else)
			}
		}
	}
	p.places = append(p.places, subagentsFolder)
	// An instruction file marks no project, since one may stand in any sub-folder.
	slices.Sort(p.places)
	p.places = lists.Keep(slices.Compact(p.places), func(place string) bool { return strings.Contains(place, "/") })
	for _, source := range opts.Load.Sources {
		if dir, err := filepath.Abs(source.Path); err == nil && source.FS == nil {
			p.sources = append(p.sources, dir)
		}
	}
	for _, path := range opts.Paths {
		if err := p.add(ctx, path); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *plan) add(ctx context.Context, given string) error {
	path, err := filepath.Abs(given)
	if err != nil {
		return err
	}
	if _, err := p.disk.Lstat(path); errors.Is(err, fs.ErrNotExist) || given == "" {
		return fmt.Errorf("there is no file or folder %q", given)
	} else if err != nil {
		return err
	}
	info, err := p.disk.Stat(path)
	isDir := err == nil && info.IsDir() // a broken link is the loader's to report
	scope, installed := p.addInstalled(path)
	switch {
	case installed:
	case isDir:
		scope, err = p.addFolder(ctx, path)
		if err != nil {
			return err
		}
	default:
		scope = p.addFile(path)
	}
	isHarmless := !isDir && (installed || filepath.Base(path) == "README.md")
	p.targets = append(p.targets, target{path: scope, harmless: isHarmless})
	return nil
}

// addInstalled adds a path that lies where an agent looks. Like the other add
// methods it returns what stands for the path: for a bundled file, its SKILL.md.
func (p *plan) addInstalled(path string) (scope string, ok bool) {
	owner := func(top string) string {
		scope := path
		for dir := range upwards(path) {
			if dir == top {
				break
			}
			if file := p.skillFile(dir); file != "" {
				scope = file
			}
		}
		return scope
	}
	for _, source := range p.sources {
		if fspath.Within(source, path) {
			scope = owner(source)
			p.project(p.workdir, scope)
			return scope, true
		}
	}
	if dir, place := p.holder(path); dir != "" {
		scope = owner(filepath.Join(dir, place))
		if !fspath.Within(filepath.Join(dir, place), path) {
			scope = path
		}
		p.project(dir, scope)
		return scope, true
	}
	return "", false
}

// holder returns the nearest project that has path in one of its places, or on the way to one.
func (p *plan) holder(path string) (dir, place string) {
	for dir := range upwards(filepath.Dir(path)) {
		rel, _ := fspath.Rel(dir, path)
		for _, place := range p.places {
			if fspath.Within(place, rel) || fspath.Within(rel, place) {
				return dir, place
			}
		}
	}
	return "", ""
}

func (p *plan) addFolder(ctx context.Context, dir string) (scope string, err error) {
	files, err := listFiles(ctx, p.disk, dir)
	if err != nil {
		return "", err
	}
	var strays []string // skills that a load of dir as a project may not find
	isProject, hasChildSkills, formats := git.IsRoot(dir) || plugin.At(dir) != nil, false, map[skill.Format]bool{}
	for _, name := range files {
		path := filepath.Join(dir, name)
		switch {
		case p.inPlace(name):
			isProject, strays = true, append(strays, path)
		case isInstructions(name):
			isProject = isProject || !strings.Contains(name, "/")
		case isSkillFile(name):
			hasChildSkills = hasChildSkills || strings.Count(name, "/") == 1
			formats[skill.AgentSkill], strays = true, append(strays, path)
		case legacy.RuleFormat(name) != "":
			formats[legacy.RuleFormat(name)], strays = true, append(strays, path)
		}
	}
	isSkill := p.skillFile(dir) != "" && !hasChildSkills
	switch {
	case isProject:
		p.project(dir, dir).tree = true
		for _, path := range strays {
			_, err := p.disk.Lstat(path) // git still lists a deleted file
			if err != nil || audit.IsSample(fspath.From(dir, path)) {
				continue
			}
			if _, installed := p.addInstalled(path); !installed {
				p.addFile(path)
			}
		}
	case isSkill:
		return p.addFile(p.skillFile(dir)), nil
	case len(formats) == 0 && p.owner(dir, true) != "":
		return p.addFile(p.owner(dir, true)), nil
	default:
		key := unitKey{kind: wholeFolder, dir: dir}
		for _, format := range []skill.Format{skill.CopilotRule, skill.CursorRule} {
			if formats[format] && !formats[skill.AgentSkill] {
				key.format = format
			}
		}
		p.unit(key, dir)
	}
	return dir, nil
}

// inPlace reports whether a slash-separated path passes through a place.
func (p *plan) inPlace(name string) bool {
	name = "/" + name + "/"
	isOnTheWay := func(place string) bool { return strings.Contains(name, "/"+place+"/") }
	return strings.Contains(name, "/.") && slices.ContainsFunc(p.places, isOnTheWay)
}

func (p *plan) project(dir, scope string) *unit {
	u := p.unit(unitKey{kind: wholeProject, dir: dir}, scope)
	u.sources = dir == p.workdir || dir == p.root
	return u
}

func (p *plan) unit(key unitKey, scope string) *unit {
	u := p.byKey[key]
	if u == nil {
		u = &unit{unitKey: key, scope: map[string]bool{}, only: map[string]bool{}}
		p.byKey[key], p.units = u, append(p.units, u)
	}
	u.scope[scope] = true
	return u
}
