package expand

import (
	"strings"
	"sync"

	"github.com/dlclark/regexp2/v2"

	"github.com/skillcue/skillcue/internal/markdown"
)

// A Command is an inline command in a body. The functions that find them take valid UTF-8.
type Command struct {
	Start, End             int // with its marks
	ScriptStart, ScriptEnd int
	// Escaped marks \!`x`, which is no command and only loses its backslash.
	Escaped bool
}

var (
	outsideFences = pattern("```[\\s\\S]*?(?:```|\\z)|(?<escaped>\\\\!`[^`]+`)|(?<!!)`[^`]+`|!`(?<script>[^`]+)`")
	anywhere      = pattern("!`(?<script>[^`]+)`")
	afterSpace    = pattern("```!(?>\\s*)(?<script>[\\s\\S]*?)\\n?```|(?<=^|\\s)!`(?<script>[^`]+)`|(?<!`)`[^`\\n]+`")
)

func pattern(expr string) func() *regexp2.Regexp {
	return sync.OnceValue(func() *regexp2.Regexp { return regexp2.MustCompile(expr) })
}

// OutsideFences finds !`command` outside backtick fences and code spans, as OpenHands does.
func OutsideFences(body string) []Command { return scan(outsideFences(), body) }

// AfterSpace finds ```! blocks, and !`command` at the start or after white space,
// in fences too, as Claude Code does.
func AfterSpace(body string) []Command { return scan(afterSpace(), body) }

// Anywhere finds every !`command`, in code too.
func Anywhere(body string) []Command { return scan(anywhere(), body) }

func scan(re *regexp2.Regexp, body string) []Command {
	if !strings.Contains(body, "!`") && !strings.Contains(body, "```!") {
		return nil
	}
	var commands []Command
	// Matching fails only on a time-out or a stack limit, and then nothing further runs.
	for m, _ := re.FindStringMatch(body); m != nil; m, _ = re.FindNextMatch(m) {
		script, escaped := m.GroupByName("script"), m.GroupByName("escaped")
		isEscaped := escaped != nil && len(escaped.Captures) > 0
		if len(script.Captures) == 0 && !isEscaped {
			continue
		}
		start, length := m.ByteRange()
		c := Command{Start: start, End: start + length, Escaped: isEscaped}
		if !isEscaped {
			start, length = script.ByteRange()
			c.ScriptStart, c.ScriptEnd = start, start+length
		}
		commands = append(commands, c)
	}
	return commands
}

// OutsideCode finds !`command` outside every kind of Markdown fence and code span.
func OutsideCode(body string) []Command {
	if !strings.Contains(body, "!`") {
		return nil
	}
	var commands []Command
	for _, r := range markdown.Code(body) {
		switch {
		case r.Fence || r.Ticks != 1 || !strings.HasSuffix(body[:r.Start], "!"):
		case strings.HasSuffix(body[:r.Start], `\!`):
			commands = append(commands, Command{Start: r.Start - 2, End: r.End, Escaped: true})
		default:
			c := Command{Start: r.Start - 1, End: r.End, ScriptStart: r.Start + 1, ScriptEnd: r.End - 1}
			commands = append(commands, c)
		}
	}
	return commands
}
