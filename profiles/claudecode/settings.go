package claudecode

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/plugin"
	"github.com/skillcue/skillcue/internal/reading"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// What the bundled skills take of the catalog's budget, and the one that cannot be turned off.
const bundledCatalog, lastBundled = 6450, 276

// settings are the keys of a settings.json that bear on skills. Nil stands for one that is absent.
type settings struct {
	Plugins        reading.Ordered[json.RawMessage] `json:"enabledPlugins"`
	Overrides      map[string]string                `json:"skillOverrides"`
	Fraction       *float64                         `json:"skillListingBudgetFraction"`
	MaxDescription *int                             `json:"skillListingMaxDescChars"`
	NoBundled      *bool                            `json:"disableBundledSkills"`
	Excludes       []string                         `json:"claudeMdExcludes"`
}

func (s *settings) overlay(later settings) {
	for _, member := range later.Plugins {
		s.Plugins.Set(member.Key, member.Value)
	}
	maps.Copy(s.Overrides, later.Overrides)
	s.Fraction = cmp.Or(later.Fraction, s.Fraction)
	s.MaxDescription = cmp.Or(later.MaxDescription, s.MaxDescription)
	s.NoBundled = cmp.Or(later.NoBundled, s.NoBundled)
	s.Excludes = append(s.Excludes, later.Excludes...)
}

// applySettings changes the layout where it stands, so that a host's own changes to it hold.
func applySettings(setup *profiles.Setup) {
	moved := setup.Getenv("CLAUDE_CONFIG_DIR")
	home := setup.Home.Join(cmp.Or(moved, ".claude"))
	all := settings{Overrides: map[string]string{}}
	files := []parse.Node{home.Join("settings.json"), setup.Workdir.Join(".claude/settings.json"), setup.Workdir.Join(".claude/settings.local.json")}
	for _, file := range slices.CompactFunc(files, func(a, b parse.Node) bool { return a.Path() == b.Path() }) {
		one, faults := reading.Settings[settings](file, reading.JSON, "Claude Code ignores all of it")
		setup.Diagnostics = append(setup.Diagnostics, faults...)
		all.overlay(one)
	}
	if moved != "" {
		moveHome(setup, home)
	}
	applyRouter(setup)
	applyWorktrees(setup)
	applyBudget(setup, all)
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

func applyExcludes(setup *profiles.Setup, file parse.Node, globs []string) {
	if len(globs) == 0 {
		return
	}
	for i, glob := range globs {
		globs[i] = "/" + reading.ShellGlob(glob)
	}
	excluded, faults := reading.SettingsGlobs(file, globs, trigger.Extended)
	setup.Diagnostics = append(setup.Diagnostics, faults...)
	setAsideInstructions(setup, func(f *parse.File) string {
		if _, matches := excluded.Match(strings.TrimPrefix(filepath.ToSlash(f.Skill.Source), "/")); matches {
			return "claudeMdExcludes in Claude Code's settings leaves it out"
		}
		return ""
	})
}

func applyBudget(setup *profiles.Setup, all settings) {
	c := &setup.Catalog
	if c.Size == 0 && c.Fraction == 0 {
		size, _ := strconv.Atoi(setup.Getenv("SLASH_COMMAND_TOOL_CHAR_BUDGET")) // zero unless it is a number
		c.Size = max(size, 0)
		if all.Fraction != nil && *all.Fraction > 0 && *all.Fraction <= 1 {
			c.Fraction = *all.Fraction
		}
	}
	if all.MaxDescription != nil {
		c.MaxDescription = cmp.Or(c.MaxDescription, max(*all.MaxDescription, 0))
	}
	noBundled := all.NoBundled != nil && *all.NoBundled || setup.Getenv("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") == "1"
	if noBundled && c.Reserved == bundledCatalog {
		c.Reserved = lastBundled
	}
}

func applyOverrides(setup *profiles.Setup, overrides map[string]string, plugins []plugin.Plugin) {
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		switch {
		case slices.ContainsFunc(plugins, func(p plugin.Plugin) bool { return strings.HasPrefix(name, p.Name+":") }):
			setup.Diagnostics = append(setup.Diagnostics, skill.Diagnostic{
				Code: skill.CodeIgnoredKey, Severity: skill.Warning, Remedy: "turn the whole plugin off in enabledPlugins",
				Message: "skillOverrides in Claude Code's settings has no effect on a plugin's skill, such as " + name,
			})
		case overrides[name] == "name-only":
			setup.Catalog.NameOnly = append(setup.Catalog.NameOnly, name)
		case overrides[name] == "user-invocable-only":
			setup.Catalog.UserOnly = append(setup.Catalog.UserOnly, name)
		}
	}
	if len(overrides) == 0 {
		return
	}
	settle := setup.Layout.Settle
	setup.Layout.Settle = func(found, earlier []*parse.File) {
		for _, f := range found {
			if overrides[f.Skill.Name] == "off" && f.Skill.Plugin == "" && !f.Skill.Anonymous {
				f.SetAside(skill.Disabled, "skillOverrides in Claude Code's settings turns it off")
			}
		}
		if settle != nil {
			settle(found, earlier)
		}
	}
}
