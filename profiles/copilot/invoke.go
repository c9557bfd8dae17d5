package copilot

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

const builtinCommands = " add-dir agent allow-all app ask autopilot changelog chronicle clear" +
	" collect-debug-logs compact computer context copy cwd delegate diagnose diff env exit experimental feedback" +
	" fleet footer fork help ide init instructions keep-alive limits list-dirs login logout lsp mcp memory model" +
	" move new permissions plan plugin pr refine remote rename research reset-allowed-tools restart resume review" +
	" rewind rubber-duck sandbox search security-review session settings share skills statusline subagents tasks" +
	" terminal-setup theme update usage user version vim voice worktree after cd every loop models yolo "

func isBuiltin(name string) bool {
	return strings.Contains(builtinCommands, " "+strings.ToLower(name)+" ")
}

// slashes is /NAME: in any letter case at the start of a message, and exactly after white space.
type slashes struct{}

var (
	leading = lazy.Regexp(`^\s*(/(\S+))`)
	inner   = lazy.Regexp(`(?:^|\s)(/[\w.:-]+)`)
)

func (slashes) Possible(message string) bool { return strings.Contains(message, "/") }

func (slashes) Find(message string, skills inject.Roster) (found []inject.Mention) {
	if m := leading().FindStringSubmatchIndex(message); m != nil {
		name, span := message[m[4]:m[5]], trigger.Span{Start: m[2], End: m[3]}
		if named := anyCase(name, skills); len(named) > 0 {
			found = []inject.Mention{{Skill: named[0], Span: span, Args: message[span.End:]}}
		}
		if isBuiltin(name) {
			for i := range found {
				found[i].Refusal = fmt.Sprintf("/%s runs Copilot's built-in command", name)
			}
			return found
		}
	}
	for _, m := range inner().FindAllStringSubmatchIndex(message, -1) {
		typed := strings.TrimSuffix(message[m[2]:m[3]], ".")
		named := skills.Named(typed[1:])
		if len(named) == 0 || len(found) > 0 && m[2] == found[0].Span.Start {
			continue
		}
		if len(found) > 0 && found[0].Skill != named[0] && !named[0].DisableUserInvocation {
			found[0].Args = ""
		}
		found = append(found, inject.Mention{Skill: named[0], Span: trigger.Span{Start: m[2], End: m[2] + len(typed)}})
	}
	return found
}

func anyCase(name string, skills inject.Roster) []*skill.Skill {
	return slices.DeleteFunc(skills.All(), func(s *skill.Skill) bool { return !strings.EqualFold(s.Name, name) })
}

func (slashes) Spell(name string) (typed, rule string) {
	const asWord = "by %q as its first word, or after white space in exactly that letter case"
	return "/" + name, fmt.Sprintf(asWord, "/"+name)
}

func (slashes) Lookup(name string, by inject.Caller, skills inject.Roster) []*skill.Skill {
	named := anyCase(name, skills)
	if by == inject.ByUser && isBuiltin(name) || by == inject.ByModel && len(named) > 1 {
		return nil
	}
	return named
}

// expander reads the body anew at each use, and fills in arguments only for the user.
type expander struct{}

func (expander) Expand(s *skill.Skill, call inject.Call, limit int) inject.Expansion {
	body := s.Body
	if data, err := s.ReadFile("SKILL.md", limit); err == nil && s.Source != "" {
		src, block := split(reading.DecodeUTF8(data))
		body = src[bodyAt(src, block):]
	}
	expansion := inject.Expansion{Body: mask(body), Lasting: body, Note: relatedFiles(s)}
	if call.By == inject.ByUser {
		expansion.Body = fillIn(body, call.Args, limit)
	}
	return expansion
}

var placeholder = lazy.Regexp(`\\\$|\$ARGUMENTS\[\d+\]|\$\d+|\$ARGUMENTS\b`)

// fillIn stops once the text has more than limit bytes.
func fillIn(body, raw string, limit int) string {
	var out strings.Builder
	arguments, copied, used := splitArguments(raw), 0, false
	for _, m := range placeholder().FindAllStringIndex(body, -1) {
		mark := body[m[0]:m[1]]
		out.WriteString(body[copied:m[0]])
		copied, used = m[1], used || mark != `\$`
		switch n, err := strconv.Atoi(strings.Trim(mark, "$ARGUMENTS[]")); {
		case mark == `\$`:
			out.WriteString("$")
		case mark == "$ARGUMENTS":
			out.WriteString(raw)
		case err == nil && n < len(arguments):
			out.WriteString(arguments[n])
		}
		if out.Len() > limit {
			return out.String()
		}
	}
	out.WriteString(body[copied:])
	if raw != "" && !used {
		out.WriteString("\n\nARGUMENTS: " + raw)
	}
	return out.String()
}

// splitArguments cuts at white space. Quotes group and vanish, and an unclosed one takes the rest.
func splitArguments(raw string) (arguments []string) {
	var word strings.Builder
	quote, inWord := rune(0), false
	for _, r := range raw {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote != 0 || !unicode.IsSpace(r):
			word.WriteRune(r)
			inWord = true
		case inWord:
			arguments, inWord = append(arguments, word.String()), false
			word.Reset()
		}
	}
	if inWord {
		arguments = append(arguments, word.String())
	}
	return arguments
}

const maxRelatedFiles = 100

func relatedFiles(s *skill.Skill) string {
	if s.Files == nil {
		return ""
	}
	var lines []string
	_ = fs.WalkDir(s.Files, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case len(lines) == maxRelatedFiles:
			return fs.SkipAll
		case d.IsDir() && slices.Contains([]string{".git", "node_modules", "dist"}, d.Name()):
			return fs.SkipDir
		case !d.IsDir() && d.Name() != "SKILL.md":
			lines = append(lines, "- "+filepath.Join(filepath.Dir(s.Source), name))
		}
		return nil //nolint:nilerr // what cannot be read is not listed
	})
	return strings.Join(lines, "\n")
}
