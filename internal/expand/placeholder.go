// Package expand finds the placeholders and inline commands in a skill's body,
// and fills them in. Arguments are data: commands are found before any value is
// inserted, and a value reaches a command only through its environment.
package expand

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/words"
)

// Values are what placeholders stand for.
type Values struct {
	Raw       string            // the arguments as typed
	Names     []string          // positional arguments written $name; a missing one is empty
	Inputs    []string          // positional arguments written ${name} or {{ name }}; a missing one stays
	Variables map[string]string // written ${NAME}
	// Digits replaces a bare $N, and InFences does so in code fences too.
	Digits, InFences bool
	// Defuse keeps a value from looking like a command, and fills the variables in it.
	Defuse bool
}

// A Placeholder is a part of a body that is replaced.
type Placeholder struct {
	Start, End int
	Digit      bool // it is a bare $N
	value      string
	position   int // of the argument that fills it, from 1
	kind       placeholderKind
}

type placeholderKind int

const (
	argument placeholderKind = iota
	allArguments
	variable
	escaped // only its backslash goes
	unfilled
)

var (
	indexed  = lazy.Regexp(`^\$ARGUMENTS\[(\d+)\]`)
	price    = lazy.Regexp(`^(?:\w|\.\d|,\d{3}(?:\D|$))`)
	currency = lazy.Regexp(`(?:^|\W)[A-Z]{1,2}$`)
	braced   = lazy.Regexp(`^(?:\$\{([^{}\s]{1,256})\}|\{\{ {0,8}([^{}\s]{1,256}) {0,8}\}\})`)
	nameGoes = lazy.Regexp(`^[\w\[]`)
)

// Placeholders returns the placeholders of body in order, filled or not.
func Placeholders(body string, v Values) []Placeholder {
	args := words.Split(v.Raw)
	var fences []markdown.Region
	if v.Digits && !v.InFences {
		fences = slices.DeleteFunc(markdown.Code(body), func(r markdown.Region) bool { return !r.Fence })
	}
	var found []Placeholder
	for at := 0; ; {
		next := strings.IndexAny(body[at:], "${")
		if next < 0 {
			return found
		}
		at += next
		for len(fences) > 0 && fences[0].End <= at {
			fences = fences[1:]
		}
		isEscaped := strings.HasSuffix(body[:at], `\`) && !strings.HasSuffix(body[:at], `\\`)
		p, ok := v.match(body[at:], args)
		inFence := len(fences) > 0 && fences[0].Start <= at
		if !ok || p.Digit && (inFence || !isEscaped && isPrice(body, at)) {
			at++
			continue
		}
		p.Start, p.End = at, at+p.End
		if isBare := body[at+1] != '{'; isBare && isEscaped {
			p = Placeholder{Start: at - 1, End: p.End, value: body[at:p.End], kind: escaped}
		}
		found, at = append(found, p), p.End
	}
}

// isPrice reports whether the $N at an offset reads as money, as in $1.50 or US$5.
func isPrice(body string, at int) bool {
	return price().MatchString(body[at+2:]) || currency().MatchString(body[max(at-3, 0):at])
}

// Surplus returns the arguments that the filled body would not hold: those after
// the last one that a placeholder takes.
func Surplus(body string, v Values) []string {
	taken := 0
	for _, p := range Placeholders(body, v) {
		if p.kind == allArguments {
			return nil
		}
		taken = max(taken, p.position)
	}
	if taken == 0 {
		return nil
	}
	return words.Split(v.Raw)[taken:]
}

// match reads a placeholder at the start of s. Its End is its length.
func (v Values) match(s string, args []string) (Placeholder, bool) {
	nth := func(length, n int) Placeholder {
		if n < 0 || n >= len(args) {
			return Placeholder{End: length, kind: unfilled}
		}
		return Placeholder{End: length, value: args[n], position: n + 1}
	}
	if m := braced().FindStringSubmatch(s); m != nil {
		if n := slices.Index(v.Inputs, m[1]+m[2]); n >= 0 {
			return nth(len(m[0]), n), true
		}
		value, ok := v.Variables[m[1]]
		return Placeholder{End: len(m[0]), value: value, kind: variable}, ok
	}
	if s[0] != '$' {
		return Placeholder{}, false
	}
	longest := Placeholder{}
	for n, name := range v.Names {
		end := 1 + len(name)
		if end > longest.End && strings.HasPrefix(s[1:], name) && !nameGoes().MatchString(s[end:]) {
			longest = nth(end, n)
			longest.kind = argument
		}
	}
	if longest.End > 0 {
		return longest, true
	}
	if m := indexed().FindStringSubmatch(s); m != nil {
		n, _ := strconv.Atoi(m[1]) // one too large comes back as the largest int
		return nth(len(m[0]), n), true
	}
	if all := "$ARGUMENTS"; strings.HasPrefix(s, all) {
		return Placeholder{End: len(all), value: v.Raw, kind: allArguments}, true
	}
	if v.Digits && len(s) > 1 && '0' <= s[1] && s[1] <= '9' {
		p := nth(2, int(s[1]-'0'))
		p.Digit = true
		return p, true
	}
	return Placeholder{}, false
}

var bangAtWordStart = lazy.Regexp(`(^|[\s\p{Z}])!`)

// insert returns a value as it goes into the text.
func (v Values) insert(value string) string {
	if !v.Defuse {
		return value
	}
	value = strings.ReplaceAll(strings.ReplaceAll(value, "!`", "! `"), "`!", "` !")
	var pairs []string
	for name, filled := range v.Variables {
		pairs = append(pairs, "${"+name+"}", filled)
	}
	return strings.NewReplacer(pairs...).Replace(bangAtWordStart().ReplaceAllString(value, `$1\!`))
}

// Skills use Claude Code's names for these variables, whichever agent they are for.
const (
	projectVariable = "CLAUDE_PROJECT_DIR"
	folderVariable  = "CLAUDE_SKILL_DIR"
	sessionVariable = "CLAUDE_SESSION_ID"
)

// UsesSession reports whether a body may need the id of the conversation.
func UsesSession(body string) bool { return strings.Contains(body, sessionVariable) }

// Variables returns the built-in variables. The skill's folder and the session may be empty.
func Variables(project, folder, session string) map[string]string {
	variables := map[string]string{projectVariable: project}
	if folder != "" {
		variables[folderVariable] = folder
	}
	if session != "" {
		variables[sessionVariable] = session
	}
	return variables
}
