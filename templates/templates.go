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
	HeldCall        Name = "held_call.j2"            // skills that held a call; with none, the note for a further call
	Invocation      Name = "invocation.j2"           // an invoked skill with its folder note
	SlashCommand    Name = "slash_command.j2"        // an Invocation that the user asked for in a message
	AddedSkills     Name = "added_skills.j2"         // skills that joined in mid-conversation
	EditedSkills    Name = "edited_skills.j2"        // skills whose files changed in mid-conversation
	OfferedSkills   Name = "offered_skills.j2"       // skills that fired and did not fit
	RestoredSkills  Name = "restored_skills.j2"      // invoked skills after a compaction
	ToolResult      Name = "tool_result.j2"          // the skill tool's answer, where the skill follows by itself
	RepeatedSkill   Name = "repeated_skill.j2"       // its answer for a skill that the model has already
	EmptyOutput     Name = "empty_output.j2"         // an inline command that printed nothing, under strict rules
	PathIndex       Name = "path_index.j2"           // the path rules that wait for a touch; empty by default
)

var names = []Name{
	RepoContext, AvailableSkills, KeywordInfo, PathInfo, Invocation, SlashCommand, AddedSkills, EditedSkills,
	RestoredSkills, ToolResult, RepeatedSkill, EmptyOutput, PathIndex, HeldCall, OfferedSkills,
}

// A Family names the wording that [New] starts from.
type Family string

// Default is the only family. A profile brings its own files; see [NewWithWording].
const Default Family = "default"

//go:embed default/*.j2
var builtin embed.FS

// Data is what a template gets, each field under its name in lower case. Skills
// is also called triggered_agents, as in OpenHands' own templates.
type Data struct {
	Skills  []Item   // whole bodies
	Listed  []Item   // catalog entries, already escaped as the catalog needs; or other skills that are only named
	Omitted []string // names of skills that did not fit
	Legend  []string // the catalog's lines that belong to no entry
	Tool    string   // the skill tool's name
}

// An Item is a skill as a template sees it: each field in lower case, with "_"
// between words.
type Item struct {
	Name, Title  string
	Description  string
	Trigger      string // the keyword, the globs or the mention
	Content      string
	Location     string // the file
	Folder       string // the file's folder, links not resolved
	RealFolder   string // resolved, and relative to the working folder when inside it
	Place        string // which workspace or machine holds the folder, where that is in doubt
	Machine      string // the label of the machine that holds it; "" is this one
	RealLocation string // the file in its resolved folder
	Note         string // what the profile adds to an invoked skill, such as a list of its files
	OwnFolder    bool   // the folder holds nothing but this skill
	NameOnly     bool   // the catalog has no room for the description
	Cut          bool   // Content is only the start
}

// A Set is one agent's templates with a host's overrides. It is safe for concurrent use.
type Set struct {
	compiled map[Name]func() (*pongo2.Template, error)
	custom   map[Name]bool // those that a profile's wording or the host gave
}

// New returns the default templates, with any file of overrides, which may be nil,
// in the place of the one of its name. It fails if an override does not compile,
// or if overrides holds none of the names.
func New(family Family, overrides fs.FS) (*Set, error) {
	if family != Default {
		return nil, fmt.Errorf("there is no family of templates %q; pass a profile's Wording to NewWithWording", family)
	}
	return NewWithWording(nil, overrides)
}

// Embedded returns a folder of templates that are compiled on first use, so that a program pays
// only for those it renders. A broken one then fails late, so render each in a test.
func Embedded(files embed.FS, folder string) fs.FS {
	sub, _ := fs.Sub(files, folder) // NewWithWording refuses a folder that does not exist
	return embedded{sub}
}

type embedded struct{ fs.FS }

// NewWithWording is [New] with a profile's own templates between the default ones and the overrides.
func NewWithWording(wording, overrides fs.FS) (*Set, error) {
	set := &Set{compiled: map[Name]func() (*pongo2.Template, error){}, custom: map[Name]bool{}}
	for _, name := range names {
		set.compiled[name] = compileOnce(builtin, string(Default)+"/"+string(name))
	}
	if err := set.override(wording); err != nil {
		return nil, fmt.Errorf("the profile's wording: %w", err)
	}
	if err := set.override(overrides); err != nil {
		return nil, err
	}
	return set, nil
}

func (s *Set) override(files fs.FS) error {
	if files == nil {
		return nil
	}
	_, isLazy := files.(embedded)
	found := false
	for _, name := range names {
		if _, err := fs.Stat(files, string(name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		s.compiled[name], s.custom[name], found = compileOnce(files, string(name)), true, true
		if isLazy {
			continue
		}
		if _, err := s.compiled[name](); err != nil {
			return fmt.Errorf("template %s: %w", name, err)
		}
	}
	if !found {
		return fmt.Errorf("the templates folder does not exist, or holds none of %v", names)
	}
	return nil
}

// Replaces reports whether the profile's wording or the host gave the template of that name.
func (s *Set) Replaces(name Name) bool { return s.custom[name] }

func compileOnce(files fs.FS, name string) func() (*pongo2.Template, error) {
	return sync.OnceValues(func() (*pongo2.Template, error) {
		src, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		return compile(src)
	})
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
			"omitted": data.Omitted, "legend": data.Legend, "tool": data.Tool,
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
			"name": it.Name, "title": it.Title, "description": it.Description, "trigger": it.Trigger,
			"content": it.Content, "note": it.Note, "location": it.Location, "real_location": it.RealLocation,
			"folder": it.Folder, "real_folder": it.RealFolder, "place": it.Place, "machine": it.Machine,
			"own_folder": it.OwnFolder, "name_only": it.NameOnly, "cut": it.Cut,
		}
	}
	return out
}
