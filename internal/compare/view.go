package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

// A View is one profile's run over a project, up to the opening prompt.
type View struct {
	*skillcue.Skills
	Inventory skill.Inventory
	Prompt    skillcue.Prompt
	// Refusal is why the agent would not start a conversation with all these skills, or nil.
	Refusal *skillcue.Error

	conversation *skillcue.Conversation
	followsLinks bool // the agent itself follows a link out of the project
}

// Look runs a profile as it is really installed: the agent's bundled skills take
// their part of the catalog's budget. It differs from the agent in one way: a file
// outside the project is named, and never read.
func Look(ctx context.Context, opts skillcue.Options, profile skillcue.Profile) (*View, error) {
	opts.Profile, opts.Observe = profile, nil
	opts.Profile.Layout.Confine = true
	opts.Catalog.Reserved = cmp.Or(opts.Catalog.Reserved, profile.BundledCatalog)
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	v := &View{Skills: skills, conversation: skills.NewConversation(), followsLinks: !isConfined(profile)}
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

// isConfined asks the built-in profile of that name, since a command may have
// confined its copy.
func isConfined(profile skillcue.Profile) bool {
	if builtIn, err := skillcue.ProfileNamed(profile.Name); err == nil {
		profile = builtIn
	}
	return profile.Layout.Confine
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

// outcomes returns what became of each file that the profile found.
func (v *View) outcomes(ctx context.Context) (map[string]Outcome, error) {
	explanations, err := v.conversation.Explain(ctx, skillcue.Question{})
	if err != nil {
		return nil, err
	}
	listed := map[skill.ID]inject.Listing{}
	for _, l := range v.Prompt.Listed {
		listed[l.Skill.ID] = l
	}
	faults := map[string][]skill.Diagnostic{}
	for _, diagnostics := range [][]skill.Diagnostic{v.Inventory.Diagnostics, v.Prompt.Diagnostics} {
		for _, d := range diagnostics {
			faults[d.Path] = append(faults[d.Path], d)
		}
	}
	all := map[string]Outcome{}
	for _, s := range slices.Concat(v.Unread(ctx, v.Inventory), v.Inventory.Skipped) {
		all[s.Source] = v.skipped(s)
	}
	for _, e := range explanations {
		if e.Skill == nil {
			continue
		}
		o := v.loaded(e, listed[e.Skill.ID])
		for _, d := range faults[e.Source] {
			if d.Message != e.Skill.Unavailable {
				o.Reason, o.Fault = o.Reason+"; "+d.Message, true
			}
		}
		all[e.Source] = o
	}
	return all, nil
}

func (v *View) skipped(s skill.Skipped) Outcome {
	o := Outcome{Status: NotRead, Reason: s.Cause.Message, Fault: s.Cause.Code != ""}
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

func (v *View) loaded(e skillcue.Explanation, listing inject.Listing) Outcome {
	s := e.Skill
	switch {
	case s.Unavailable != "":
		return Outcome{Rejected, s.Unavailable, true}
	case e.Reason == inject.VendorGated:
		return Outcome{NotRead, "it is meant for " + strings.Join(s.Vendors, " and ") + " models", false}
	case e.Reason == inject.NotSelected:
		return Outcome{NotRead, "it is not selected", false}
	case e.Reason == inject.AlwaysOn:
		return Outcome{AlwaysOn, "it is in every prompt", false}
	case s.Kind == skill.Path:
		return Outcome{Path, "it waits for a touch of " + strings.Join(s.Paths, ", "), false}
	case s.Kind != skill.OnDemand:
		return Outcome{Keyword, "it fires on " + strings.Join(slices.Concat(s.Triggers, s.TriggerPatterns), ", "), false}
	case e.Reason == inject.UserDecides && !v.Access(s).ByUser:
		return Outcome{NameOnly, "it is hidden from the model, and the user cannot invoke it either", true}
	case e.Reason == inject.UserDecides:
		return Outcome{NameOnly, "it is hidden from the model, so only a user who knows its name can invoke it", false}
	case listing.Skill == nil:
		return Outcome{NameOnly, "it is not in the catalog, so the model has to be told its name", true}
	case listing.Why != "":
		return Outcome{NameOnly, "the model sees no description: " + listing.Why, true}
	case listing.Description == "":
		return Outcome{NameOnly, "the model sees no description", true}
	case listing.Clipped:
		return Outcome{Listed, "the model chooses it by its description, which is cut at the agent's limit", true}
	}
	return Outcome{Listed, "the model chooses it by its description", false}
}
