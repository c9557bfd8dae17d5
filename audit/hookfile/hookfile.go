// Package hookfile knows where "skillcue hook AGENT" is installed, for the command that
// puts it there and for the audit that counts what it delivers.
package hookfile

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
)

// Path returns the settings file of an agent, from a project's folder. It is "" for an agent with no hook.
func Path(agent string) string {
	switch agent {
	case "claude-code":
		return ".claude/settings.json"
	case "codex":
		return ".codex/hooks.json"
	case "gemini":
		return ".gemini/settings.json"
	case "copilot":
		return ".github/hooks/skillcue.json"
	}
	return ""
}

// Room returns the most text that one reply of an agent's hook may have. Past it, Claude Code
// gives its model only a preview, Codex the head and the tail, and Copilot cuts the text.
func Room(agent string) int {
	if agent == "gemini" {
		return 40_000 // our own bound
	}
	return 10_000
}

// Fits reports whether a skill's body can be a part of one reply. Only Claude Code counts characters, and not bytes.
func Fits(agent, body string) bool {
	const frame = 300 // about what the hook writes around it
	size := len(body)
	if agent == "claude-code" {
		size = text.Units(body)
	}
	return size+frame <= Room(agent)
}

// IsCommand reports whether a command line runs the hook. Someone may have added a path or
// flags. As a part of a longer shell line it is theirs, and does not count.
func IsCommand(agent, line string) bool {
	m := command().FindStringSubmatch(line)
	return m != nil && m[1] == agent
}

var command = lazy.Regexp(`^(?:[^;|&]*[\s/\\"'])?skillcue(?:\.exe)?["']?\s+hook\s+([\w-]+)(?:\s[^;|&]*)?(?:; exit 0)?$`)

// IsInstalled reports whether the settings in dir run the hook, in whatever way.
func IsInstalled(dir, agent string) bool {
	const maxBytes = 4 << 20
	file := filepath.Join(dir, Path(agent))
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return false
	}
	data, _ := os.ReadFile(file) // a file that cannot be read runs no hook
	if AllowsComments(agent) {
		data = []byte(reading.BlankComments(string(data)))
	}
	var settings struct {
		Hooks           json.RawMessage
		DisableAllHooks bool
	}
	if reading.JSON(data, &settings) != nil || settings.DisableAllHooks && agent == "claude-code" {
		return false
	}
	return bytes.Contains(settings.Hooks, []byte("skillcue")) && bytes.Contains(settings.Hooks, []byte(" hook "+agent))
}

// AllowsComments reports whether the agent's settings file may hold comments.
func AllowsComments(agent string) bool { return agent == "gemini" }
