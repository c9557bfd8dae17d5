package compare

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
)

// A Revision is a project in one state. It has an audit and a view of each agent, in the same order.
type Revision struct {
	Universal *audit.View
	Audits    []audit.Audit
	Views     []*audit.View
}

// A Difference is what a change to a project does to its agents. Its paths start at the project's root.
type Difference struct {
	Agents    []AgentDifference `json:"agents"`
	LostLines []Line            `json:"lost_lines"`
}

// An AgentDifference is what the change does to one agent. The tokens are its standing cost, with its hook's.
type AgentDifference struct {
	Name         string   `json:"name"`
	TokensBefore int      `json:"tokens_before"`
	TokensAfter  int      `json:"tokens_after"`
	Changes      []Change `json:"changes"`
	// Refusal is why the agent no longer starts.
	Refusal string `json:"refusal,omitempty"`
}

// Of returns the changes of one kind.
func (a AgentDifference) Of(kind ChangeKind) []Change {
	return lists.Keep(a.Changes, func(c Change) bool { return c.Kind == kind })
}

// A ChangeKind says what became of a file for an agent.
type ChangeKind string

// The kinds of change.
const (
	Lost     ChangeKind = "lost"
	Rescoped ChangeKind = "rescoped"
	Gained   ChangeKind = "gained"
	Edited   ChangeKind = "edited"
)

// ChangeKinds returns them all, the most pressing first.
func ChangeKinds() []ChangeKind { return []ChangeKind{Lost, Rescoped, Gained, Edited} }

// A Change concerns one file. Before and After say when the agent gets it, and are empty for never.
type Change struct {
	Source string     `json:"source"`
	Kind   ChangeKind `json:"change"`
	Before string     `json:"before,omitempty"`
	After  string     `json:"after,omitempty"`
}

// IsEmpty reports whether the change is nothing to any agent.
func (d Difference) IsEmpty() bool {
	return len(d.LostLines) == 0 && !slices.ContainsFunc(d.Agents, func(a AgentDifference) bool {
		return len(a.Changes) > 0 || a.TokensBefore != a.TokensAfter || a.Refusal != ""
	})
}

// Revisions compares two states of a project, which have the same agents.
func Revisions(ctx context.Context, before, after Revision) (d Difference, err error) {
	for i, is := range after.Audits {
		was := before.Audits[i]
		had, errBefore := textsOf(ctx, before.Views[i], was)
		has, errAfter := textsOf(ctx, after.Views[i], is)
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return d, err
		}
		agent := AgentDifference{
			Name: is.Agent, TokensBefore: was.Tokens + was.HookTokens, TokensAfter: is.Tokens + is.HookTokens,
			Changes: changes(had, has),
		}
		if was.Refusal == "" {
			agent.Refusal = is.Refusal
		}
		d.Agents = append(d.Agents, agent)
	}
	d.LostLines, err = lostLines(ctx, before, after)
	return d, err
}

// A received is a text as an agent gets it.
type received struct{ scope, words string }

// textsOf returns what an agent gets of the project, by file.
func textsOf(ctx context.Context, v *audit.View, a audit.Audit) (map[string]received, error) {
	outcomes, err := v.Outcomes(ctx)
	texts := map[string]received{}
	add := func(s *skill.Skill, scope string) {
		if rel, inside := fspath.Rel(v.Project(), s.Source); inside && s.Source != "" {
			words := strings.ReplaceAll(s.Description+"\n"+s.Body, v.Project(), "")
			texts[rel] = received{scope, strings.Join(strings.Fields(words), " ")}
		}
	}
	for _, s := range v.Inventory.Skills {
		switch status := outcomes[s.Source].Status; {
		case status == audit.Keyword || status == audit.Path:
			add(s, scopeOf(s))
		case status.Loads():
			add(s, string(status))
		}
	}
	for _, d := range lists.Keep(a.Deliveries, func(d audit.Delivery) bool { return d.ByHook }) {
		add(d.Skill, scopeOf(d.Skill)+", by the hook")
	}
	return texts, err
}

func scopeOf(s *skill.Skill) string {
	triggers := slices.Concat(s.Paths, s.Triggers, s.TriggerPatterns, s.TriggerBefore)
	if s.Kind == skill.Always || len(triggers) == 0 {
		return string(s.Kind)
	}
	return "on " + strings.Join(slices.Sorted(slices.Values(triggers)), ", ")
}

// changes pairs the files by path, and the rest by text. So a file that only moved is no change.
func changes(had, has map[string]received) []Change {
	gone := map[string][]string{} // by their words
	for _, source := range slices.Sorted(maps.Keys(had)) {
		if has[source].scope == "" {
			gone[had[source].words] = append(gone[had[source].words], source)
		}
	}
	all := []Change{}
	for _, source := range slices.Sorted(maps.Keys(has)) {
		was, is := had[source], has[source]
		if moved := gone[is.words]; was.scope == "" && len(moved) > 0 {
			was, gone[is.words] = had[moved[0]], moved[1:]
		}
		switch {
		case was.scope == "":
			all = append(all, Change{source, Gained, "", is.scope})
		case was.scope != is.scope:
			all = append(all, Change{source, Rescoped, was.scope, is.scope})
		case was.words != is.words:
			all = append(all, Change{source, Edited, was.scope, is.scope})
		}
	}
	for _, source := range slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(gone))...))) {
		all = append(all, Change{source, Lost, had[source].scope, ""})
	}
	return all
}
