package claudecode

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// A registry is what Claude Code notes of its plugins.
type registry struct {
	setup     *profiles.Setup
	installed struct {
		Plugins map[string][]installation
	}
	marketplaces map[string]struct {
		Source          struct{ Source string }
		InstallLocation string
	}
}

type installation struct{ Scope, ProjectPath, InstallPath string }

// read decodes one of the registry's files into a value of its type.
func read[T any](setup *profiles.Setup, file parse.Node, into *T) {
	value := profiles.Read[T](setup, file, reading.JSON, "Claude Code loads no plugin from it")
	*into = value
}

// installedPlugins returns those that load, in the order in which the settings name them.
func installedPlugins(setup *profiles.Setup, home parse.Node, enabled pluginSwitches) (plugins []plugin.Plugin) {
	r := &registry{setup: setup}
	if len(enabled) > 0 {
		read(setup, home.Join("plugins/installed_plugins.json"), &r.installed)
		read(setup, home.Join("plugins/known_marketplaces.json"), &r.marketplaces)
	}
	for _, member := range enabled {
		if string(member.Value) != "true" || !reading.IsFolder(home) {
			continue
		}
		if p, ok := r.plugin(member.Key); ok {
			plugins = append(plugins, p)
		}
	}
	for _, name := range reading.Folders(home.Join("skills")) {
		folder := home.Join("skills/" + name)
		if !reading.Exists(folder.Join(plugin.ClaudeManifest)) {
			continue
		}
		if p, ok := r.open(folder, plugin.Marketplace{}, plugin.Entry{}); ok {
			plugins = append(plugins, p)
		}
	}
	return plugins
}

// plugin finds an enabled plugin by its NAME@MARKETPLACE.
func (r *registry) plugin(id string) (plugin.Plugin, bool) {
	name, marketName, _ := strings.Cut(id, "@")
	at := slices.IndexFunc(r.installed.Plugins[id], r.appliesHere)
	known := r.marketplaces[marketName]
	var market plugin.Marketplace
	top := r.setup.Home.Join(known.InstallLocation)
	if known.InstallLocation != "" {
		read(r.setup, top.Join(plugin.MarketplaceFile), &market)
	}
	listed := slices.IndexFunc(market.Plugins, func(e plugin.Entry) bool { return e.Name == name })
	if at < 0 || listed < 0 {
		r.setup.Diagnostics = append(r.setup.Diagnostics, skill.Diagnostic{
			Code: skill.CodeUnknownName, Severity: skill.Warning, Remedy: "run claude plugin install " + id,
			Message: fmt.Sprintf("the plugin %q is enabled, but Claude Code does not load it: "+
				"it is not installed for this folder, or its marketplace no longer lists it", id),
		})
		return plugin.Plugin{}, false
	}
	entry, folder := market.Plugins[listed], r.setup.Home.Join(r.installed.Plugins[id][at].InstallPath)
	if rel := market.Folder(entry); known.Source.Source == "directory" && rel != "" {
		folder = top.Join(rel)
	}
	return r.open(folder, market, entry)
}

func (r *registry) appliesHere(i installation) bool {
	isHere := i.ProjectPath != "" && r.setup.Files.Real(i.ProjectPath) == r.setup.Workdir.Real()
	return i.InstallPath != "" && (i.Scope == "user" || i.Scope == "managed" || isHere)
}

func (r *registry) open(folder parse.Node, market plugin.Marketplace, entry plugin.Entry) (plugin.Plugin, bool) {
	manifest, err := readManifest(folder)
	if err != nil {
		r.setup.Refuse(manifest.File, err, losesPlugin)
	}
	return plugin.New(filepath.ToSlash(folder.Path()), manifest, market, entry), err == nil
}

const losesPlugin = "Claude Code loads nothing of the plugin"

func readManifest(folder parse.Node) (plugin.Manifest, error) {
	manifest, err := plugin.ReadManifest(folder, plugin.ClaudeManifest)
	if err != nil || manifest.File == nil {
		return manifest, err
	}
	if manifest.Name == "" {
		return manifest, errors.New("it has no name")
	}
	if strings.ContainsAny(manifest.Name, " \t/\\:@") {
		return manifest, fmt.Errorf(`its name %q holds a space or one of / \ : @`, manifest.Name)
	}
	for _, written := range slices.Concat(manifest.Skills, manifest.Commands) {
		if written != "." && !strings.HasPrefix(written, "./") || !filepath.IsLocal(written) {
			return manifest, fmt.Errorf(`the path %q does not start with "./", or leaves the plugin`, written)
		}
	}
	var keys map[string]any
	data, _ := manifest.File.ReadFile() // it was read and decoded above
	_ = reading.JSON(data, &keys)
	return manifest, checkShapes(keys)
}

