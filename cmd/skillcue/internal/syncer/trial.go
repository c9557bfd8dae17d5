package syncer

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/mirror"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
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
	obstacles map[need]obstacle
	off       map[need]string // why it must not be met
	ledger    *ledger
	// prior are the outputs from before the moves, and metByMoves what only the proposed moves would mend.
	prior      []Output
	metByMoves map[need]bool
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
	t.outputs, t.obstacles = nil, map[need]obstacle{}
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
			if err := t.keepInOrder(ctx, i, candidates); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepInOrder tries the outputs that are there already before the new ones, which must not crowd them out.
// Of the new ones the shortest descriptions come first, so that a catalog takes as many as it can.
func (t *trial) keepInOrder(ctx context.Context, agent int, candidates []Output) error {
	if err := t.keep(ctx, agent, lists.Keep(candidates, t.isThere)); err != nil {
		return err
	}
	fresh := lists.Keep(candidates, func(o Output) bool { return !t.isThere(o) && t.noRoom(agent, o).why == "" })
	slices.SortStableFunc(fresh, func(a, b Output) int { return a.listed - b.listed })
	return t.keep(ctx, agent, fresh)
}

// isThere reports whether an earlier sync wrote a candidate, or a link in its place.
func (t *trial) isThere(o Output) bool {
	isPrior := slices.ContainsFunc(t.prior, func(prior Output) bool { return prior.Path == o.Path })
	l := t.ledger
	return isPrior || l.isOurs(o.Path) || l.ourLinkAbove(o.Path) != "" || l.holdsOnlyOutputs(o.Path)
}

// noRoom returns the obstacle of a candidate's text if that is the agent's own catalog, and else a zero one.
func (t *trial) noRoom(agent int, o Output) obstacle {
	name := t.audits[agent].Agent
	if found := t.obstacles[need{name, o.From[0]}]; found.full == name {
		return found
	}
	return obstacle{}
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
			t.obstruct(agent, o, obstacle{why: takenMessage(o.Path)}, false)
		}
		return true
	})
}

// takenMessage is the same for all files of one place, so that they are shown together.
func takenMessage(name string) string {
	if place, _, found := cutPlace(name); found {
		return "its name is taken in " + place
	}
	return name + " is taken"
}

