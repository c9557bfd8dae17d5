package gemini

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// settings are the keys of a settings.json that bear on skills. Nil stands for one that is absent.
type settings struct {
	Context map[string]plugin.Paths // a struct would also take "filename", which Gemini ignores
	Skills  struct {
		Enabled  *bool
		Disabled plugin.Paths
	}
}

// A load is what one load knows.
type load struct {
	names      []string // of the instruction files
	disabled   []string
	noSkills   bool
	untrusted  bool
	bundled    []string // the built-in skills, if they count
	extensions []extension
	commands   commands

	namedByProject bool // some of names come from the project's settings alone

	repeats reading.Repeats
}

func applySettings(setup *profiles.Setup) {
	home := setup.Home.Join(".gemini")
	l := &load{disabled: setup.Disabled, untrusted: setup.Untrusted || isMarkedUntrusted(setup, home)}
	folders := []parse.Node{home}
	if own := setup.Workdir.Join(".gemini"); !l.untrusted && own.Path() != home.Path() {
		folders = append(folders, own)
	}
	var custom, usersNames []string
	included := make([][]string, len(folders))
	for i, folder := range folders {
		one := profiles.Read[settings](setup, folder.Join("settings.json"), decodeJSON, noStart)
		l.apply(one)
		included[i] = one.Context["includeDirectories"]
		custom = append(custom, customCommands(folder)...)
		if i == 0 {
			usersNames = withDefaultName(l.names)
		}
	}
	l.names = withDefaultName(l.names)
	isNew := func(name string) bool { return !slices.Contains(usersNames, name) }
	l.namedByProject = slices.ContainsFunc(l.names, isNew)
	// A project that names other files than Markdown chooses what is read of the user's folders too.
	namesAnyFile := slices.ContainsFunc(l.names, func(n string) bool { return isNew(n) && path.Ext(n) != ".md" })
	for i, folder := range folders {
		includeFolders(setup, folder.Join("settings.json"), included[i], i > 0 || namesAnyFile)
	}
	l.commands = commands{custom: &custom}
	l.extensions = installedExtensions(setup, home)
	if setup.Bundled {
		l.bundled = []string{"skill-creator", "antigravity-support"}
	}
	setup.AddSubagents(profiles.AgentFiles{Folders: []parse.Node{home.Join("agents")}, Read: readSubagent})

	setup.Layout.Passes, setup.Layout.Settle = l.passes(), l.settle
	setup.Rules.Invocation.Mentions, setup.Rules.Invocation.Lookup = l.commands, l.commands
	setup.Rules.Touch.Router = newRouter(setup)
}

// includeFolders makes workspaces of the folders that one settings file names.
func includeFolders(setup *profiles.Setup, file parse.Node, written []string, byProject bool) {
	for _, name := range written {
		folder := setup.Workdir.Join(name)
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			folder = setup.Home.Join(rest)
		}
		if reading.IsFolder(folder) {
			setup.AddWorkspace(folder.Path(), byProject)
			continue
		}
		setup.Diagnostics = append(setup.Diagnostics, skill.Diagnostic{
			Path: file.Path(), Code: skill.CodeInvalidSettings, Severity: skill.Warning, Remedy: "correct or remove it",
		}.Saying("context.includeDirectories names the missing folder %q, which stops gemini -p", skill.About(name)))
	}
}

func (l *load) apply(s settings) {
	if names := s.Context["fileName"]; names != nil {
		l.names = names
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

const noStart = "Gemini does not start"

func decodeJSON(data []byte, into any) error {
	if bytes.HasPrefix(data, []byte(reading.BOM)) {
		return errors.New("it starts with a byte order mark")
	}
	return reading.JSONWithComments(data, into)
}

// isMarkedUntrusted goes by the longest of the paths that the user has judged. A folder
// that is not yet judged counts as trusted, since Gemini asks before it goes on.
func isMarkedUntrusted(setup *profiles.Setup, home parse.Node) bool {
	longest, verdict := "", ""
	levels := profiles.Read[map[string]string](setup, home.Join("trustedFolders.json"), decodeJSON, noStart)
	for folder, level := range levels {
		reach := folder
		if level == "TRUST_PARENT" {
			reach = filepath.Dir(folder)
		}
		if len(folder) > len(longest) && fspath.Within(setup.Files.Real(reach), setup.Workdir.Real()) {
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
	Name            string
	Version         any
	ContextFileName plugin.Paths
	folder          string
}

func installedExtensions(setup *profiles.Setup, home parse.Node) (all []extension) {
	const consequence = "Gemini does not load the extension"
	switches := profiles.Read[map[string]enablement](setup, home.Join("extensions/extension-enablement.json"),
		json.Unmarshal, "skillcue takes every extension for enabled")
	for _, name := range reading.Folders(home.Join("extensions")) {
		folder := home.Join("extensions/" + name)
		manifest := folder.Join("gemini-extension.json")
		ext, faults := reading.Settings[extension](manifest, json.Unmarshal, consequence)
		ext.folder = folder.Path()
		switch {
		case faults != nil || !reading.Exists(manifest):
			setup.Diagnostics = append(setup.Diagnostics, faults...)
		case ext.Name == "" || ext.Version == nil || ext.Version == "":
			setup.Refuse(manifest, errors.New("it has no name or no version"), consequence)
		case !extensionName().MatchString(ext.Name):
			setup.Refuse(manifest, errors.New("its name holds more than letters, digits and dashes"), consequence)
		case switches[ext.Name].enables(setup.Workdir.Real()):
			all = append(all, ext)
		}
	}
	return all
}

var extensionName = lazy.Regexp(`^[A-Za-z0-9-]+$`)

// An enablement says where the user has turned an extension on or off. Each override is a
// folder with a final slash. A * after it adds the sub-folders, and a ! before it means off.
type enablement struct{ Overrides []string }

// enables goes by the last override that covers the folder.
func (e enablement) enables(folder string) bool {
	folder = filepath.ToSlash(folder) + "/"
	for _, override := range slices.Backward(e.Overrides) {
		covered, off := strings.CutPrefix(override, "!")
		start, isTree := strings.CutSuffix(covered, "*")
		if folder == start || isTree && strings.HasPrefix(folder, start) {
			return !off
		}
	}
	return true
}

func (ext extension) instructionNames() []string {
	if ext.ContextFileName == nil || slices.Equal(ext.ContextFileName, plugin.Paths{""}) {
		return []string{defaultFile}
	}
	leadsOut := func(name string) bool { return !filepath.IsLocal(name) }
	return slices.DeleteFunc(slices.Clone(ext.ContextFileName), leadsOut)
}

func (ext extension) readSkill(f *parse.File) {
	readSkill(f)
	s := &f.Skill
	s.Plugin, s.PluginDir = ext.Name, ext.folder
	separator := string(filepath.Separator)
	variables := strings.NewReplacer("${extensionPath}", ext.folder, "${workspacePath}", f.Origin.Workdir,
		"${/}", separator, "${pathSeparator}", separator)
	s.Description, s.Body = variables.Replace(s.Description), variables.Replace(s.Body)
}
