package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A View is one profile's run over a project, up to the opening prompt. It is for one goroutine.
type View struct {
	*skillcue.Skills
	Inventory skill.Inventory
	Prompt    skillcue.Prompt
	// Refusal is why the agent would not start a conversation with all these skills, or nil.
	Refusal *skillcue.Error

	conversation *skillcue.Conversation
	opts         skillcue.Options // its Cache is shared with the views that were made together, and may be nil
	followsLinks bool             // the agent itself follows a link out of the project

	known, met map[string]Outcome // once they have been asked for
	listings   map[skill.ID]inject.Listing
	places     []legacy.Place
	// asBase holds what audits against this view have found, so that each is worked out once.
	asBase memo.Memo
	// judged is its last audit, which the view judgedBy was the base of.
	judged   Audit
	judgedBy *View
}

// LookAll is [Look] for each profile. Each file is read once, so no view shows a later change.
func LookAll(ctx context.Context, opts skillcue.Options, profiles []skillcue.Profile) (views []*View, err error) {
	opts.Cache = cmp.Or(opts.Cache, new(vfs.FS))
	for _, profile := range profiles {
		view, err := Look(ctx, opts, profile)
		if err != nil {
			return nil, fmt.Errorf("profile %s: %w", profile.Name, err)
		}
		views = append(views, view)
	}
	return views, nil
}

// Look runs a profile as it is really installed: the agent's bundled skills take
// names and budget. It differs from the agent in one way: a file
// outside the project is named, and never read.
func Look(ctx context.Context, opts skillcue.Options, profile skillcue.Profile) (*View, error) {
	opts.Profile, opts.Observe = profile, nil
	opts.Unconfined = false
	opts.Bundled = true
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	v := &View{Skills: skills, conversation: skills.NewConversation(), opts: opts}
	v.followsLinks = !profile.Layout.Confine
	v.Inventory, err = skills.List(ctx)
	if err != nil {
		return nil, err
	}
	v.Prompt, err = v.conversation.System(ctx)
	var refused bool
	v.Refusal, refused = errors.AsType[*skillcue.Error](err)
	if !refused {
		return v, err
	}
	if v.Refusal.Code == inject.DuplicateSkill {
		// The user has to choose between twins. The rest is predicted for the first of each name.
		if _, err := v.conversation.Select(ctx, firstOfEachName(v.Inventory.Skills)); err == nil {
			v.Prompt, _ = v.conversation.System(ctx) // one refusal is enough to report
		}
	}
	return v, ctx.Err()
}

func firstOfEachName(skills []*skill.Skill) (sel skillcue.Selection) {
	taken := map[string]bool{}
	for _, s := range skills {
		if !taken[s.Name] && s.Unavailable == "" {
			taken[s.Name], sel.IDs = true, append(sel.IDs, s.ID)
		}
	}
	return sel
}

// Sources returns every file that the profile found, loaded or not, but for those that it
// takes for no skill at all.
func (v *View) Sources() []string {
	var sources []string
	for _, s := range v.Inventory.Skills {
		sources = append(sources, s.Source)
	}
	for _, s := range v.Inventory.Skipped {
		if s.Reason != skill.NotRead || s.Cause.Code != "" {
			sources = append(sources, s.Source)
		}
	}
	return slices.DeleteFunc(sources, func(source string) bool { return source == "" })
}

// Outcomes returns what became of each file that the profile found, by its path. The map must not be changed.
func (v *View) Outcomes(ctx context.Context) (map[string]Outcome, error) {
	if v.known != nil {
		return v.known, nil
	}
	met, err := v.outcomesOfMet(ctx)
	if err != nil {
		return nil, err
	}
	v.known = maps.Clone(met)
	for _, s := range v.Unread(ctx, v.Inventory) {
		v.known[s.Source] = v.skipped(s)
	}
	return v.known, nil
}

// outcomesToJudge spares the walk for unread files where it can. One matters only as the target of a personal link.
func (v *View) outcomesToJudge(ctx context.Context) (map[string]Outcome, error) {
	isOutside := func(s *skill.Skill) bool { return s.Source != "" && !fspath.Within(v.Project(), s.Source) }
	if !v.opts.NoHome && slices.ContainsFunc(v.Inventory.Skills, isOutside) {
		return v.Outcomes(ctx)
	}
	return v.outcomesOfMet(ctx)
}

