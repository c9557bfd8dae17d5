// Package templates holds the pongo2 templates from which every block of prompt
// text is rendered, and lets a host override any of them.
//
// Values are never HTML-escaped and never read as templates. The tags that read
// files (include, import, extends and ssi) are banned. No global setting of
// pongo2 is changed.
package templates

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/flosch/pongo2/v6"

	"github.com/skillcue/skillcue/internal/text"
)

// A Name is the file name of a template.
type Name string

// The templates.
const (
	RepoContext     Name = "repo_context.j2"         // always-on skills
	AvailableSkills Name = "available_skills.j2"     // the catalog
	KeywordInfo     Name = "skill_knowledge_info.j2" // skills that a message fired
	PathInfo        Name = "path_rule_info.j2"       // skills that a touch fired
	Invocation      Name = "invocation.j2"           // an invoked skill with its folder note
	SlashCommand    Name = "slash_command.j2"        // an Invocation that the user asked for in a message
	AddedSkills     Name = "added_skills.j2"         // skills that joined in mid-conversation
	RestoredSkills  Name = "restored_skills.j2"      // invoked skills after a compaction
)

var names = []Name{RepoContext, AvailableSkills, KeywordInfo, PathInfo, Invocation, SlashCommand, AddedSkills, RestoredSkills}

// A Family is one agent's wording. A template that a family lacks comes from Default.
type Family string

// The families.
const (
	Default    Family = "default"
	ClaudeCode Family = "claude-code"
	Mework     Family = "mework"
)

//go:embed */*.j2
var builtin embed.FS

// Data is what a template gets, each field under its name in lower case. Skills
// is also called triggered_agents, as in OpenHands' own templates.
type Data struct {
	Skills  []Item   // whole bodies
	Listed  []Item   // catalog entries, already escaped as the catalog needs
	Omitted []string // names of skills that did not fit
	Tool    string   // the skill tool's name
}

// An Item is a skill as a template sees it: each field in lower case, with "_"
// between words.
type Item struct {
	Name, Title string
	Description string
	Trigger     string // the keyword, glob or /NAME
	Content     string
	Location    string // the file
	Folder      string // the file's folder, links not resolved
	RealFolder  string // resolved, and relative to the working folder when inside it
	Place       string // which workspace or machine holds the folder, where that is in doubt
	Machine     string // the label of the machine that holds it; "" is this one
	OwnFolder   bool   // the folder holds nothing but this skill
	NameOnly    bool   // the catalog has no room for the description
	Cut         bool   // Content is only the start
}

// A Set is a family of templates with a host's overrides. It is safe for concurrent use.
type Set struct {
	compiled map[Name]func() (*pongo2.Template, error)
}

// New returns a family's templates, with any file of overrides, which may be nil,
// in the place of the one of its name. It fails if an override does not compile,
// or if overrides holds none of the names.
func New(family Family, overrides fs.FS) (*Set, error) {
	set := &Set{compiled: map[Name]func() (*pongo2.Template, error){}}
	overridden := false
	for _, name := range names {
		set.compiled[name] = sync.OnceValues(func() (*pongo2.Template, error) {
			src, err := builtin.ReadFile(string(family) + "/" + string(name))
			if err != nil {
				src, _ = builtin.ReadFile(string(Default) + "/" + string(name))
			}
			return compile(src)
		})
		if overrides == nil {
			continue
		}
		src, err := fs.ReadFile(overrides, string(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var tpl *pongo2.Template
		if err == nil {
			tpl, err = compile(src)
		}
		if err != nil {
			return nil, fmt.Errorf("template %s: %w", name, err)
		}
		set.compiled[name], overridden = func() (*pongo2.Template, error) { return tpl, nil }, true
	}
	if overrides != nil && !overridden {
		return nil, fmt.Errorf("the templates folder does not exist, or holds none of %v", names)
	}
	return set, nil
}

func compile(data []byte) (*pongo2.Template, error) {
	src, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	engine := pongo2.NewSet("skillcue", pongo2.NewFSLoader(embed.FS{}))
	for _, tag := range []string{"include", "import", "extends", "ssi"} {
		if err := engine.BanTag(tag); err != nil {
			return nil, err
		}
	}
	// As in Jinja, the file's last newline is not part of the template.
	return engine.FromString("{% autoescape off %}" + strings.TrimSuffix(text.LF(src), "\n") + "{% endautoescape %}")
}

// Render runs a template. The output is trimmed, except for [Invocation] and
// [SlashCommand], whose white space is the skill's own.
func (s *Set) Render(name Name, data Data) (out string, err error) {
	get, ok := s.compiled[name]
	if !ok {
		return "", fmt.Errorf("there is no template %s", name)
	}
	defer func() { // pongo2 panics on a division by zero and the like
		if r := recover(); r != nil {
			err = fmt.Errorf("template %s: %v", name, r)
		}
	}()
	tpl, err := get()
	if err == nil {
		skills := contexts(data.Skills)
		out, err = tpl.Execute(pongo2.Context{
			"skills": skills, "triggered_agents": skills, "listed": contexts(data.Listed),
			"omitted": data.Omitted, "tool": data.Tool,
		})
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("template %s: %w", name, err)
	case name == Invocation || name == SlashCommand:
		return out, nil
	}
	return text.Trim(out), nil
}

func contexts(items []Item) []pongo2.Context {
	out := make([]pongo2.Context, len(items))
	for i, it := range items {
		out[i] = pongo2.Context{
			"name": it.Name, "title": it.Title, "description": it.Description, "trigger": it.Trigger, "content": it.Content,
			"location": it.Location, "folder": it.Folder, "real_folder": it.RealFolder, "place": it.Place, "machine": it.Machine,
			"own_folder": it.OwnFolder, "name_only": it.NameOnly, "cut": it.Cut,
		}
	}
	return out
}
