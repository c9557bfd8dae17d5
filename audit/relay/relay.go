// Package relay decides what "skillcue hook" passes on to an agent: which texts it holds back, how it
// words the others, and what of them fits in a reply. The hook builds its replies with it, and the
// audit asks it the same through [Forecast], so that the two cannot disagree.
package relay

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// MaxCatalogUnits bounds the catalog of one context, which arrives over several events.
const MaxCatalogUnits = 30_000

// HoldRoom bounds the skills in the reason for a held call. Each agent was seen to pass that much on whole.
const HoldRoom = 39_000

// Withholds reports whether s is not for an agent that has the instruction files own.
func Withholds(s *skill.Skill, own []string) bool {
	isOwnBeside := func(file string) bool {
		return filepath.Dir(file) == filepath.Dir(s.Source) && len(reading.VendorsOf(file)) > 0
	}
	return IsAccidental(s) || slices.ContainsFunc(own, isOwnBeside) && IsVersionOfOne(nil, s)
}

// IsVersionOfOne reports whether a shared instruction file only repeats, as a link or a copy, the
// CLAUDE.md or GEMINI.md that someone wrote beside it. An agent with a file of its own there is not owed it.
// The cache may be nil.
func IsVersionOfOne(files *vfs.FS, s *skill.Skill) bool {
	if s.Format != skill.Instructions || s.Anonymous || len(reading.VendorsOf(s.Source)) > 0 {
		return false
	}
	dir := filepath.Dir(s.Source)
	return slices.ContainsFunc(legacy.VendorFiles(), func(name string) bool {
		own, _ := syncfile.ReadEntry(files, dir, name) // a link or a missing file has no text
		if own.Text == "" {
			return false
		}
		shared, _ := syncfile.ReadEntry(files, "", files.Real(s.Source))
		if own.Digest() != shared.Digest() {
			return false
		}
		project := git.Project(dir)
		synced, _ := syncfile.ReadIn(files, project) // a damaged record names no output
		return !synced.IsCopy(project, filepath.Join(dir, name))
	})
}

// IsAccidental reports whether s is a page, such as docs/agents.md, with an instruction file's name by chance.
func IsAccidental(s *skill.Skill) bool {
	name := filepath.Base(s.Source)
	_, isNamedSo := legacy.InstructionName(name)
	return isNamedSo && s.Below != "" && name == strings.ToLower(name) && filepath.Ext(name) == ".md"
}