// outcomesOfMet is [View.Outcomes] without the files that the profile never comes across.
func (v *View) outcomesOfMet(ctx context.Context) (map[string]Outcome, error) {
	if v.met != nil {
		return v.met, nil
	}
	reasons, err := v.conversation.AtRest(ctx, v.Inventory.Skills)
	if err != nil {
		return nil, err
	}
	listed := v.listed()
	faults := map[string][]string{}
	for _, diagnostics := range [][]skill.Diagnostic{v.Inventory.Diagnostics, v.Prompt.Diagnostics} {
		for _, d := range diagnostics {
			faults[d.Path] = append(faults[d.Path], d.Message)
		}
	}
	all := make(map[string]Outcome, len(v.Inventory.Skipped)+len(v.Inventory.Skills))
	for _, s := range v.Inventory.Skipped {
		all[s.Source] = v.skipped(s)
	}
	for i, s := range v.Inventory.Skills {
		o := v.loaded(s, reasons[i], listed[s.ID])
		for _, message := range faults[s.Source] {
			if message != s.Unavailable {
				o.Reason, o.Fault = o.Reason+"; "+message, true
			}
		}
		all[s.Source] = o
	}
	delete(all, "") // skills built in code
	v.met = all
	return all, nil
}

func (v *View) listed() map[skill.ID]inject.Listing {
	if v.listings == nil {
		v.listings = make(map[skill.ID]inject.Listing, len(v.Prompt.Listed))
		for _, l := range v.Prompt.Listed {
			v.listings[l.Skill.ID] = l
		}
	}
	return v.listings
}

func (v *View) skipped(s skill.Skipped) Outcome {
	o := Outcome{Status: NotRead, Reason: s.Cause.Message, Fault: s.Cause.Code != ""}
	o.code, o.remedy, o.skipped, o.winner = s.Cause.Code, s.Cause.Remedy, s.Reason, s.Winner
	switch {
	case s.Reason == skill.Lost:
		o.Reason = fmt.Sprintf("%s takes it down", s.Cause.Path)
	case s.Cause.Code == skill.CodeOutsideProject && v.followsLinks:
		o.Status = ReadsOutside
		o.Reason += ", and the agent would read it"
	case s.Cause.Code == skill.CodeFolderLost:
		o.Status = TakesFolderDown
	case s.Reason == skill.Rejected:
		o.Status = Rejected
	}
	return o
}

func (v *View) loaded(s *skill.Skill, reason inject.Reason, listing inject.Listing) Outcome {
	switch {
	case s.Unavailable != "":
		return faulty(Rejected, s.Unavailable)
	case reason == inject.VendorGated:
		return Outcome{Status: NotRead, Reason: "it is meant for " + strings.Join(s.Vendors, " and ") + " models"}
	case reason == inject.NotSelected:
		return Outcome{Status: NotRead, Reason: "it is not selected"}
	case reason == inject.AlwaysOn:
		return Outcome{Status: AlwaysOn, Reason: "it is in every prompt"}
	case s.Kind == skill.Path:
		return Outcome{Status: Path, Reason: "it waits for a touch of " + strings.Join(s.Paths, ", ")}
	case s.Kind == skill.Tool:
		return Outcome{Status: Tool, Reason: "it comes before a call of " + strings.Join(s.TriggerBefore, ", ")}
	case s.Kind != skill.OnDemand:
		triggers := slices.Concat(s.Triggers, s.TriggerPatterns)
		return Outcome{Status: Keyword, Reason: "it fires on " + strings.Join(triggers, ", ")}
	case reason == inject.UserDecides && !v.Access(s).ByUser:
		return faulty(NameOnly, "it is hidden from the model, and the user cannot invoke it either")
	case reason == inject.UserDecides:
		const why = "it is hidden from the model, so only a user who knows its name can invoke it"
		return Outcome{Status: NameOnly, Reason: why}
	case listing.Skill == nil:
		return faulty(NameOnly, "it is not in the catalog, so the model has to be told its name")
	case listing.Why != "":
		return faulty(NameOnly, "the model sees no description: "+listing.Why)
	case listing.Description == "":
		return faulty(NameOnly, "the model sees no description")
	case listing.Clipped:
		return faulty(Listed, "the model chooses it by its description, which is cut at the agent's limit")
	}
	return Outcome{Status: Listed, Reason: "the model chooses it by its description"}
}
