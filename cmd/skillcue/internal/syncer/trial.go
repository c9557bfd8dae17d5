package syncer

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A trial is an overlay on which additions are tried.
type trial struct {
	*mirror.Overlay
	opts Options

	base    *audit.View // what people wrote, with no output of ours
	views   []*audit.View
	audits  []audit.Audit
	outputs []Output
	// obstacles says why the last addition for an agent and a file was not kept.
	obstacles map[need]string
	off       map[need]string // why it must not be met
	ledger    *ledger
	// pending writes the moved texts, which the overlay has and the project has not.
	pending edit.Plan
}

// A need is a file, by its path from the project, that an agent should have.
type need struct{ agent, source string }

// start audits the project as it stands, and takes our outputs out of the overlay.
func (t *trial) start(ctx context.Context, plan *Plan) (err error) {
	views, err := t.LookAll(ctx, t.opts.Load, t.opts.Agents...)
	if err != nil {
		return err
	}
	err = t.Remove(syncfile.Name) // it would take a new output for the one that it lists
	for _, path := range t.ledger.paths() {
		// A missing output may have left an empty folder, which goes too.
		_, absence := t.Files.Lstat(filepath.Join(t.Root, path))
		if t.ledger.isOurs(path) || errors.Is(absence, fs.ErrNotExist) && t.isDirect(path) {
			err = errors.Join(err, t.Remove(path))
		}
	}
	if err := errors.Join(err, t.rebase(ctx)); err != nil {
		return err
	}
	plan.Before, err = audit.Audits(ctx, t.base, views...)
	return errors.Join(err, t.findOff(ctx))
}

// isDirect reports whether no link is above a path. Below one, a relative link would lead
// elsewhere, and a file would land in someone's folder.
func (t *trial) isDirect(name string) bool {
	dir := filepath.Join(t.Root, path.Dir(name))
	return t.Files.Real(dir) == dir
}

// rebase takes all that the overlay holds for what people wrote.
func (t *trial) rebase(ctx context.Context) (err error) {
	t.outputs, t.obstacles = nil, map[need]string{}
	views, err := t.LookAll(ctx, t.opts.Load, skillcue.Universal())
	if err != nil {
		return err
	}
	t.base = views[0]
	t.views, t.audits, err = t.audit(ctx)
	return err
}

func (t *trial) audit(ctx context.Context) ([]*audit.View, []audit.Audit, error) {
	views, err := t.LookAll(ctx, t.opts.Load, t.opts.Agents...)
	if err != nil {
		return nil, nil, err
	}
	audits, err := audit.Audits(ctx, t.base, views...)
	return views, audits, err
}

func (t *trial) rel(path string) string {
	rel, _ := fspath.Rel(t.Root, path)
	return rel
}

// addAll tries each way, from the cheapest on, for every agent that still lacks something.
// Agents that read the shared places come first, since one addition there may serve them all.
func (t *trial) addAll(ctx context.Context) error {
	order := make([]int, len(t.views))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(t.views[a].Places()) - len(t.views[b].Places()) })
	for _, i := range order {
		for _, way := range t.ways(t.views[i]) {
			candidates, err := t.permitted(ctx, i, t.free(i, way(t.lacking(i))))
			if err != nil {
				return err
			}
			if err := t.keep(ctx, i, candidates); err != nil {
				return err
			}
		}
	}
	return nil
}

// lacking returns what an agent never comes across. A file that it finds and refuses is for lint to mend.
func (t *trial) lacking(agent int) (skills []*skill.Skill) {
	for _, d := range t.audits[agent].Deliveries {
		if d.Verdict == audit.Lost && (d.Code == "" || d.Code == skill.CodeNotRead || d.Code == skill.CodeShadowed) {
			skills = append(skills, d.Skill)
		}
	}
	return skills
}

// free returns the candidates whose place holds nothing of anyone else's.
func (t *trial) free(agent int, candidates []Output) []Output {
	taken := map[string]bool{}
	return slices.DeleteFunc(candidates, func(o Output) bool {
		_, err := t.Files.Lstat(filepath.Join(t.Root, o.Path))
		isFree := errors.Is(err, fs.ErrNotExist) && !taken[o.Path] && !t.ledger.isTaken(o.Path)
		if isFree && isOutputPath(o.Path) && t.isDirect(o.Path) {
			taken[o.Path] = true
			return false
		}
		isThere := func(source string) bool { return source == o.Path || path.Dir(source) == o.Path }
		if !slices.ContainsFunc(o.From, isThere) {
			t.obstruct(agent, o, takenMessage(o.Path), false)
		}
		return true
	})
}

// takenMessage is the same for all files of one place, so that they are shown together.
func takenMessage(name string) string {
	for _, place := range legacy.Places() {
		if strings.Contains("/"+name, "/"+place.Path+"/") {
			return "its name is taken in " + place.Path
		}
	}
	return name + " is taken"
}

func (t *trial) obstruct(agent int, o Output, why string, isFinal bool) {
	for _, source := range o.From {
		if key := (need{t.audits[agent].Agent, source}); isFinal || t.obstacles[key] == "" {
			t.obstacles[key] = why
		}
	}
}

func (t *trial) put(outputs []Output) (err error) {
	for _, o := range outputs {
		if o.Link != "" {
			err = errors.Join(err, t.Link(o.Path, o.Link))
		} else {
			err = errors.Join(err, t.Write(o.Path, o.text))
		}
	}
	return err
}

