package claudecode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// settings are the keys of a settings.json that bear on skills. Nil stands for one that is absent.
type settings struct {
	Plugins        pluginSwitches       `json:"enabledPlugins"`
	Overrides      map[string]string    `json:"skillOverrides"`
	Fraction       *float64             `json:"skillListingBudgetFraction"`
	MaxDescription *int                 `json:"skillListingMaxDescChars"`
	NoBundled      *bool                `json:"disableBundledSkills"`
	Excludes       []string             `json:"claudeMdExcludes"`
	Env            map[string]any       `json:"env"`
	Permissions    struct{ Deny []any } `json:"permissions"`
}

type pluginSwitches = reading.Ordered[json.RawMessage]

// decodeSettings also refuses the values for which Claude Code ignores the whole file.
// It does so for many keys that are not read here.
func decodeSettings(data []byte, into any) error {
	if err := reading.JSON(data, into); err != nil {
		return err
	}
	s, _ := into.(*settings)
	for _, name := range slices.Sorted(maps.Keys(s.Overrides)) {
		if !slices.Contains([]string{"on", "off", "name-only", "user-invocable-only"}, s.Overrides[name]) {
			return fmt.Errorf("skillOverrides gives %q a value other than "+
				"on, off, name-only or user-invocable-only", name)
		}
	}
	for _, member := range s.Plugins {
		if member.Value[0] == '"' {
			return fmt.Errorf("enabledPlugins gives %q a string in the place of true or false", member.Key)
		}
	}
	if fraction := reading.ValueOr(s.Fraction, 1); fraction <= 0 || fraction > 1 {
		return errors.New("skillListingBudgetFraction must be above 0, and at most 1")
	}
	if reading.ValueOr(s.MaxDescription, 1) <= 0 {
		return errors.New("skillListingMaxDescChars must be above 0")
	}
	return nil
}

// getenv lets a variable of the settings win over that of the environment.
func (s *settings) getenv(setup *profiles.Setup, name string) string {
	if value, ok := s.Env[name]; ok {
		return fmt.Sprint(value)
	}
	return setup.Getenv(name)
}

func (s *settings) overlay(later settings) {
	for _, member := range later.Plugins {
		s.Plugins.Set(member.Key, member.Value)
	}
	maps.Copy(s.Overrides, later.Overrides)
	maps.Copy(s.Env, later.Env)
	s.Fraction = cmp.Or(later.Fraction, s.Fraction)
	s.MaxDescription = cmp.Or(later.MaxDescription, s.MaxDescription)
	s.NoBundled = cmp.Or(later.NoBundled, s.NoBundled)
	s.Excludes = append(s.Excludes, later.Excludes...)
}

// applySettings changes the layout where it stands, so that a host's own changes to it hold.
func applySettings(setup *profiles.Setup) {
	moved := setup.Getenv("CLAUDE_CONFIG_DIR")
	home := setup.Home.Join(cmp.Or(moved, ".claude"))
	all := settings{Overrides: map[string]string{}, Env: map[string]any{}}
	own := setup.Workdir.Join(".claude")
	files := []parse.Node{home.Join("settings.json"), own.Join("settings.json"), own.Join("settings.local.json")}
	for _, file := range slices.CompactFunc(files, func(a, b parse.Node) bool { return a.Path() == b.Path() }) {
		one := profiles.Read[settings](setup, file, decodeSettings, "Claude Code ignores all of it")
		all.overlay(one)
		applyDenials(setup, file, file.Path() == files[0].Path(), one.Permissions.Deny)
	}
	if moved != "" {
		moveHome(setup, home)
	}
	applyRouter(setup)
	applyWorktrees(setup)
	applyBudget(setup, all)
	applyBuiltins(setup, all)
	agents := append(setup.InProject(".claude/agents"), home.Join("agents"))
	setup.AddSubagents(profiles.AgentFiles{Folders: agents, Deep: true, Read: readSubagent})
	applyExcludes(setup, files[1], all.Excludes)
	plugins := installedPlugins(setup, home, all.Plugins)
	applyOverrides(setup, all.Overrides, plugins)
	addPlugins(setup, plugins)
}

// eachPlace lets change alter every place of the layout.
func eachPlace(setup *profiles.Setup, change func(loader.Pass, *loader.Place)) {
	for _, pass := range setup.Layout.Passes {
		for i := range pass.Places {
			if pass.Places[i].Find != nil && pass.Places[i].Read != nil { // else the load fails, and says why
				change(pass, &pass.Places[i])
			}
		}
	}
}

// A redirect searches another path in the place of its own, in one level's folder.
type redirect struct {
	loader.Place
	levelFolder, to string
}

func (r redirect) Find(s *loader.Search) {
	place := r.Place
	place.Path, place.Read = "", nil
	if s.Origin().Root.Path() == r.levelFolder {
		place.Path = r.to
	}
	s.In(place)
}

func moveHome(setup *profiles.Setup, home parse.Node) {
	eachPlace(setup, func(pass loader.Pass, place *loader.Place) {
		if rest, ok := strings.CutPrefix(place.Path, ".claude/"); ok && slices.Contains(pass.Levels, loader.Home) {
			place.Find = redirect{*place, setup.Home.Path(), home.Join(rest).Path()}
		}
	})
}

