package universal

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/forgiving"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// pluginsFolder finds a plugin or a marketplace in each child folder.
type pluginsFolder struct{}

func (pluginsFolder) Find(s *loader.Search) {
	for _, name := range reading.Folders(s.Origin().Place) {
		if !reading.IsHidden(name) {
			addMarketplaceOrPlugin(s, name)
		}
	}
}

// onePlugin takes the place itself for a plugin or a marketplace.
type onePlugin struct{}

func (onePlugin) Find(s *loader.Search) { addMarketplaceOrPlugin(s, ".") }

// sourceOrPlugin is onePlugin for a source with a manifest, and else finds a skills folder.
type sourceOrPlugin struct{}

func (sourceOrPlugin) Find(s *loader.Search) {
	folder := s.Origin().Place
	exists := func(name string) bool { return reading.Exists(folder.Join(name)) }
	if slices.ContainsFunc(append(plugin.AnyManifest(), plugin.MarketplaceFile), exists) {
		addMarketplaceOrPlugin(s, ".")
		return
	}
	skills := skillsFolder("", true)
	manifest, _ := plugin.ReadManifest(folder.Join(".."), plugin.AnyManifest()...)
	if manifest.File != nil && filepath.Base(folder.Path()) == "skills" {
		root, read := folder.Join("..").Path(), skills.Read
		skills.Read = loader.ReaderFunc(func(f *parse.File) {
			read.Read(f)
			f.Skill.Plugin, f.Skill.PluginDir = cmp.Or(manifest.Name, filepath.Base(root)), root
			plugin.FillRoot(&f.Skill)
		})
	}
	s.In(skills)
}

// addMarketplaceOrPlugin takes the path of a folder from the place.
func addMarketplaceOrPlugin(s *loader.Search, top string) {
	file := path.Join(top, plugin.MarketplaceFile)
	market, faults := reading.Settings[plugin.Marketplace](s.Origin().Place.Join(file), reading.JSON,
		"its plugins are not known")
	for _, fault := range faults {
		plugin.Refuse(s, file, fault.Remedy, "%s", fault.Message)
	}
	local := 0
	for _, entry := range market.Plugins {
		folder := market.Folder(entry)
		switch {
		case folder == "":
		case !staysInside(s, top, folder):
			plugin.Refuse(s, file, "move the plugin into the repository",
				"the source of the plugin %q leads out of the repository, so it is not read", entry.Name)
		case !reading.IsFolder(s.Origin().Place.Join(path.Join(top, folder))):
			plugin.Refuse(s, file, "correct its source", "the plugin %q is not in %s", entry.Name, folder)
		default:
			addPlugin(s, top, folder, market, entry)
			local++
		}
	}
	if local == 0 {
		addPlugin(s, top, ".", plugin.Marketplace{}, plugin.Entry{})
	}
}

func addPlugin(s *loader.Search, top, rel string, market plugin.Marketplace, entry plugin.Entry) {
	at := path.Join(top, rel)
	folder := s.Origin().Place.Join(at)
	manifest, err := plugin.ReadManifest(folder, plugin.AnyManifest()...)
	p := plugin.New(at, manifest, market, entry)
	p.Name = cmp.Or(p.Name, filepath.Base(folder.Path()))
	declaredIn := path.Join(at, manifest.Rel)
	if manifest.File == nil {
		declaredIn = path.Join(top, plugin.MarketplaceFile)
	}
	if err != nil {
		plugin.Refuse(s, declaredIn, "repair the file",
			"the manifest cannot be used (%v), so the plugin loads as %q", reading.Cause(err), p.Name)
	}
	leaves := func(written string) bool {
		if !path.IsAbs(written) && staysInside(s, top, path.Join(rel, written)) {
			return false
		}
		plugin.Refuse(s, declaredIn, "move the folder into the plugin",
			"the path %q leads out of the plugin's repository, so it is not read", written)
		return true
	}
	p.Skills = slices.DeleteFunc(slices.Clone(p.Skills), leaves)
	p.Commands = slices.DeleteFunc(slices.Clone(p.Commands), leaves)
	p.AddSkills(s, readPart)
	p.AddCommands(s, readPart)
}

// staysInside reports whether a path from the folder top stays in top, or in the repository around it.
func staysInside(s *loader.Search, top, rel string) bool {
	folder := s.Origin().Place.Join(top)
	if !filepath.IsAbs(folder.Real()) {
		return filepath.IsLocal(rel)
	}
	project := folder.Real()
	if folder.OnDisk() {
		project = git.Project(project)
	}
	return fspath.Within(project, folder.Join(rel).Real())
}

func readPart(f *parse.File) {
	if f.Skill.Format == skill.Command && strings.EqualFold(path.Base(f.Rel), "README.md") {
		f.SetAside(skill.NotRead, "it is one of a repository's own papers, and no command")
	}
	f.Namespace = f.Skill.Plugin
	forgiving.Read(f)
	plugin.FillRoot(&f.Skill)
}
