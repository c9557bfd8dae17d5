package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/hook"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/protocol"
	"github.com/skillcue/skillcue/skill"
)

// An answer is what one agent in use makes of a question.
type answer struct {
	Name string `json:"name"`
	Hook bool   `json:"hook"`
	*protocol.Explanations
	// Losses are the deliveries of the agent's audit that leave something to mend.
	Losses []audit.Delivery `json:"losses"`

	found []skillcue.Explanation
}

// askAgents answers for each agent. meant is the universal profile's answer, for all skills.
func (p *project) askAgents(
	ctx context.Context, agents []skillcue.Profile, q skillcue.Question, meant []skillcue.Explanation,
) (answers []answer, audits []audit.Audit, err error) {
	audits, views, err := audit.Project(ctx, p.opts, agents...)
	if err == nil {
		err = p.flags.advise(ctx, p.opts, audits)
	}
	if err != nil {
		return nil, nil, err
	}
	for i, a := range audits {
		found, err := views[i].NewConversation().Explain(ctx, q)
		if err == nil && a.Hook {
			found, err = p.withHook(ctx, a, q, found, meant)
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", a.Agent, err)
		}
		p.noteMisspellings(found)
		losses := lists.Keep(a.Deliveries, func(d audit.Delivery) bool { return !d.IsSound() })
		answers = append(answers, answer{Name: a.Agent, Hook: a.Hook, Losses: orEmpty(losses), found: found})
	}
	return answers, audits, nil
}

// noteMisspellings adds the misspelt keys that an agent passes over, since it does not know the right ones either.
func (p *project) noteMisspellings(found []skillcue.Explanation) {
	for _, d := range p.Loaded().Diagnostics {
		if d.Code != skill.CodeMisspeltKey {
			continue
		}
		for i, e := range found {
			if e.Source == d.Path && e.Skill != nil && !strings.Contains(e.Detail, d.Message) {
				found[i].Detail += " Note that " + d.Message
			}
		}
	}
}

// withHook puts the universal profile's explanation in the place of the agent's own, for each file
// that the hook delivers on this turn, or would on another.
func (p *project) withHook(
	ctx context.Context, a audit.Audit, q skillcue.Question, found, meant []skillcue.Explanation,
) ([]skillcue.Explanation, error) {
	hosts := hook.Hosts()
	at := slices.IndexFunc(hosts, func(h hook.Host) bool { return h.Name == a.Agent })
	if at < 0 {
		return found, nil
	}
	whole, listed, err := hosts[at].Preview(ctx, p.opts, q)
	for _, e := range meant {
		isOwed := slices.ContainsFunc(a.Deliveries, func(d audit.Delivery) bool {
			return d.Source == e.Source && d.ByHook
		})
		if !whole[e.Source] && (e.Fired || !listed[e.Source] && !isOwed) {
			continue
		}
		if e.Fired {
			e.Detail += " The hook delivers it."
		}
		isSame := func(own skillcue.Explanation) bool { return own.Source == e.Source }
		found = append(slices.DeleteFunc(found, isSame), e)
	}
	return found, err
}

// keepSkill keeps the files that have a name under the universal profile or under one of the agents.
func (p *project) keepSkill(ctx context.Context, r *explained, name string) error {
	named, err := p.NewConversation().Explain(ctx, skillcue.Question{Skill: name})
	for _, a := range r.Agents {
		named = append(named, lists.Keep(a.found, func(e skillcue.Explanation) bool { return e.Name == name })...)
	}
	if refusal, ok := errors.AsType[*skillcue.Error](err); ok && refusal.Code == inject.UnknownSkill && named != nil {
		err = nil
	}
	files := map[string]bool{}
	for _, e := range named {
		files[e.Source] = true
	}
	isNamed := func(e skillcue.Explanation) bool { return files[e.Source] }
	isOfIt := func(d audit.Delivery) bool { return files[d.Source] }
	r.found, r.audits = lists.Keep(r.found, isNamed), keepDeliveries(r.audits, isOfIt)
	for i, a := range r.Agents {
		r.Agents[i].found, r.Agents[i].Losses = lists.Keep(a.found, isNamed), orEmpty(lists.Keep(a.Losses, isOfIt))
	}
	return err
}

// A row is an explanation, with the agents that it holds for.
type row struct {
	skillcue.Explanation
	agents []string
	// isMinor is set on a file that did not load, is no loss, and is for another agent.
	isMinor bool
}

// fold makes one row of the equal answers of several agents. Unless unfold is set, a link to a file
// that the agent has gets no row.
func fold(answers []answer, unfold bool) (rows []row) {
	loaded, index := map[string]bool{}, map[[4]string]int{}
	paths := new(vfs.FS)
	fileOf := func(e skillcue.Explanation) string { return cmp.Or(paths.Real(e.Source), e.Name) }
	for _, a := range answers {
		for _, e := range a.found {
			loaded[e.Source] = loaded[e.Source] || e.Skill != nil
		}
	}
	for _, a := range answers {
		has := map[string]bool{} // by real path
		for _, e := range a.found {
			has[fileOf(e)] = has[fileOf(e)] || e.Skill != nil
		}
		for _, e := range a.found {
			if isLink := e.Reason == inject.Shadowed && has[fileOf(e)]; isLink && !unfold && a.Name != "" {
				continue
			}
			isLost := slices.ContainsFunc(a.Losses, func(d audit.Delivery) bool { return d.Source == e.Source })
			r := row{Explanation: e, isMinor: e.Reason == inject.NotLoaded && loaded[e.Source] && !isLost}
			key := [4]string{fileOf(e), string(e.Reason)}
			if unfold || slices.ContainsFunc(sections, r.isIn) {
				key[2], key[3] = e.Source, e.Detail
			}
			at, isKnown := index[key]
			if !isKnown || a.Name == "" { // one profile's answer has nothing to fold
				at, index[key], rows = len(rows), len(rows), append(rows, r)
			}
			if !slices.Contains(rows[at].agents, a.Name) {
				rows[at].agents = append(rows[at].agents, a.Name)
			}
		}
	}
	return rows
}

func (r row) isIn(s section) bool { return !r.isMinor && slices.Contains(s.reasons, r.Reason) }
