package profiles

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
)

// A Hook says where an agent's settings declare "skillcue hook", and how much the agent takes from it.
type Hook struct {
	File     string // the settings file, from a project's folder
	Comments bool   // File may hold comments
	// The agent reads File in the folder where it starts, in the repository's root, or with both
	// set in each folder from the one up to the other.
	AtStart, AtRoot bool
	// BeforeEvent is the event in File at which the hook can hold a tool call.
	BeforeEvent string
	// CanBeDisabled is set if disableAllHooks in File turns the hook off.
	CanBeDisabled bool

	// Model stands for the agent's model where a payload names none. The default is Profile.DefaultModel.
	Model string
	// Commands are the names, between spaces, whose /NAME the agent answers by itself. With NoSlash,
	// a /NAME that it does not know never reaches the hook either.
	Commands string
	NoSlash  bool
	// EscapesTags is set if the agent writes the angle brackets of a reply as &lt; and &gt;.
	EscapesTags bool

	// Room is the most text that one reply may have: in bytes, or with InUnits in UTF-16 units.
	Room    int
	InUnits bool
}

// IsCommand reports whether a name is one of Commands.
func (h Hook) IsCommand(name string) bool { return slices.Contains(strings.Fields(h.Commands), name) }

// Escape returns a reply's text as the agent keeps it.
func (h Hook) Escape(s string) string {
	if !h.EscapesTags {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "<", "&lt;"), ">", "&gt;")
}

// Size measures a reply's text in the unit of Room.
func (h Hook) Size(s string) int {
	s = h.Escape(s)
	if h.InUnits {
		return text.Units(s)
	}
	return len(s)
}

// Folders returns those whose File an agent reads if it starts in the absolute folder start, the nearest first.
func (h Hook) Folders(start string) (folders []string) {
	root := git.Project(start)
	for dir := start; ; dir = filepath.Dir(dir) {
		if h.AtStart && (h.AtRoot || dir == start) || h.AtRoot && dir == root {
			folders = append(folders, dir)
		}
		if dir == root {
			return folders
		}
	}
}

// InstalledIn returns the first of [Hook.Folders] whose settings run the hook of the named agent, or "".
func (h Hook) InstalledIn(start, agent string) string {
	for _, dir := range h.Folders(start) {
		if h.isIn(dir, agent, "") {
			return dir
		}
	}
	return ""
}

// HoldsCalls reports whether the hook of the named agent is installed for BeforeEvent, which an early install lacks.
func (h Hook) HoldsCalls(start, agent string) bool {
	return slices.ContainsFunc(h.Folders(start), func(dir string) bool { return h.isIn(dir, agent, h.BeforeEvent) })
}

// isIn takes "" for any event.
func (h Hook) isIn(dir, agent, event string) bool {
	const maxBytes = 4 << 20
	file := filepath.Join(dir, h.File)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return false
	}
	data, _ := os.ReadFile(file) // a file that cannot be read runs no hook
	if h.Comments {
		data = []byte(reading.BlankComments(string(data)))
	}
	var settings struct {
		Hooks           map[string]json.RawMessage
		DisableAllHooks bool
	}
	if reading.JSON(data, &settings) != nil || settings.DisableAllHooks && h.CanBeDisabled {
		return false
	}
	for name, handlers := range settings.Hooks {
		isOurs := bytes.Contains(handlers, []byte("skillcue")) && bytes.Contains(handlers, []byte(" hook "+agent))
		if isOurs && (event == "" || event == name) {
			return true
		}
	}
	return false
}
