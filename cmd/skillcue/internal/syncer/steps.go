package syncer

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// An Action is what a [Step] does.
type Action string

// The actions.
const (
	Add    Action = "add"
	Update Action = "update"
	Remove Action = "remove"
	// Edited is an output that someone has changed. It stays as it is, and is drift.
	Edited Action = "edited"
	// Kept is a path that sync should change, and may not. It stays as it is, and is drift.
	Kept Action = "kept"
)

// A Step is one difference between the project and what it should be.
type Step struct {
	Action Action `json:"action"`
	Output
	// Reason says why a path is [Kept], and what a person can do.
	Reason string `json:"reason,omitempty"`

	discard      edit.Change // of the old output, for an update or a removal
	isLastCopy   bool
	isNotOurPath bool
}

const keepOrDelete = "; delete it, or take it out of " + syncfile.Name + " to make it yours"

// IsStuck reports whether the step needs a person.
func (s Step) IsStuck() bool { return s.Action == Edited || s.Action == Kept }

func (s Step) discards() bool { return s.Action == Update || s.Action == Remove }

// findSteps returns the steps from what the project has to the wanted outputs.
func (l *ledger) findSteps(ctx context.Context, wanted map[string]Output, written map[string]*skill.Skill) []Step {
	steps := []Step{}
	for name, o := range wanted {
		if l.isOurs(name) {
			continue
		}
		step := Step{Action: Add, Output: o}
		if l.isTaken(name) {
			step.Action, step.isNotOurPath = Kept, true
			step.Reason = name + " is not sync's, and is in the way of a copy of " + o.From[0] + "; rename either"
		}
		steps = append(steps, step)
	}
	for name, found := range l.found {
		o, isWanted := wanted[name]
		step := Step{Action: Remove, Output: Output{Path: name}}
		switch isAsWanted := isWanted && o.has(found.Entry); {
		case !l.isOurs(name), isAsWanted && o.allows(found.tree["."].Mode):
			continue
		case isAsWanted, isWanted && found.state == untouched:
			step = Step{Action: Update, Output: o}
		case found.state == edited:
			step.Action = Edited
		case found.state == orphaned:
			step.Action, step.Reason, step.isLastCopy = Kept, name+" "+edit.ErrLastCopy.Error()+keepOrDelete, true
		}
		if step.discards() {
			var sources []edit.Source
			for _, source := range l.sourcesOf(ctx, name, written) {
				sources = append(sources, edit.Source{Path: source})
			}
			step.discard = edit.Discard(name, found.tree, sources...)
		}
		steps = append(steps, step)
	}
	slices.SortFunc(steps, func(a, b Step) int { return strings.Compare(a.Path, b.Path) })
	return steps
}

// isTaken reports whether something stands at a path that no step of sync will take away.
func (l *ledger) isTaken(name string) bool {
	_, err := os.Lstat(l.abs(name))
	return !errors.Is(err, fs.ErrNotExist) && !l.isOurs(name) && l.ourLinkAbove(name) == "" && !l.holdsOnlyOutputs(name)
}

// ourLinkAbove returns the output that stands where a folder above name should be, or "".
func (l *ledger) ourLinkAbove(name string) string {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if l.found[dir].state == untouched {
			return dir
		}
	}
	return ""
}

// holdsOnlyOutputs reports whether dir is a folder that would be gone without our unchanged outputs.
func (l *ledger) holdsOnlyOutputs(dir string) bool {
	if !l.isFolderOfOutputs(dir) {
		return false
	}
	tree, err := edit.ReadTree(l.abs(dir))
	return err == nil && !slices.ContainsFunc(tree.Paths(), func(rel string) bool {
		return !tree[rel].Mode.IsDir() && l.found[path.Join(dir, rel)].state != untouched
	})
}