func (t *trial) takeBack(outputs []Output) (err error) {
	for _, o := range outputs {
		err = errors.Join(err, t.Remove(o.Path))
	}
	return err
}

// keep adds those of the candidates that help one agent and harm none.
func (t *trial) keep(ctx context.Context, agent int, candidates []Output) error {
	if len(candidates) == 0 {
		return nil
	}
	if err := t.put(candidates); err != nil {
		return err
	}
	views, audits, err := t.audit(ctx)
	if err != nil {
		return err
	}
	harms, helped := t.objections(audits), t.helped(agent, audits)
	maps.Copy(harms, t.turnedOn(views, audits))
	now := bySource(audits[agent])
	useful := slices.DeleteFunc(slices.Clone(candidates), func(o Output) bool {
		for _, source := range o.From {
			if harms[source] != "" && now[filepath.Join(t.Root, source)].Verdict != audit.Lost {
				t.obstruct(agent, o, harms[source], true)
			}
		}
		return slices.ContainsFunc(o.From, func(source string) bool { return harms[source] != "" || !helped[source] })
	})
	if len(useful) == len(candidates) && len(harms) == 0 {
		t.views, t.audits, t.outputs = views, audits, append(t.outputs, candidates...)
		return nil
	}
	if err := t.takeBack(candidates); err != nil {
		return err
	}
	switch half := len(useful) / 2; {
	case len(useful) < len(candidates):
		return t.keep(ctx, agent, useful)
	case half == 0: // it harms another text than its own
		t.obstruct(agent, useful[0], slices.Min(slices.Collect(maps.Values(harms))), true)
		return nil
	default:
		return errors.Join(t.keep(ctx, agent, useful[:half]), t.keep(ctx, agent, useful[half:]))
	}
}

// harms returns how the agents are worse off in the audits than they are now. A full catalog is
// no harm: the agent has to be given the skills before anyone can choose among them.
func (t *trial) harms(audits []audit.Audit, renamed map[string]string) []audit.Harm {
	isAccepted := func(h audit.Harm) bool { return h.Kind == audit.Shortened }
	return slices.DeleteFunc(audit.Harms(t.audits, audits, renamed), isAccepted)
}

// objections says for each file how an addition would harm some agent.
func (t *trial) objections(audits []audit.Audit) map[string]string {
	objections := map[string]string{}
	for _, h := range t.harms(audits, nil) {
		switch source := t.rel(h.Source); {
		case h.Kind == audit.Refused:
			objections[""] = "after an addition, " + h.String()
		case h.Kind == audit.Doubled:
			objections[source] = "an addition would give it to " + h.Agent + " twice"
		case h.After.Verdict == "":
			objections[source] = "an addition would hide " + source + " from " + h.Agent
		default:
			objections[source] = "after an addition, under " + h.Agent + ", " + h.Cause
		}
	}
	return objections
}

// helped returns the files that an agent has as they were meant, or at least in its catalog.
func (t *trial) helped(agent int, audits []audit.Audit) map[string]bool {
	helped := map[string]bool{}
	for _, d := range audits[agent].Deliveries {
		isListed := d.Verdict == audit.Rescoped && !d.Widened && d.Skill.Format == skill.AgentSkill
		helped[t.rel(d.Source)] = d.Verdict == audit.Once || d.Verdict == audit.Cut || isListed
	}
	return helped
}

func bySource(a audit.Audit) map[string]audit.Delivery {
	deliveries := map[string]audit.Delivery{}
	for _, d := range a.Deliveries {
		deliveries[d.Source] = d
	}
	return deliveries
}

// isUnread reports whether an agent lacks a text for where or what it is, and not for a fault in it.
func isUnread(d audit.Delivery) bool {
	return d.Verdict == audit.Lost && (!d.Faulty || d.Code == skill.CodeNotRead)
}

// explained returns the audits with what sync has learnt in place of the advice to run it.
func (t *trial) explained(moves []Move) []audit.Audit {
	for _, a := range t.audits {
		for i, d := range a.Deliveries {
			source := t.rel(d.Source)
			if obstacle := t.obstacles[need{a.Agent, source}]; obstacle != "" && isUnread(d) {
				d.Cause += ", and " + obstacle
			}
			if at := slices.IndexFunc(moves, func(m Move) bool { return m.From == source }); at >= 0 && !d.IsSound() {
				d.Remedy = audit.Remedy{Action: audit.Move}
			} else if d.Remedy.Offers(audit.Sync, audit.Move) {
				d.Remedy = d.HookRemedy(a.Agent)
			}
			a.Deliveries[i] = d
		}
	}
	return t.audits
}

// outside returns audits with the project's paths in place of the overlay's.
func (t *trial) outside(audits []audit.Audit) []audit.Audit {
	for n, a := range audits {
		audits[n].Refusal = t.OutOf(a.Refusal)
		for i := range a.Deliveries {
			d := &a.Deliveries[i]
			d.Source, d.Cause, d.Remedy.Text = t.Out(d.Source), t.OutOf(d.Cause), t.OutOf(d.Remedy.Text)
			for j, carrier := range d.Carriers {
				d.Carriers[j] = t.Out(carrier)
			}
		}
	}
	return audits
}
