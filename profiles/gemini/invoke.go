package gemini

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

const builtinCommands = " about agents auth bug bug-memory chat clear commands compress copy directory docs" +
	" editor export-session extensions footer gemma help hooks ide init mcp memory model oncall permissions plan" +
	" policies privacy quit resume rewind settings setup-github shortcuts skills stats tasks terminal-setup theme" +
	" tools vim "

// commands is the /NAME that Gemini makes of each skill.
type commands struct {
	custom *[]string // the names of the user's own commands; a pointer keeps the rules comparable
}

func plainCommand(s *skill.Skill) string {
	name := strings.Join(strings.Fields(s.Name), "-")
	if s.Plugin != "" {
		return s.Plugin + ":" + name
	}
	return name
}

// of returns the command of a skill, which gives way to any other of its name.
func (c commands) of(s *skill.Skill) string {
	name := plainCommand(s)
	if strings.Contains(builtinCommands, " "+name+" ") || c.custom != nil && slices.Contains(*c.custom, name) {
		return name + "1"
	}
	return name
}

func (commands) Possible(message string) bool {
	return strings.HasPrefix(strings.TrimSpace(message), "/")
}

func (c commands) Find(message string, skills inject.Roster) []inject.Mention {
	start := strings.IndexByte(message, '/')
	end := len(message)
	if length := strings.IndexFunc(message[start:], unicode.IsSpace); length >= 0 {
		end = start + length
	}
	found := c.Lookup(message[start+1:end], inject.ByUser, skills)
	if len(found) == 0 {
		return nil
	}
	return []inject.Mention{{Skill: found[0], Span: trigger.Span{Start: start, End: end}, Args: message[end:]}}
}

func (c commands) Spell(name string) (typed, rule string) {
	typed = "/" + c.of(&skill.Skill{Name: name})
	return typed, fmt.Sprintf("if its first word is exactly %q, or /EXTENSION:NAME for an extension's skill", typed)
}

// Lookup needs an exact name or command, and yet gives the first skill of that name in any letter case.
func (c commands) Lookup(name string, by inject.Caller, skills inject.Roster) []*skill.Skill {
	all := skills.All()
	at := slices.IndexFunc(all, func(s *skill.Skill) bool {
		return by == inject.ByModel && s.Name == name || by == inject.ByUser && c.of(s) == name
	})
	if at < 0 {
		return nil
	}
	first := slices.IndexFunc(all, func(s *skill.Skill) bool { return strings.EqualFold(s.Name, all[at].Name) })
	return all[first : first+1]
}

// activation is the body as it is, and the tree of the skill's folder.
type activation struct{}

func (activation) Expand(s *skill.Skill, _ inject.Call, _ int) inject.Expansion {
	return inject.Expansion{Body: text.HeadBytes(s.Body, maxResultBytes), Note: tree(s.Files)}
}

const maxTreeEntries = 200

// tree lists a folder breadth first, with the files of each folder before its folders.
func tree(files fs.FS) string {
	var lines []string
	unopened := []string{".git", "dist", "node_modules", "__pycache__"}
	for queue := []string{"."}; files != nil && len(queue) > 0 && len(lines) < maxTreeEntries; queue = queue[1:] {
		children, _ := fs.ReadDir(files, queue[0]) // a folder that cannot be read shows as empty
		var folders []string
		for _, child := range children {
			rel := path.Join(queue[0], child.Name())
			switch {
			case child.Type().IsRegular():
				lines = append(lines, rel)
			case child.IsDir() && slices.Contains(unopened, child.Name()):
				folders = append(folders, rel+"/...")
			case child.IsDir():
				folders = append(folders, rel+"/")
				queue = append(queue, rel)
			}
		}
		lines = append(lines, folders...)
	}
	return strings.Join(lines[:min(len(lines), maxTreeEntries)], "\n")
}