// setAsideInstructions asks why about each instruction file and rule, before it can keep
// AGENTS.md from loading. An empty answer keeps the file.
func setAsideInstructions(setup *profiles.Setup, why func(*parse.File) string) {
	eachPlace(setup, func(_ loader.Pass, place *loader.Place) {
		read := place.Read
		place.Read = loader.ReaderFunc(func(f *parse.File) {
			read.Read(f)
			if reason := why(f); reason != "" && f.Skill.Anonymous && f.Origin.Level != skill.LevelManaged {
				f.SetAside(skill.Disabled, reason)
			}
		})
	})
}

// withImports lets why judge the files that a file imports too, which it sets aside itself.
func withImports(why func(*parse.File) string) func(*parse.File) string {
	return func(f *parse.File) string {
		for _, imported := range f.Imports {
			if reason := withImports(why)(imported); reason != "" && f.Origin.Level != skill.LevelManaged {
				imported.SetAside(skill.Disabled, reason)
			}
		}
		return why(f)
	}
}

// applyDenials drops the project's instruction files that a Read rule in one settings file denies.
func applyDenials(setup *profiles.Setup, file parse.Node, isPersonal bool, rules []any) {
	top := setup.Workdir
	if isPersonal {
		top = file.Join("..")
	}
	globs := map[string][]string{} // by the folder where they start
	for _, rule := range rules {
		written, _ := rule.(string)
		glob, isRead := strings.CutPrefix(strings.TrimSuffix(written, ")"), "Read(")
		folder := setup.Workdir
		switch {
		case written == "Read":
			glob = "*"
		case !isRead:
			continue
		case strings.HasPrefix(glob, "//"):
			folder, glob = folder.Join("/"), glob[1:]
		case strings.HasPrefix(glob, "~/"):
			folder, glob = setup.Home, glob[1:]
		case strings.HasPrefix(glob, "/"):
			folder = top
		}
		glob = strings.ReplaceAll(strings.TrimPrefix(glob, "./"), "{", "[{]") // braces are plain here
		globs[folder.Path()] = append(globs[folder.Path()], glob)
	}
	for _, folder := range slices.Sorted(maps.Keys(globs)) {
		denied, faults := reading.SettingsGlobs(file, globs[folder], trigger.Gitignore)
		setup.Diagnostics = append(setup.Diagnostics, faults...)
		setAsideInstructions(setup, withImports(func(f *parse.File) string {
			rel, inside := fspath.Rel(folder, f.Skill.Source)
			_, matches := denied.Match(filepath.ToSlash(rel))
			if inside && matches && f.Origin.Level != skill.LevelGlobal {
				return "permissions.deny in " + file.Path() + " keeps Claude Code from reading it"
			}
			return ""
		}))
	}
}

func applyExcludes(setup *profiles.Setup, file parse.Node, globs []string) {
	if len(globs) == 0 {
		return
	}
	namesNoFile := func(glob string) bool { return glob == "" || strings.HasSuffix(glob, "/") }
	globs = slices.DeleteFunc(globs, namesNoFile)
	for i, glob := range globs {
		globs[i] = "/" + reading.ShellGlob(glob)
	}
	excluded, faults := reading.SettingsGlobs(file, globs, trigger.Extended)
	setup.Diagnostics = append(setup.Diagnostics, faults...)
	setAsideInstructions(setup, withImports(func(f *parse.File) string {
		if _, matches := excluded.Match(strings.TrimPrefix(filepath.ToSlash(f.Skill.Source), "/")); matches {
			return "claudeMdExcludes in Claude Code's settings leaves it out"
		}
		return ""
	}))
}

func applyBudget(setup *profiles.Setup, all settings) {
	c := &setup.Catalog
	if c.Size == 0 && c.Fraction == 0 {
		size, _ := strconv.Atoi(all.getenv(setup, "SLASH_COMMAND_TOOL_CHAR_BUDGET")) // zero unless it is a number
		c.Size = max(size, 0)
		c.Fraction = reading.ValueOr(all.Fraction, 0)
	}
	c.MaxDescription = cmp.Or(c.MaxDescription, reading.ValueOr(all.MaxDescription, 0))
}

func applyOverrides(setup *profiles.Setup, overrides map[string]string, plugins []plugin.Plugin) {
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		switch {
		case slices.ContainsFunc(plugins, func(p plugin.Plugin) bool { return strings.HasPrefix(name, p.Name+":") }):
			setup.Diagnostics = append(setup.Diagnostics, skill.Diagnostic{
				Code: skill.CodeIgnoredKey, Severity: skill.Warning,
				Remedy:  "turn the whole plugin off in enabledPlugins",
				Message: "skillOverrides in Claude Code's settings has no effect on a plugin's skill, such as " + name,
				Subject: name,
			})
		case overrides[name] == "name-only":
			setup.Catalog.NameOnly = append(setup.Catalog.NameOnly, name)
		case overrides[name] == "user-invocable-only":
			setup.Catalog.UserOnly = append(setup.Catalog.UserOnly, name)
		}
	}
	eachLoaded(setup, func(f *parse.File) {
		if overrides[f.Skill.Name] == "off" && f.Skill.Plugin == "" {
			f.SetAside(skill.Disabled, "skillOverrides in Claude Code's settings turns it off")
		}
	})
}

// eachLoaded lets change alter every skill and command that has loaded.
func eachLoaded(setup *profiles.Setup, change func(*parse.File)) {
	settle := setup.Layout.Settle
	setup.Layout.Settle = func(found, earlier []*parse.File) {
		for _, f := range found {
			if !f.Skill.Anonymous {
				change(f)
			}
		}
		if settle != nil {
			settle(found, earlier)
		}
	}
}
