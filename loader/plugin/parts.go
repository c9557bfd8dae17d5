package plugin

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// A Plugin is a folder of skills and commands, laid out as Claude Code expects.
type Plugin struct {
	Name string
	// Path leads to its folder from the place that is searched, or is absolute.
	Path string
	parts
	// onlyListed leaves out what Skills does not name.
	onlyListed bool
}

// New joins a manifest and a marketplace's entry, either of which may be zero.
func New(folder string, manifest Manifest, market Marketplace, entry Entry) Plugin {
	p := Plugin{Name: cmp.Or(manifest.Name, entry.Name), Path: folder, parts: manifest.parts}
	p.Skills = slices.Concat(p.Skills, entry.Skills)
	if entry.Commands != nil {
		p.Commands = append(slices.Clone(p.Commands), entry.Commands...)
	}
	if market.Folder(entry) == "." && entry.Skills != nil {
		p.Skills, p.onlyListed = entry.Skills, true
	}
	return p
}

// AddSkills adds the plugin's skills to a search.
func (p Plugin) AddSkills(s *loader.Search, read loader.ReaderFunc) {
	folder := s.Origin().Place.Join(p.Path)
	listed := []string(p.Skills)
	switch {
	case p.onlyListed:
	case reading.Exists(folder.Join("skills")):
		listed = append([]string{"skills"}, listed...)
	case len(listed) == 0:
		listed = []string{"."}
	}
	for _, rel := range distinct(listed) {
		place := loader.Place{
			Path: path.Join(p.Path, rel), Read: p.Reader(folder, read), Find: loader.Walk{Folders: loader.ChildFolders},
			Order: loader.ByLocale,
		}
		isOneSkill := rel != "skills" && reading.Exists(folder.Join(rel+"/SKILL.md"))
		if isOneSkill || rel == "." && len(p.Skills) == 0 {
			place.Find = File{Name: "SKILL.md", Format: skill.AgentSkill}
		}
		s.In(place)
	}
}

// AddCommands adds the plugin's commands to a search.
func (p Plugin) AddCommands(s *loader.Search, read loader.ReaderFunc) {
	folder := s.Origin().Place.Join(p.Path)
	listed := []string(p.Commands)
	if listed == nil {
		listed = []string{"commands"}
	}
	for _, rel := range distinct(listed) {
		place := loader.Place{
			Path: path.Join(p.Path, rel), Format: skill.Command, Read: p.Reader(folder, read),
			Find: loader.Walk{Folders: loader.AnyFolders, Suffix: ".md"},
		}
		if strings.HasSuffix(rel, ".md") {
			place.Path, place.Find = path.Dir(place.Path), File{Name: path.Base(rel), Format: skill.Command}
		} else if rel != "commands" && reading.Exists(folder.Join(rel+"/SKILL.md")) {
			place.Find = File{Name: "SKILL.md", Format: skill.AgentSkill}
		}
		s.In(place)
	}
}

func distinct(paths []string) (clean []string) {
	for _, written := range paths {
		if rel := path.Clean(written); !slices.Contains(clean, rel) {
			clean = append(clean, rel)
		}
	}
	return clean
}

// Reader wraps read, so that a skill knows its plugin and has an id that no other plugin's has.
func (p Plugin) Reader(folder parse.Node, read loader.ReaderFunc) loader.ReaderFunc {
	return func(f *parse.File) {
		s := &f.Skill
		s.Plugin, s.PluginDir = p.Name, folder.Path()
		s.ID = skill.ID(f.Origin.Level + "/" + p.Name + ":" + s.Name)
		read(f)
	}
}

// FillRoot puts the plugin's folder in the place of its variable.
func FillRoot(s *skill.Skill) {
	s.Body = strings.ReplaceAll(s.Body, "${CLAUDE_PLUGIN_ROOT}", s.PluginDir)
}

// File finds one file of a place's folder.
type File struct {
	Name   string
	Format skill.Format
}

// Find makes File a [loader.Finder].
func (f File) Find(s *loader.Search) { s.Add(f.Name, f.Format) }

// Refuse reports a fault of a manifest, given from the place, as a file that does not load.
func Refuse(s *loader.Search, manifest string, remedy, format string, args ...any) {
	place := loader.Place{
		Path: path.Dir(manifest), Find: File{Name: path.Base(manifest)}, Read: loader.ReaderFunc(func(*parse.File) {}),
	}
	for _, f := range s.In(place) {
		f.Fail(parse.ThisFile, skill.CodeInvalidSettings, 0, remedy, format, args...)
	}
}