// next returns the record of a project on which the steps have been carried out.
func (l *ledger) next(wanted map[string]Output, steps []Step, opts Options) record {
	next := record{Version: syncfile.Version, Copy: opts.Copy}
	next.Files, next.Sources = map[string][]string{}, map[string][]string{}
	for _, agent := range opts.Agents {
		next.Agents = append(next.Agents, agent.Name)
	}
	for name, o := range wanted {
		next.Files[name], next.Sources[name] = []string{o.entry().Digest()}, o.From
	}
	for _, step := range steps {
		if !step.IsStuck() {
			continue
		}
		delete(next.Files, step.Path)
		delete(next.Sources, step.Path)
		if step.isNotOurPath {
			continue
		}
		next.Files[step.Path] = l.Files[step.Path]
		if step.isLastCopy {
			next.Files[step.Path] = []string{} // so that it does not go once somebody commits it
		}
		if sources := l.Sources[step.Path]; sources != nil {
			next.Sources[step.Path] = sources
		}
	}
	return next
}

// changes returns the plan for the editor, and for each of its first changes the step that it serves.
// Old outputs go first, since a moved text or a new output may need their place.
func (p *Plan) changes() (plan edit.Plan, served []*Step) {
	var additions edit.Plan
	var adding []*Step
	for i := range p.Steps {
		step := &p.Steps[i]
		if step.discards() {
			plan, served = append(plan, step.discard), append(served, step)
		}
		if step.Action == Add || step.Action == Update {
			additions, adding = append(additions, step.change()), append(adding, step)
		}
	}
	served = slices.Concat(served, make([]*Step, len(p.moving)), adding)
	return plan.Then(p.moving...).Then(additions...), served
}

// keepRefused turns each step that the editor would refuse into one that leaves its path alone.
func (p *Plan) keepRefused(ctx context.Context) error {
	for {
		plan, served := p.changes()
		refusals, err := edit.Vet(ctx, p.ledger.project, plan)
		if len(refusals) == 0 {
			return err
		}
		for i, step := range served {
			switch refusal := refusals[i]; {
			case refusal == nil || step != nil && step.IsStuck():
			case step == nil:
				return refusal // the moves were vetted, so something has changed since
			default:
				step.isLastCopy, step.isNotOurPath = errors.Is(refusal, edit.ErrLastCopy), step.Action == Add
				step.Action, step.Reason = Kept, refusal.Error()
				if step.isLastCopy {
					step.Reason += keepOrDelete
				}
			}
		}
		for i := range p.Steps {
			if step := &p.Steps[i]; step.Action == Add && p.isBlocked(step.Path) {
				step.Action, step.isNotOurPath = Kept, true
				step.Reason = step.Path + " cannot be written while an earlier output stays in its place"
			}
		}
	}
}

// isBlocked reports whether a kept output stands above or below a path.
func (p *Plan) isBlocked(name string) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool {
		return s.Action == Kept && (strings.HasPrefix(name, s.Path+"/") || strings.HasPrefix(s.Path, name+"/"))
	})
}

// Apply carries out all of the plan, or none of it. The record owns both the old and the new
// outputs until the end, so that a run after a kill can finish the work.
func (p *Plan) Apply(ctx context.Context, editor *edit.Editor) error {
	file, err := editor.Read(syncfile.Name)
	if err != nil {
		return err
	}
	var plan edit.Plan
	setRecord := func(r record) {
		switch want := r.text(); {
		case want == text.LF(file.Text):
		case want == "":
			plan = plan.Then(edit.Delete(file))
		default:
			plan = plan.Then(edit.Replace(file, want))
			file = plan[len(plan)-1].Written()
		}
	}
	changes, _ := p.changes()
	if len(changes) > 0 {
		setRecord(p.next.with(p.ledger.record))
	}
	plan = plan.Then(changes...)
	setRecord(p.next)
	if err := editor.Apply(ctx, plan, nil); err != nil {
		return err
	}
	for _, name := range p.ledger.paths() {
		editor.RemoveEmptyFolders(name) // a killed run may have left some
	}
	return nil
}