func (t *trial) obstruct(agent int, o Output, why obstacle, isFinal bool) {
	for _, source := range o.From {
		if key := (need{t.audits[agent].Agent, source}); isFinal || t.obstacles[key].why == "" {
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
	harms, helped := t.objections(audits, t.isThere(candidates[0])), t.helped(agent, audits)
	for source, why := range t.turnedOn(views, audits) {
		harms[source] = obstacle{why: why}
	}
	// A limit on all skills together is a full catalog too. Else each skill past it would get a trial of its own.
	refusal := views[agent].Refusal
	if refusal != nil && refusal.Code == inject.OverLimit && t.views[agent].Refusal == nil {
		over := harms[""]
		over.full = audits[agent].Agent
		harms[""] = over
	}
	now := bySource(audits[agent])
	useful := slices.DeleteFunc(slices.Clone(candidates), func(o Output) bool {
		for _, source := range o.From {
			if harms[source].why != "" && now[filepath.Join(t.Root, source)].Verdict != audit.Lost {
				t.obstruct(agent, o, harms[source], true)
			}
		}
		isInVain := func(source string) bool { return harms[source].why != "" || !helped[source] }
		return slices.ContainsFunc(o.From, isInVain)
	})
	if len(useful) == len(candidates) && len(harms) == 0 {
		t.views, t.audits, t.outputs = views, audits, append(t.outputs, candidates...)
		return nil
	}
	if err := t.takeBack(candidates); err != nil {
		return err
	}
	half := len(useful) / 2
	switch {
	case len(useful) < len(candidates):
		return t.keep(ctx, agent, useful)
	case half == 0: // it harms another text than its own
		t.obstruct(agent, useful[0], harms[slices.Min(slices.Collect(maps.Keys(harms)))], true)
		return nil
	}
	err = t.keep(ctx, agent, useful[:half])
	if t.noRoom(agent, useful[half-1]).why == "" {
		err = errors.Join(err, t.keep(ctx, agent, useful[half:]))
	}
	// What comes after a skill that has no room is longer, and has none either. The figures of
	// the largest trial say how much room all of them need.
	isFull := false
	for _, o := range useful {
		isFull = isFull || t.noRoom(agent, o).why != ""
		if isFull && harms[""].full == t.audits[agent].Agent {
			t.obstruct(agent, o, harms[""], true)
		}
	}
	return err
}

// harms returns how the agents are worse off in the audits than they are now. Sync also counts
// a text that it would bring only in part.
func (t *trial) harms(audits []audit.Audit, renamed map[string]string) []audit.Harm {
	harms := audit.Harms(t.audits, audits, renamed)
	for i, a := range audits {
		now := bySource(a)
		for _, had := range t.audits[i].Deliveries {
			has := now[cmp.Or(renamed[had.Source], had.Source)]
			if had.Verdict == audit.Lost && has.Shortfall.Cause != "" {
				harms = append(harms, audit.Harm{Agent: a.Agent, Source: had.Source, Kind: audit.Shortened, After: has})
			}
		}
	}
	return harms
}

// objections says for each file how an addition would harm some agent, and under "" what no one file is to
// blame for. An output that is there already cuts nothing newly, and to take it away would be the greater harm.
func (t *trial) objections(audits []audit.Audit, isThere bool) map[string]obstacle {
	objections := map[string]obstacle{}
	for _, h := range t.harms(audits, nil) {
		source := t.rel(h.Source)
		if h.Kind == audit.Refused || h.Kind == audit.Shortened && h.After.Shortfall.IsOfBudget {
			source = ""
		}
		if h.Kind != audit.Shortened || !isThere {
			objections[source] = t.obstacleOf(h, "an addition")
		}
	}
	return objections
}

// obstacleOf says what harm a change, such as "an addition", would do.
func (t *trial) obstacleOf(h audit.Harm, change string) obstacle {
	switch short := h.After.Shortfall; {
	case h.Kind == audit.Refused:
		return obstacle{why: "after " + change + ", " + h.String()}
	case h.Kind == audit.Doubled:
		return obstacle{why: change + " would give it to " + h.Agent + " twice"}
	case h.Kind == audit.Shortened && short.IsOfBudget:
		return obstacle{change + " would put the catalog of " + h.Agent + " over its budget", short.Remedy, h.Agent}
	case h.Kind == audit.Shortened:
		why := h.Agent + " would get only a part: " + cmp.Or(short.Cause, h.Cause)
		return obstacle{why: why, decision: short.Remedy}
	case h.After.Verdict == "":
		return obstacle{why: change + " would hide " + t.rel(h.Source) + " from " + h.Agent}
	}
	return obstacle{why: "after " + change + ", under " + h.Agent + ", " + h.Cause}
}

// helped returns the files that an agent has as they were meant, or at least in its catalog.
func (t *trial) helped(agent int, audits []audit.Audit) map[string]bool {
	helped := map[string]bool{}
	for _, d := range audits[agent].Deliveries {
		isListed := d.Verdict == audit.Rescoped && !d.Widened && d.Skill.Format == skill.AgentSkill
		helped[t.rel(d.Source)] = d.Verdict == audit.Once || d.Verdict == audit.Cut || isListed || d.Unheld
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

// outside returns audits with the project's paths in place of the overlay's.
func (t *trial) outside(audits []audit.Audit) []audit.Audit {
	for n, a := range audits {
		audits[n].Refusal = t.OutOf(a.Refusal)
		for i := range a.Deliveries {
			d := &a.Deliveries[i]
			d.Source, d.Cause, d.Remedy.Text = t.Out(d.Source), t.OutOf(d.Cause), t.OutOf(d.Remedy.Text)
			d.Remedy.Obstacle = t.OutOf(d.Remedy.Obstacle)
			for j, carrier := range d.Carriers {
				d.Carriers[j] = t.Out(carrier)
			}
		}
	}
	return audits
}
