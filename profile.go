package skillcue

import (
	"fmt"
	"strings"

	"github.com/skillcue/skillcue/profiles/codex"
	"github.com/skillcue/skillcue/profiles/copilot"
	"github.com/skillcue/skillcue/profiles/cursor"
	"github.com/skillcue/skillcue/profiles/gemini"

	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/profiles/claudecode"
	"github.com/skillcue/skillcue/profiles/mework"
	"github.com/skillcue/skillcue/profiles/opencode"
	"github.com/skillcue/skillcue/profiles/openhands"
	"github.com/skillcue/skillcue/profiles/universal"
)

// A Profile is one agent's rules for finding, reading, matching and rendering
// skills. It is a plain value: a host may change a copy, or build its own. Package
// profiles documents the fields.
type Profile profiles.Profile

// Profiles returns the built-in profiles, the default first.
func Profiles() []Profile {
	all := make([]Profile, len(builtIn))
	for i, build := range builtIn {
		all[i] = Profile(build())
	}
	return all
}

var builtIn = []func() profiles.Profile{
	universal.Profile, openhands.Profile, claudecode.Profile, mework.Profile,
	codex.Profile, gemini.Profile, copilot.Profile, cursor.Profile, opencode.Profile,
}

// Universal is the default: OpenHands' model, reading every tool's files as their
// authors meant them.
func Universal() Profile { return Profile(universal.Profile()) }

// OpenHands predicts the OpenHands SDK, faults included.
func OpenHands() Profile { return Profile(openhands.Profile()) }

// ClaudeCode predicts Claude Code, faults included.
func ClaudeCode() Profile { return Profile(claudecode.Profile()) }

// Mework predicts Mework, faults included.
func Mework() Profile { return Profile(mework.Profile()) }

// ProfileNamed returns a built-in profile. The empty name is the default.
func ProfileNamed(name string) (Profile, error) {
	var names []string
	for _, build := range builtIn {
		p := Profile(build())
		if p.Name == name || name == "" {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Profile{}, fmt.Errorf("unknown profile %q: use one of %s", name, strings.Join(names, ", "))
}
