package inject

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// Delivery says how selected on-demand skills reach the model.
type Delivery string

// The deliveries.
const (
	OnDemand Delivery = "on-demand" // listed in the catalog, and served by the skill tool
	Inline   Delivery = "inline"    // whole, in the system prompt
)

func (d Delivery) check() error {
	if d != "" && d != OnDemand && d != Inline {
		return refuse(BadRequest, "unknown delivery %q: use %s or %s", d, OnDemand, Inline)
	}
	return nil
}

// A Selection is the skills that a conversation uses. Instruction files, such as
// AGENTS.md, apply whatever is selected.
type Selection struct {
	IDs      []skill.ID // in the prompt's order; nil means all that are available, and empty none
	Delivery Delivery   // if empty, as before; at first OnDemand
}

func (st *state) choose(sel Selection) {
	st.delivery = cmp.Or(sel.Delivery, st.delivery, OnDemand)
	st.selected, st.isChosen = nil, nil
	if sel.IDs == nil {
		return
	}
	st.selected, st.isChosen = []skill.ID{}, map[skill.ID]bool{}
	for _, id := range sel.IDs {
		if !st.isChosen[id] {
			st.selected, st.isChosen[id] = append(st.selected, id), true
		}
	}
}

// Selection returns what is selected now.
func (c *Conversation) Selection() Selection {
	st := c.load()
	return Selection{IDs: slices.Clone(st.selected), Delivery: st.delivery}
}

// Select changes the selection. Once System has been called, the system prompt
// keeps its opening skills: those that join later are returned here, to go into
// the conversation in place. A skill that leaves is gone from the next System, and
// an opening skill that is selected again is back in it. Before that first call, a
// faulty selection is for System to report.
//
// Nil IDs select all. To change the delivery alone, start from [Conversation.Selection].
func (c *Conversation) Select(ctx context.Context, sel Selection) (Result, error) {
	if err := sel.Delivery.check(); err != nil {
		return Result{}, err
	}
	return c.update(ctx, c.lib.current.Load(), func(t *turn) error {
		t.result.Placement = InOwnMessage
		t.fixOpening()
		if sel.Delivery != "" && sel.Delivery != t.delivery {
			t.delivered, t.held = nil, nil // they arrived in the other form
		}
		t.choose(sel)
		if !t.opened {
			return nil
		}
		active, err := t.active()
		if err != nil {
			return err
		}
		return t.deliver(active)
	})
}

// fixOpening makes what the system prompt shows now the opening set, unless there is one.
func (t *turn) fixOpening() {
	if t.opened && t.opening == nil {
		shown, _ := t.active()
		t.opening = ids(shown)
	}
}

func (t *turn) stable() bool {
	return t.cfg.StablePrompt || t.cfg.Rules.Selection.Stable || t.selected != nil || t.opening != nil
}

func ids(skills []*skill.Skill) []skill.ID {
	out := make([]skill.ID, len(skills))
	for i, s := range skills {
		out[i] = s.ID
	}
	return out
}

func setOf(ids []skill.ID) map[skill.ID]bool {
	set := make(map[skill.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}

// active returns the selected skills in the prompt's order, and the first fault
// of the selection. The skills are of use even with a fault.
func (t *turn) active() (skills []*skill.Skill, fault error) {
	fail := func(code ErrorCode, format string, args ...any) { fault = cmp.Or(fault, refuse(code, format, args...)) }
	names := map[string]*skill.Skill{}
	add := func(s *skill.Skill) {
		skills = append(skills, s)
		if namesake := names[s.Name]; namesake != nil {
			fail(DuplicateSkill,
				"the selected skills %s and %s are both called %q; select one of them, or deliver inline",
				namesake.ID, s.ID, s.Name)
		} else if t.cfg.Rules.Selection.UniqueNames && t.delivery == OnDemand {
			names[s.Name] = s
		}
	}
	for _, s := range t.snap.Skills {
		if t.chosen(s) && !t.isChosen[s.ID] {
			add(s)
		}
	}
	for _, id := range t.selected {
		switch s := t.snap.byID[id]; {
		case s == nil && !strings.Contains(string(id), "/"):
			fail(DanglingSkill, "the selected skill %s is no id; an id starts with its level, as in workspace-1/%[1]s",
				id)
		case s == nil:
			fail(DanglingSkill, "the selected skill %s was renamed, moved, deleted or disabled; deselect it", id)
		case s.Unavailable != "":
			fail(UnavailableSkill, "the selected skill %s is unavailable: %s; repair or deselect it", id, s.Unavailable)
		default:
			add(s)
		}
	}
	return skills, fault
}

// split parts the skills that the system prompt holds from the later additions.
func (t *turn) split(active []*skill.Skill) (opening, later []*skill.Skill) {
	if t.opening == nil {
		return active, nil
	}
	opens := setOf(t.opening)
	for _, s := range active {
		if opens[s.ID] {
			opening = append(opening, s)
		} else {
			later = append(later, s)
		}
	}
	return opening, later
}

// mayHaveUpdates reports whether a reload may have added or edited skills that the model should hear of.
func (st *state) mayHaveUpdates(snap *snapshot) bool {
	return (st.opening != nil || len(st.versions) > 0) && st.announced != snap.generation
}

// announce delivers what a reload added or edited. A faulty selection is for System to report.
func (t *turn) announce() error {
	if !t.mayHaveUpdates(t.snap) {
		return nil
	}
	if t.opening == nil {
		t.announced = t.snap.generation
		t.deliverEdits(t.edits())
		return nil
	}
	active, _ := t.active()
	return t.deliver(active)
}

func (t *turn) deliver(active []*skill.Skill) error {
	_, later := t.split(active)
	if err := t.checkLimits(active, later); err != nil {
		return err
	}
	had := setOf(t.delivered)
	t.delivered, t.announced = ids(later), t.snap.generation
	later = slices.DeleteFunc(later, func(s *skill.Skill) bool { return had[s.ID] })
	for _, s := range later {
		t.result.Delivered = append(t.result.Delivered, s.Name)
	}
	block, parts := t.additions(later)
	t.addBlock(block, parts...)
	for _, part := range parts {
		t.noteVersion(part.Skill)
	}
	t.deliverEdits(t.edits())
	return nil
}

func (t *turn) additions(skills []*skill.Skill) (string, []Part) {
	bodies, parts := t.bodies(skills)
	entries := t.entries(skills)
	if len(bodies)+len(entries) == 0 {
		return "", nil
	}
	block := t.render(templates.AddedSkills, templates.Data{Skills: bodies, Listed: t.listItems(entries)})
	return block, append(parts, listedParts(entries)...)
}

func (t *turn) checkLimits(active, later []*skill.Skill) error {
	if t.cfg.Rules.Selection.MaxBytes == 0 {
		return nil
	}
	served := 0
	for _, s := range active {
		if !t.inPrompt(s) {
			served += len(s.Body)
		}
	}
	block, _ := t.additions(later)
	return cmp.Or(t.checkBytes("the selected skills' bodies", served),
		t.checkBytes("the skills added in mid-conversation", len(block)))
}

func (t *turn) checkBytes(what string, size int) error {
	if limit := t.cfg.Rules.Selection.MaxBytes; limit > 0 && size > limit {
		return refuse(OverLimit, "%s come to %d bytes, over the agent's limit of %d; select fewer skills",
			what, size, limit)
	}
	return nil
}
