package profiles

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// maxAgentEntries bounds the search for sub-agents, since their folder may be a link to anywhere.
const maxAgentEntries = 2000

// AgentFiles say where an agent's custom sub-agents are defined, and how to read one.
type AgentFiles struct {
	Folders []parse.Node // in order of precedence
	Deep    bool         // their sub-folders count too
	// Read takes the name and the text of a Markdown file. It returns no name for one that defines nothing.
	Read func(file, text string) (name string, agent inject.Subagent)
}

// AddSubagents adds the custom sub-agents to the rules. One may take the place of a built-in one.
func (s *Setup) AddSubagents(files AgentFiles) {
	named, room := map[string]inject.Subagent{}, maxAgentEntries
	var search func(folder parse.Node)
	search = func(folder parse.Node) {
		children, _ := folder.ReadDir() // a folder that is missing has none
		for _, child := range children {
			room--
			if room < 0 {
				return
			}
			node := folder.Join(child.Name())
			if files.Deep && child.IsDir() {
				search(node)
			} else if strings.HasSuffix(child.Name(), ".md") {
				data, _ := node.ReadFile() // a file that cannot be read defines nothing
				name, agent := files.Read(child.Name(), strings.TrimPrefix(string(data), reading.BOM))
				if _, taken := named[name]; !taken && name != "" {
					named[name] = agent
				}
			}
		}
	}
	for _, folder := range files.Folders {
		search(folder)
		if room < 0 {
			s.Diagnostics = append(s.Diagnostics, skill.Diagnostic{
				Path: folder.Path(), Code: skill.CodeOverLimit, Severity: skill.Warning, Remedy: "move other files out",
			}.Saying("only the first %d files and folders were searched for sub-agents", maxAgentEntries))
			break
		}
	}
	for name, agent := range s.Rules.Subagents.Named {
		if _, taken := named[name]; !taken {
			named[name] = agent
		}
	}
	s.Rules.Subagents.Named = named
}

// InProject returns a path in the working folder, and in each folder above it up to the project's root.
func (s *Setup) InProject(path string) []parse.Node {
	nodes := []parse.Node{s.Workdir.Join(path)}
	for dir := s.Workdir; len(dir.Path()) > len(s.Project.Path()); {
		dir = dir.Join("..")
		nodes = append(nodes, dir.Join(path))
	}
	return nodes
}

// GrantsTool reports whether a sub-agent's list of tools has a tool. With no list it has all.
func GrantsTool(tools frontmatter.Value, tool string) bool {
	listed := reading.Tools(tools)
	return tools.Missing() || slices.Contains(listed, tool) || slices.Contains(listed, "*")
}
