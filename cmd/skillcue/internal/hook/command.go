package hook

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/lazy"
)

// This file writes and reads the command lines in an agent's settings. A line is a guard and then a call,
// such as "skillcue hook codex". Users may give the call a path and flags.

// A guard ends a command line in silence where the program, %[1]s, is missing, as it may be for a teammate.
// It reads the payload first, since an agent reports a closed pipe as a failure.
type guard string

const (
	forSh         guard = `command -v %[1]s >/dev/null || exec cat >/dev/null; `
	forPowerShell guard = `if (-not (Get-Command %[1]s -ErrorAction Ignore)) ` +
		`{ [void][Console]::In.ReadToEnd(); exit 0 }; `
	// forBoth is for an agent that gives one line to either shell. PowerShell skips from <# to #>,
	// and sh from #> to the line break.
	forBoth = "echo `# <#` >/dev/null; " + forSh + "#> >$null; " + forPowerShell + "\n"
)

// searching returns the guard for a program with a relative path. It first goes up to the folder that has the
// program, but never out of the repository. Claude Code runs a hook wherever the model has gone, which may be
// a stranger's clone, so there the search begins where the agent started.
func (g guard) searching() guard {
	const (
		sh = `cd "${CLAUDE_PROJECT_DIR:-.}"; ` +
			`until [ -e %[1]s ] || [ -e .git ] || [ . -ef .. ]; do cd .. || break; done; `
		powerShell = `if ($env:CLAUDE_PROJECT_DIR) { cd -LiteralPath $env:CLAUDE_PROJECT_DIR }; ` +
			`while (-not (Test-Path %[1]s) -and -not (Test-Path .git) -and (Split-Path (pwd))) ` +
			`{ cd .. -ErrorAction Stop }; `
	)
	line := strings.Replace(string(g), string(forSh), string(sh+forSh), 1)
	return guard(strings.Replace(line, string(forPowerShell), string(powerShell+forPowerShell), 1))
}

// succeed ends the line of an event whose failure would block the agent.
const succeed = "; exit 0"

// line returns the command line that makes a call.
func (g guard) line(call string, s subscription) string {
	path := program().FindStringSubmatch(call)[1]
	if strings.HasSuffix(path, "/"+npmLink) {
		g = g.searching()
	}
	line := fmt.Sprintf(string(g), path) + call
	if s.mustSucceed {
		line += succeed
	}
	return line
}

// program finds a call's first word that sets no variable.
var program = lazy.Regexp(`^\s*(?:\w+=\S*\s+)*((?:"[^"]*"|'[^']*'|\S)+)`)

// callIn returns the call of this agent's hook in a line of any release, or "". A call that is
// part of a longer shell line is the user's own, and does not count.
func (h Host) callIn(line string) string {
	m := commandLine().FindStringSubmatch(line)
	if m == nil || m[2] != h.Name {
		return ""
	}
	return m[1]
}

var commandLine = sync.OnceValue(func() *regexp.Regexp {
	const words = `[^;|&\n]*`
	var guards []string
	for _, g := range []guard{forBoth, forSh, forPowerShell} {
		either := regexp.QuoteMeta(string(g)) + "|" + regexp.QuoteMeta(string(g.searching()))
		guards = append(guards, strings.ReplaceAll(either, `%\[1\]s`, words))
	}
	const name = `(?:skillcue|` + npmLink + `)(?:\.exe)?`
	const call = `((?:` + words + `[ \t/\\"'])?` + name + `["']?\s+hook\s+([\w-]+)(?:[ \t]` + words + `)?)`
	return regexp.MustCompile(`^(?:` + strings.Join(guards, "|") + `)?` + call + `(?:` + succeed + `)?\s*$`)
})