// A shape is what Claude Code demands of a manifest's key, or of each item if it is a list.
type shape struct {
	key, wants      string
	text            func() *regexp.Regexp
	object, objects bool // it may be an object, or a list may hold them
}

var (
	anyText  = lazy.Regexp(``)
	relative = lazy.Regexp(`^\./`)
	jsonFile = lazy.Regexp(`^\./.*\.json$`)

	shapes = []shape{
		{key: "version", wants: "a string", text: anyText},
		{key: "skills", wants: "a path or a list of paths", text: anyText},
		{key: "commands", wants: `paths that start with "./"`, text: relative, object: true},
		{key: "outputStyles", wants: `paths that start with "./"`, text: relative},
		{key: "agents", wants: `files such as "./agents/a.md"`, text: lazy.Regexp(`^\./.*\.md$`)},
		{key: "hooks", wants: `an object, or files such as "./hooks.json"`, text: jsonFile,
			object: true, objects: true},
		{key: "lspServers", wants: `an object, or files such as "./lsp.json"`, text: jsonFile,
			object: true, objects: true},
		{key: "mcpServers", wants: `an object, or files such as "./mcp.json"`,
			text: lazy.Regexp(`^\./.*\.(?:json|mcpb|dxt)$|^https://`), object: true, objects: true},
	}
)

// checkShapes does not look inside objects.
func checkShapes(keys map[string]any) error {
	for _, s := range shapes {
		value, present := keys[s.key]
		items, isList := value.([]any)
		if present && !isList {
			items = []any{value}
		}
		for _, item := range items {
			text, isText := item.(string)
			_, isObject := item.(map[string]any)
			fits := isText && s.text().MatchString(text) || isObject && s.object && (s.objects || !isList)
			if !fits {
				return fmt.Errorf("its key %s must be %s", s.key, s.wants)
			}
		}
	}
	return nil
}

// addPlugins lists them after the user's own skills and commands.
func addPlugins(setup *profiles.Setup, plugins []plugin.Plugin) {
	if len(plugins) == 0 {
		return
	}
	place := loader.Place{Find: pluginParts(plugins), Read: loader.ReaderFunc(readInPlugin)}
	setup.Layout.Passes = append(setup.Layout.Passes, loader.At(loader.Home).In(place))
}

// pluginParts finds all the commands of some plugins, and then all their skills.
type pluginParts []plugin.Plugin

func (plugins pluginParts) Find(s *loader.Search) {
	for _, p := range plugins {
		p.AddCommands(s, readInPlugin)
	}
	for _, p := range plugins {
		p.AddSkills(s, readInPlugin)
	}
}

// givenPlugin takes the place for a plugin, as Claude Code's --plugin-dir does.
type givenPlugin struct{}

func (givenPlugin) Find(s *loader.Search) {
	folder := s.Origin().Place
	manifest, err := readManifest(folder)
	if err != nil {
		fault := reading.BadSettings(manifest.File, err, losesPlugin)
		plugin.Refuse(s, manifest.Rel, fault.Remedy, "%s", fault.Message)
		return
	}
	entry := plugin.Entry{Name: filepath.Base(folder.Path())}
	pluginParts{plugin.New(".", manifest, plugin.Marketplace{}, entry)}.Find(s)
}

func readInPlugin(f *parse.File) {
	readSkill(f)
	s := &f.Skill
	if filepath.Dir(s.Source) == s.PluginDir {
		s.Name = cmp.Or(s.DeclaredName, s.Name)
	}
	if s.Alias != "" {
		s.Aliases = []string{s.Alias}
		s.Alias = s.Plugin + ":" + s.Alias
	}
	s.Name = s.Plugin + ":" + s.Name
	if s.Alias == s.Name {
		s.Alias = ""
	}
	plugin.FillRoot(s)
}
