package gemini

import (
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/plugin"
	"github.com/skillcue/skillcue/internal/reading"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/profiles"
)

// settings are the keys of a settings.json that bear on skills. Nil stands for one that is absent.
type settings struct {
	Context struct{ FileName plugin.Paths }
	Skills  struct {
		Enabled  *bool
		Disabled []string
	}
}

// A load is what one load knows.
type load struct {
	names      []string // of the instruction files
	disabled   []string
	noSkills   bool
	untrusted  bool
	extensions []extension
	commands   commands
}

func applySettings(setup *profiles.Setup) {
	home := setup.Home.Join(".gemini")
	l := &load{disabled: setup.Disabled, untrusted: setup.Untrusted || isMarkedUntrusted(setup, home)}
	folders := []parse.Node{home}
	if own := setup.Workdir.Join(".gemini"); !l.untrusted && own.Path() != home.Path() {
		folders = append(folders, own)
	}
	var custom []string
	for _, folder := range folders {
		l.apply(readJSON[settings](setup, folder.Join("settings.json"), "Gemini does not start"))
		custom = append(custom, customCommands(folder)...)
	}
	l.names = withDefaultName(l.names)
	l.commands = commands{custom: &custom}
	l.extensions = installedExtensions(setup, home)

	setup.Layout.Passes, setup.Layout.Settle = l.passes(), l.settle
	setup.Rules.Invocation.Mentions, setup.Rules.Invocation.Lookup = l.commands, l.commands
	setup.Rules.Touch.Router = newRouter(setup)
}

func (l *load) apply(s settings) {
	if s.Context.FileName != nil {
		l.names = s.Context.FileName
	}
	l.disabled = slices.Concat(l.disabled, s.Skills.Disabled)
	l.noSkills = !reading.ValueOr(s.Skills.Enabled, !l.noSkills)
}

// withDefaultName drops the names that are blank, repeated or lead out of their folder.
func withDefaultName(written []string) (names []string) {
	for _, name := range append(slices.Clone(written), defaultFile) {
		name = strings.TrimSpace(name)
		if filepath.IsLocal(name) && !slices.Contains(names, path.Clean(name)) {
			names = append(names, path.Clean(name))
		}
	}
	return names
}

func readJSON[T any](setup *profiles.Setup, file parse.Node, consequence string) T {
	value, faults := reading.Settings[T](file, reading.JSONWithComments, consequence)
	setup.Diagnostics = append(setup.Diagnostics, faults...)
	return value
}

// isMarkedUntrusted goes by the longest of the paths that the user has judged. A folder
// that is not yet judged counts as trusted, since Gemini asks before it goes on.
func isMarkedUntrusted(setup *profiles.Setup, home parse.Node) bool {
	longest, verdict := "", ""
	for folder, level := range readJSON[map[string]string](setup, home.Join("trustedFolders.json"), "Gemini does not start") {
		reach := folder
		if level == "TRUST_PARENT" {
			reach = filepath.Dir(folder)
		}
		if len(folder) > len(longest) && fspath.Within(fspath.Real(reach), setup.Workdir.Real()) {
			longest, verdict = folder, level
		}
	}
	return verdict == "DO_NOT_TRUST"
}

// customCommands returns the names of the commands in a .gemini folder.
func customCommands(folder parse.Node) (names []string) {
	children, _ := folder.Join("commands").ReadDir() // a folder that is missing has none
	for _, child := range children {
		if name, ok := strings.CutSuffix(child.Name(), ".toml"); ok {
			names = append(names, name)
		}
	}
	return names
}

// An extension is a folder below ~/.gemini/extensions with a valid manifest.
type extension struct {
	Name, Version   string
	ContextFileName plugin.Paths
	folder          string
}

func installedExtensions(setup *profiles.Setup, home parse.Node) (all []extension) {
	const consequence = "Gemini does not load the extension"
	for _, name := range reading.Folders(home.Join("extensions")) {
		folder := home.Join("extensions/" + name)
		manifest := folder.Join("gemini-extension.json")
		ext, faults := reading.Settings[extension](manifest, json.Unmarshal, consequence)
		ext.folder = folder.Path()
		switch {
		case faults != nil || !reading.Exists(manifest):
			setup.Diagnostics = append(setup.Diagnostics, faults...)
		case ext.Name == "" || ext.Version == "":
			setup.Diagnostics = append(setup.Diagnostics, reading.BadSettings(manifest, errors.New("it has no name or no version"), consequence))
		default:
			all = append(all, ext)
		}
	}
	return all
}

func (ext extension) instructionNames() []string {
	if len(ext.ContextFileName) == 0 {
		return []string{defaultFile}
	}
	return slices.DeleteFunc(slices.Clone(ext.ContextFileName), func(name string) bool { return !filepath.IsLocal(name) })
}

func (ext extension) readSkill(f *parse.File) {
	readSkill(f)
	s := &f.Skill
	s.Plugin, s.PluginDir = ext.Name, ext.folder
	separator := string(filepath.Separator)
	variables := strings.NewReplacer("${extensionPath}", ext.folder, "${workspacePath}", f.Origin.Workdir, "${/}", separator, "${pathSeparator}", separator)
	s.Description, s.Body = variables.Replace(s.Description), variables.Replace(s.Body)
}
