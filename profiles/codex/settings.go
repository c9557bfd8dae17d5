package codex

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// A config is the part of config.toml that bears on skills. Nil stands for a key that is absent.
type config struct {
	RootMarkers   *[]string `toml:"project_root_markers"`
	FallbackNames *[]string `toml:"project_doc_fallback_filenames"`
	MaxBytes      *int      `toml:"project_doc_max_bytes"`
	Window        *int      `toml:"model_context_window"`
	Features      struct {
		OmitDescriptions *bool `toml:"omit_skill_descriptions"`
	}
	Skills struct {
		Catalog   *bool `toml:"include_instructions"`
		MaxTokens *int  `toml:"max_context_tokens"`
		Bundled   struct{ Enabled *bool }
		Config    []skillSwitch
	}
	Plugins  map[string]struct{ Enabled *bool }
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
}

// A skillSwitch turns a skill on or off, by its name or by its path.
type skillSwitch struct {
	Name, Path string
	Enabled    *bool
}

// overlay applies a project's file. Codex ignores the keys that are not named here.
func (c *config) overlay(project config) {
	c.FallbackNames = cmp.Or(project.FallbackNames, c.FallbackNames)
	c.MaxBytes = cmp.Or(project.MaxBytes, c.MaxBytes)
	c.Window = cmp.Or(project.Window, c.Window)
	c.Features.OmitDescriptions = cmp.Or(project.Features.OmitDescriptions, c.Features.OmitDescriptions)
	c.Skills.Catalog = cmp.Or(project.Skills.Catalog, c.Skills.Catalog)
	c.Skills.MaxTokens = cmp.Or(project.Skills.MaxTokens, c.Skills.MaxTokens)
	c.Skills.Bundled.Enabled = cmp.Or(project.Skills.Bundled.Enabled, c.Skills.Bundled.Enabled)
}

// A load is what one load knows. The zero value has the default settings.
type load struct {
	config
	home      string   // Codex's own folder; empty for the default
	project   []string // the project's folders, the working folder first; nil for the repository's
	untrusted bool
	plugins   []installedPlugin
	bundled   bool // the built-in skills count

	manifests sync.Map                  // a folder's path to its owner
	located   map[*skill.Skill]location // set by settle
}

func applySettings(setup *profiles.Setup) {
	home := setup.Home.Join(cmp.Or(setup.Getenv("CODEX_HOME"), ".codex"))
	l := &load{home: home.Path()}
	l.config = readConfig(setup, home)
	project := projectFolders(setup.Workdir, reading.ValueOr(l.RootMarkers, []string{".git"}))
	for _, folder := range project {
		l.project = append(l.project, folder.Path())
	}
	trust := l.trustLevel()
	l.untrusted = trust == "untrusted"
	isTrusted := !l.untrusted && (trust != "" || !setup.Untrusted) // one not yet judged loses only its settings
	for _, folder := range slices.Backward(project) {
		if own := folder.Join(".codex"); isTrusted && own.Path() != home.Path() {
			l.overlay(readProjectConfig(setup, own))
		}
	}
	l.plugins = installedPlugins(setup, home, l.config)
	for _, p := range l.plugins {
		l.manifests.Store(p.folder, p.owner)
	}
	l.resolveSwitches(home, setup.Home)
	l.reserveForBundled(setup)
	setup.ContextTokens = cmp.Or(setup.ContextTokens, max(reading.ValueOr(l.Window, 0), 0))
	setup.Layout.Passes = l.passes()
	setup.Layout.Settle = l.settle
	setup.Rules.Catalog = listing{l}
	setup.Rules.Invocation.Mentions = dollarMentions{bundled: l.bundled}
	setup.Rules.Invocation.Lookup = dollarMentions{bundled: l.bundled}
}

func decodeTOML(data []byte, into any) error {
	return toml.Unmarshal(bytes.TrimPrefix(data, []byte(reading.BOM)), into)
}

// fallbackNames leaves out the paths, since Codex takes only a file's name.
func (c *config) fallbackNames() (names []string) {
	for _, name := range reading.ValueOr(c.FallbackNames, nil) {
		if !strings.Contains(name, "/") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

func readConfig(setup *profiles.Setup, folder parse.Node) config {
	c := profiles.Read[config](setup, folder.Join("config.toml"), decodeTOML, "Codex does not start")
	return c
}

func readProjectConfig(setup *profiles.Setup, folder parse.Node) config {
	c := readConfig(setup, folder)
	if len(c.Skills.Config) > 0 {
		setup.Diagnostics = append(setup.Diagnostics, skill.Diagnostic{
			Path: folder.Join("config.toml").Path(), Code: skill.CodeIgnoredKey, Severity: skill.Warning,
			Message: "Codex ignores a project's [[skills.config]]", Remedy: "move the entries to ~/.codex/config.toml",
		})
	}
	return c
}

// projectFolders returns the working folder and those above it, up to the nearest that
// holds a marker. With no such folder it returns the working folder alone.
func projectFolders(workdir parse.Node, markers []string) []parse.Node {
	var folders []parse.Node
	for _, folder := range upwards(workdir) {
		folders = append(folders, folder)
		if slices.ContainsFunc(markers, func(marker string) bool { return reading.Exists(folder.Join(marker)) }) {
			return folders
		}
	}
	return folders[:1]
}

// upwards returns a folder and all those above it.
func upwards(folder parse.Node) []parse.Node {
	folders := []parse.Node{folder}
	for range strings.Count(strings.TrimSuffix(filepath.ToSlash(folder.Path()), "/"), "/") {
		folder = folder.Join("..")
		folders = append(folders, folder)
	}
	return folders
}

// trustLevel is that of the nearest of the project's folders that the user has judged, or "".
func (l *load) trustLevel() string {
	for _, folder := range l.project {
		if trust := l.Projects[folder].Trust; trust != "" {
			return trust
		}
	}
	return ""
}

// resolveSwitches makes the path of each switch a real one.
func (l *load) resolveSwitches(home, userHome parse.Node) {
	for i, entry := range l.Skills.Config {
		if rest, ok := strings.CutPrefix(entry.Path, "~/"); ok {
			l.Skills.Config[i].Path = userHome.Join(rest).Real()
		} else if entry.Path != "" {
			l.Skills.Config[i].Path = home.Join(entry.Path).Real()
		}
	}
}

// isSwitchedOff goes by the last entry that names the skill.
func (l *load) isSwitchedOff(s *skill.Skill) bool {
	for _, entry := range slices.Backward(l.Skills.Config) {
		byName := entry.Path == "" && strings.TrimSpace(entry.Name) == s.Name
		byPath := entry.Name == "" && entry.Path == s.Source
		if byName || byPath {
			return !reading.ValueOr(entry.Enabled, true)
		}
	}
	return false
}

func (l *load) reserveForBundled(setup *profiles.Setup) {
	l.bundled = setup.Bundled && reading.ValueOr(l.Skills.Bundled.Enabled, true)
	switch {
	case !l.bundled || setup.Catalog.Reserved != 0:
	case l.showsDescriptions():
		setup.Catalog.Reserved = bundledDescribed
	default:
		setup.Catalog.Reserved = bundledBare
	}
}

func (l *load) showsDescriptions() bool { return !reading.ValueOr(l.Features.OmitDescriptions, true) }
