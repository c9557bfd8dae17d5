package openhands

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// pluginName returns the manifest's name, else the folder's. With an error the plugin does not load.
func pluginName(folder parse.Node) (string, plugin.Manifest, error) {
	manifest, err := plugin.ReadManifest(folder, ".plugin/plugin.json", plugin.ClaudeManifest)
	if err == nil && manifest.File != nil && manifest.Name == "" {
		err = errors.New("it has no name")
	}
	return cmp.Or(manifest.Name, filepath.Base(folder.Path())), manifest, err
}

// A candidate is a folder that may be a plugin.
type candidate struct {
	folder parse.Node
	level  loader.Level
}

// addPlugins adds a pass for each plugin, before the plugins and sources that the host names.
func addPlugins(setup *profiles.Setup) {
	var passes []loader.Pass
	var names []string
	for _, c := range candidates(setup) {
		pass := loader.Pass{Levels: []loader.Level{c.level}, Places: []loader.Place{pluginPlace(c.folder.Path())}}
		name, _, err := pluginName(c.folder)
		at := slices.Index(names, name)
		switch {
		case err != nil: // its finder reports that
			passes, names = append(passes, pass), append(names, "")
		case at < 0:
			passes, names = append(passes, pass), append(names, name)
		case passes[at].Levels[0] == loader.Home && c.level != loader.Home:
			passes[at] = pass
		case passes[at].Places[0].Path != c.folder.Path():
			setup.Diagnostics = append(setup.Diagnostics, skill.Diagnostic{
				Path: c.folder.Path(), Code: skill.CodeShadowed, Severity: skill.Warning,
				Remedy:  "rename or remove one of them",
				Message: "OpenHands loads one plugin of a name, and that is " + passes[at].Places[0].Path,
			})
		}
	}
	isForPlugins := func(p loader.Pass) bool { return slices.Contains(p.Levels, loader.Plugins) }
	at := slices.IndexFunc(setup.Layout.Passes, isForPlugins)
	if at >= 0 {
		setup.Layout.Passes = slices.Insert(setup.Layout.Passes, at, passes...)
	}
}

func candidates(setup *profiles.Setup) (all []candidate) {
	store := setup.Home.Join(".openhands/plugins/installed")
	addChildren := func(top parse.Node, level loader.Level) {
		for _, dir := range []parse.Node{top.Join(".agents/plugins"), top.Join(".openhands/plugins")} {
			for _, name := range reading.Folders(dir) {
				if folder := dir.Join(name); folder.Path() != store.Path() {
					all = append(all, candidate{folder, level})
				}
			}
		}
	}
	addChildren(setup.Home, loader.Home)
	installed, faults := readStore(store)
	setup.Diagnostics = append(setup.Diagnostics, faults...)
	for _, entry := range installed {
		folder := store.Join(entry.name)
		if name, _, _ := pluginName(folder); entry.enabled && (entry.tracked || name == entry.name) {
			all = append(all, candidate{folder, loader.Home})
		}
	}
	addChildren(setup.Workdir, loader.Workdir)
	if setup.Project.Path() != setup.Workdir.Path() {
		addChildren(setup.Project, loader.GitRoot)
	}
	return all
}

func pluginPlace(folder string) loader.Place {
	return loader.Place{Path: folder, Find: pluginParts{}, Read: loader.ReaderFunc(readInPlugin)}
}

// pluginParts finds a plugin's skills, and then its commands. The manifest's paths are ignored.
type pluginParts struct{}

func (pluginParts) Find(s *loader.Search) {
	folder := s.Origin().Place
	name, manifest, err := pluginName(folder)
	if err != nil {
		fault := reading.BadSettings(manifest.File, err, "OpenHands loads nothing of the plugin")
		plugin.Refuse(s, manifest.Rel, fault.Remedy, "%s", fault.Message)
		return
	}
	read := plugin.Plugin{Name: name}.Reader(folder, readInPlugin)
	walk := loader.Walk{Folders: loader.ChildFolders, AnyCase: true, Suffix: ".md"}
	skills := loader.Place{Path: "skills", Read: read, Find: walk}
	if !reading.IsFolder(folder.Join("skills")) {
		skills = loader.Place{Read: read, Find: plugin.File{Name: skillFileIn(folder), Format: skill.AgentSkill}}
	}
	commands := loader.Place{Path: "commands", Read: read, Format: skill.Command, Find: loader.Walk{Suffix: ".md"}}
	for _, f := range slices.Concat(s.In(skills), s.In(commands)) {
		switch {
		case strings.EqualFold(path.Base(f.Rel), "README.md"):
			f.SetAside(skill.NotRead, "it is a readme")
		case f.Skill.Format != skill.AgentSkill && strings.Contains(f.Rel, "/"):
			f.PassOver("move it one folder up", "in a plugin, OpenHands does not read the files of a sub-folder")
		}
	}
}

// skillFileIn returns the name of a folder's SKILL.md, in whatever case it has.
func skillFileIn(folder parse.Node) string {
	children, _ := folder.ReadDir() // a folder that cannot be listed has none
	for _, child := range children {
		if strings.EqualFold(child.Name(), "SKILL.md") {
			return child.Name()
		}
	}
	return "SKILL.md"
}

func readInPlugin(f *parse.File) {
	if f.Skill.Format == skill.Command {
		readCommand(f)
	} else {
		readFile(f)
	}
	f.Reach = parse.ThisFile
	f.Group = f.Skill.Source // settlePlugins decides on its name
}

// settlePlugins puts a plugin's skill in the place of an earlier one of its name, unless that is the project's own.
func settlePlugins(found, _ []*parse.File) {
	first := map[string]int{}
	for i, f := range found {
		at, taken := first[f.Skill.Name]
		switch {
		case !taken:
			first[f.Skill.Name] = i
		case f.Skill.Plugin == "" && found[at].Skill.Plugin == "": // the layout allows twins
		case f.Skill.Plugin == "" || found[at].Skill.Plugin == "" && found[at].Origin.Level != skill.LevelGlobal:
			f.ShadowedBy(found[at])
		default:
			found[at].ShadowedBy(f)
			found[at], found[i] = f, found[at]
		}
	}
}
