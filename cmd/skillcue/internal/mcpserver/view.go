package mcpserver

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/skill"
)

// A view is what the server offers between two reloads. It never changes.
type view struct {
	conv         *skillcue.Conversation // serves invocations
	instructions string
	opening      string    // the always-on skills and the catalog, whole
	tool         *mcp.Tool // the skill tool, with the catalog
	prompts      map[string]*mcp.Prompt
	shelf        shelf
	resources    map[string]*mcp.Resource // each SKILL.md, by URI
}

func (s *server) newView(ctx context.Context) (*view, error) {
	v := &view{
		conv: s.skills.NewConversation(), prompts: map[string]*mcp.Prompt{}, resources: map[string]*mcp.Resource{},
	}
	for _, path := range s.revealers {
		if _, err := v.conv.Touch(ctx, path); err != nil {
			return nil, err
		}
	}
	system, err := v.conv.System(ctx)
	if err != nil {
		return nil, err
	}
	members, err := v.conv.Members(ctx)
	if err != nil {
		return nil, err
	}
	for _, d := range slices.Concat(s.skills.Loaded().Diagnostics, system.Diagnostics) {
		if d.Severity != skill.Info {
			s.log.once(d.String())
		}
	}

	tool, _ := v.conv.Tool()
	v.tool = toolOf(tool)

	var offered []*skill.Skill
	for _, m := range members {
		if m.Skill.Format == skill.Instructions {
			continue // AGENTS.md and its kin are in the instructions
		}
		offered = append(offered, m.Skill)
		if m.ByUser {
			v.prompts[m.Name] = s.promptOf(m)
		}
	}
	v.shelf = newShelf(offered, s.limits)
	v.describe(system, s.log.once)
	for _, b := range v.shelf {
		r := &mcp.Resource{URI: b.uri(mainFile), Name: b.name, Description: describe(b.skill), MIMEType: markdown}
		v.resources[r.URI] = r
		for _, note := range cuts(b.skill) {
			s.log.once(note)
		}
	}
	return v, nil
}

// publish makes next the current view. The SDK notifies the client of each list
// that is touched, so only what differs is.
func (s *server) publish(next *view) {
	last := cmp.Or(s.view.Swap(next), &view{})
	if !reflect.DeepEqual(last.tool, next.tool) {
		s.mcp.AddTool(next.tool, s.invoke)
	}
	update(last.prompts, next.prompts, func(p *mcp.Prompt) { s.mcp.AddPrompt(p, s.getPrompt) }, s.mcp.RemovePrompts)
	addResource := func(r *mcp.Resource) { s.mcp.AddResource(r, s.readResource) }
	update(last.resources, next.resources, addResource, s.mcp.RemoveResources)
}

func update[T any](last, next map[string]*T, add func(*T), remove func(...string)) {
	for key, item := range next {
		if !reflect.DeepEqual(last[key], item) {
			add(item)
		}
	}
	for key := range last {
		if next[key] == nil {
			remove(key)
		}
	}
}
