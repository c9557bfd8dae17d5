package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A judge follows texts to one agent.
type judge struct {
	*View
	base     *View
	outcomes map[string]Outcome
	held     *holdings
	hook     bool
	synced   syncfile.Record
}

// deliverAll judges the texts that are meant for the agent, or that reach it.
func (j *judge) deliverAll(ctx context.Context, written []*content) ([]Delivery, error) {
	all, matters := make([]Delivery, len(written)), make([]bool, len(written))
	for i, t := range written {
		all[i], matters[i] = j.deliver(t)
	}
	err := j.askHook(ctx, written, all)
	deliveries := all[:0]
	for i, d := range all {
		if matters[i] || d.ByHook {
			j.checkNearCopy(&d, written[i])
			deliveries = append(deliveries, d)
		}
	}
	return deliveries, err
}

// deliver reports false for a text that is meant for other agents, and does not reach this one.
func (j *judge) deliver(t *content) (d Delivery, matters bool) {
	d = Delivery{Skill: t.Skill, Source: t.Source, Verdict: Once, copies: t.copies}
	carriers := j.held.carriersOf(t)
	for _, c := range carriers {
		d.Carriers, d.held = append(d.Carriers, c.Source), append(d.held, c)
		_, c.isOutput = j.synced.Wrote(j.Project(), c.Source)
		c.needsImport = c.Imported && !j.isSparedRule(c.Source)
		d.BySync = d.BySync || c.isOutput && j.synced.IsCopy(j.Project(), c.Source)
	}
	if len(carriers) == 1 && t.hasCopy(carriers[0]) && carriers[0].words != t.words {
		d.ownVersion = carriers[0].Source
	}
	switch {
	case len(carriers) == 0 && t.importer != nil && len(j.held.carriersOf(t.importer)) > 0:
		file := filepath.Base(t.importer.Source)
		d.Verdict, d.Cause = Lost, "it has the text of "+file+", and does not follow its imports"
		d.Remedy, d.Faulty = byHand("decide whether the text itself should stand in "+file), true
	case len(carriers) == 0 && !j.isOwed(t):
		if j.hook { // it may send the text all the same
			j.lost(&d, t)
		}
		return d, false
	case len(carriers) == 0:
		j.lost(&d, t)
	case len(carriers) > 1:
		d.Verdict, d.Cause = Twice, "the text stands in "+j.placesOf(carriers)
		if areOneFile(carriers) {
			d.Cause = "it reads " + j.placeOf(carriers[0].Source).String() + ", and gets it again through an import"
		}
	case scopeOf(carriers[0].Skill) != scopeOf(t.Skill) || !j.matchesTheSame(carriers[0], t):
		j.rescoped(&d, carriers[0])
	case len(t.TriggerBefore) > len(carriers[0].TriggerBefore):
		d.Verdict, d.Cause, d.Unheld = Rescoped, "it holds no tool call for trigger-before", true
		d.Remedy = hookRemedy(j.Profile().Name, t.Skill)
	default:
		j.checkListing(&d, carriers[0])
		j.checkText(&d, carriers[0])
	}
	isAstray := d.Verdict == Twice || d.Verdict == Rescoped && carriers[0].Kind != skill.OnDemand
	if isAstray && slices.ContainsFunc(carriers, func(c *content) bool { return c.isOutput }) {
		d.Remedy = Remedy{Action: Sync} // the output may be out of date, and is not for a person to edit
	}
	j.checkLimit(&d, t, carriers)
	if len(carriers) == 1 {
		d.Shortfall = j.shortfallOf(d, carriers[0])
	}
	j.checkPersonalCopy(&d, t)
	return d, true
}

func (j *judge) shortfallOf(d Delivery, carrier *content) Shortfall {
	l := j.listed()[carrier.ID]
	switch {
	case l.Cut || l.Clipped && l.Why == "": // also where the verdict tells of its scope
		j.checkListing(&d, carrier)
	case d.Verdict != Cut || l.Why != "":
		return Shortfall{}
	}
	return Shortfall{Cause: d.Cause, Remedy: d.Remedy.Text, IsOfBudget: l.Cut}
}

// checkLimit finds a text that is over a limit of the agent's own, and loses its end.
func (j *judge) checkLimit(d *Delivery, t *content, carriers []*content) {
	if d.Verdict != Once && d.Verdict != Cut || len(carriers) != 1 {
		return
	}
	c := carriers[0]
	if c.real != t.real && !t.copies[c.Source] || !j.outcomes[c.Source].Fault {
		return
	}
	for _, w := range j.Inventory.Diagnostics {
		if w.Code == skill.CodeOverLimit && w.Path == c.Source && !slices.Contains(j.base.Inventory.Diagnostics, w) {
			d.Verdict, d.Cause, d.Remedy, d.Code, d.Faulty = Cut, w.Message, byHand(w.Remedy), w.Code, true
		}
	}
}

// checkNearCopy finds a shared instruction file that the agent has nearly all of from one beside it.
// To add the shared one would then deliver most of it twice.
func (j *judge) checkNearCopy(d *Delivery, t *content) {
	if t.Format != skill.Instructions || t.named || d.Verdict != Once && d.Verdict != Lost {
		return
	}
	near := j.held.nearCopyOf(t)
	if near == nil || slices.Contains(d.Carriers, near.Source) {
		return
	}
	own, shared := filepath.Base(near.Source), filepath.Base(t.Source)
	d.Remedy = byHand("decide which of their differences are meant, so that " + shared + " alone can serve each agent")
	d.Faulty, d.Code = false, ""
	if d.Verdict == Lost && !d.ByHook {
		d.Cause = fmt.Sprintf("it reads %s in the place of %s, which is nearly the same", own, shared)
		return
	}
	d.Verdict, d.ByHook, d.Carriers = Twice, false, append(d.Carriers, near.Source)
	d.Cause = fmt.Sprintf("it gets both %s and %s, which are nearly the same", own, shared)
}

// ofPlugins returns the skills that the agent has of the project's plugins. No other agent is owed them.
func (j *judge) ofPlugins() (all []Delivery) {
	for _, s := range j.Inventory.Skills {
		if s.Plugin != "" && fspath.Within(j.Project(), s.Source) && j.outcomes[s.Source].Status.Loads() {
			d := Delivery{Skill: s, Source: s.Source, Verdict: Once, Carriers: []string{s.Source}}
			j.checkListing(&d, &content{Skill: s})
			all = append(all, d)
		}
	}
	return all
}

// broken returns the files that the agent finds and refuses, and in which not even base sees a text.
func (j *judge) broken() (lost []Delivery) {
	base := j.base
	isFaulty := func(s skill.Skipped) bool { return s.Cause.Code != "" && s.Winner == "" }
	files := lists.Keep(base.Inventory.Skipped, isFaulty)
	for _, s := range j.Inventory.Skipped {
		hasNoText := s.Cause.Code == skill.CodeCommentedOut || s.Cause.Code == skill.CodeInvalidSettings
		isSame := func(known skill.Skipped) bool { return known.Source == s.Source }
		if hasNoText && !slices.ContainsFunc(files, isSame) {
			files = append(files, s)
		}
	}
	for _, s := range files {
		o := j.outcomes[s.Source]
		if !o.Fault || o.Status.Loads() || !fspath.Within(j.Project(), s.Source) {
			continue
		}
		remedy := byHand(o.remedy)
		if _, isOutput := j.synced.Wrote(base.Project(), s.Source); isOutput && s.Cause.Code == skill.CodeUnreadable {
			remedy = Remedy{Action: RemoveStale}
		}
		lost = append(lost, Delivery{
			Skill: &skill.Skill{Source: s.Source, Kind: skill.OnDemand}, Source: s.Source, Verdict: Lost,
			Cause: o.Reason, Remedy: remedy, Code: o.code, Faulty: true, Broken: true,
		})
	}
	return lost
}

// isOwed reports whether the agent should have a text. Of the instruction files that are
// named for an agent, it should have one only if its folder has nothing else for it.
func (j *judge) isOwed(t *content) bool {
	if !t.named {
		return t.Format != skill.Command
	}
	isBeside := func(c *content) bool { return c.Format == skill.Instructions && c.Below == t.Below }
	return t.standsIn && !slices.ContainsFunc(j.held.all, isBeside)
}

func (j *judge) lost(d *Delivery, t *content) {
	for _, source := range append([]string{t.Source}, slices.Sorted(maps.Keys(t.copies))...) {
		switch o := j.outcomes[source]; {
		case o.skipped == skill.Disabled: // the hook respects that
			d.Verdict, d.Cause, d.Off = Lost, o.Reason, true
			d.Remedy = byHand("change that setting if the agent should have it")
			return
		case o.skipped == skill.Duplicate && j.isPersonal(o.winner): // without that copy, it reads this one
			d.Carriers = []string{o.winner}
			return
		case o.skipped == skill.Shadowed && j.isPersonal(o.winner):
			d.Verdict, d.Cause, d.Remedy = Lost, o.Reason, cmp.Or(byHand(o.remedy), byHand("rename one of them"))
			d.Code, d.Faulty, d.Personal = o.code, true, true
			return
		}
	}
	place := j.placeOf(t.Source)
	d.Verdict, d.Cause, d.Remedy = Lost, "it does not read "+place.String(), j.remedy(t.Skill)
	// The agent's own advice, to make a skill of a single file, would cost a rule its scope.
	isRuleAmongSkills := t.Kind != skill.OnDemand && place.isSingle
	if o, found := j.outcomes[t.Source]; found && o.Fault && (o.code != skill.CodeNotRead || !isRuleAmongSkills) {
		d.Cause, d.Code, d.Faulty = o.Reason, o.code, true
		d.Remedy = cmp.Or(byHand(o.remedy), d.Remedy)
	}
}

func (j *judge) rescoped(d *Delivery, carrier *content) {
	meant, got := scopeOf(d.Skill), scopeOf(carrier.Skill)
	d.Verdict, d.Widened = Rescoped, got == skill.Always
	d.Cause = fmt.Sprintf("what should %s %s", intents[meant], effects[got])
	d.isOnlyListed = got == skill.OnDemand
	switch o := j.outcomes[carrier.Source]; {
	case meant == got:
		d.Cause = fmt.Sprintf("its copy in %s matches other files", j.placeOf(carrier.Source))
		d.Remedy = byHand("decide which of the two has the right globs")
	case meant == skill.Tool && d.Widened && carrier.Source == d.Source:
		d.Remedy = byHand("make it a SKILL.md with a description, which no agent puts in every prompt")
	case o.Fault && got != skill.OnDemand:
		d.Faulty, d.Remedy = true, byHand("correct what skillcue lint finds in the file")
	case got == skill.OnDemand:
		d.Remedy = hookRemedy(j.Profile().Name, d.Skill)
	case d.Skill.Format == skill.CopilotRule && meant == skill.OnDemand && carrier.Source == d.Source:
		d.Remedy = byHand(`say under applyTo which files it is for, or "**" for all`)
	default:
		d.Remedy = byHand("decide whether that will do, or the text should leave " + j.placeOf(carrier.Source).String())
	}
}

var (
	intents = map[skill.Kind]string{
		skill.Always: "be always-on", skill.Path: "wait for a file", skill.Keyword: "fire on a keyword",
		skill.OnDemand: "wait to be asked for", skill.Tool: "come before a tool call",
	}
	effects = map[skill.Kind]string{
		skill.Always: "is in every prompt", skill.Path: "waits for a file", skill.Keyword: "waits for a keyword",
		skill.OnDemand: "is only listed", skill.Tool: "waits for a tool call",
	}
)

func (j *judge) checkListing(d *Delivery, carrier *content) {
	switch l := j.listed()[carrier.ID]; {
	case l.Cut:
		d.Verdict, d.Cause = Cut, "the catalog is over its budget, so descriptions are dropped or shortened"
		const usual = "shorten the longest descriptions, or turn skills off"
		d.Remedy = byHand(cmp.Or(j.ofPrompt(skill.CodeCatalogBudget).Remedy, usual))
	case l.Why != "":
		said := j.ofPrompt(skill.CodeDescriptionCut)
		d.Verdict, d.Cause, d.Remedy = Cut, cmp.Or(said.Message, l.Why), byHand(said.Remedy)
	case l.Clipped:
		d.Verdict, d.Cause = Cut, "a description is over its limit for one, and loses its end"
		d.Remedy = byHand("shorten it")
	}
}

func (j *judge) checkText(d *Delivery, carrier *content) {
	for _, fault := range j.Inventory.Diagnostics {
		// A copy that loses only invisible characters has every word. Lint names them at the source.
		isWholeCopy := carrier.Source != d.Source && strings.HasPrefix(fault.Subject, "U+")
		if fault.Code == skill.CodeTextRemoved && fault.Path == carrier.Source && !isWholeCopy {
			d.Verdict, d.Cause, d.Remedy = Cut, fault.Message, byHand(fault.Remedy)
		}
	}
}

// ofPrompt returns the opening prompt's first diagnostic with a code, or a zero one.
func (j *judge) ofPrompt(code skill.Code) skill.Diagnostic {
	for _, d := range j.Prompt.Diagnostics {
		if d.Code == code {
			return d
		}
	}
	return skill.Diagnostic{}
}

// scopeOf says what brings a text in. A sub-folder's skill waits for a file in that folder.
func scopeOf(s *skill.Skill) skill.Kind {
	if s.Kind == skill.Task {
		return skill.Keyword
	}
	return s.Kind
}

// matchesTheSame compares the globs of a rule and of its copy, on paths made from both.
func (j *judge) matchesTheSame(carrier, t *content) bool {
	isNested := t.Below != "" || carrier.Below != ""
	if t.Kind != skill.Path || isNested || t.hasCopy(carrier) || carrier.Source == t.Source {
		return true
	}
	// The loader has reported the faults of both.
	meant, _ := trigger.CompileGlobs(t.Paths, trigger.GlobOptions{Dialect: trigger.Extended})
	got, _ := trigger.CompileGlobs(carrier.Paths, trigger.GlobOptions{Dialect: j.Profile().Rules.Touch.Globs})
	return !slices.ContainsFunc(examples(slices.Concat(t.Paths, carrier.Paths)), func(path string) bool {
		_, should := meant.Match(path)
		_, does := got.Match(path)
		return should != does
	})
}

// examples returns paths that the globs suggest, at the top and deeper down.
func examples(globs []string) (paths []string) {
	for _, glob := range globs {
		expanded, _ := trigger.ExpandBraces(strings.TrimLeft(glob, "!"), 64) // too many are no examples
		for _, one := range expanded {
			if strings.HasSuffix(one, "/") {
				one += "*"
			}
			example := path.Clean("./" + strings.NewReplacer("**/", "a/", "**", "a/x", "*", "x", "?", "x").Replace(one))
			paths = append(paths, example, "top/"+example)
		}
	}
	return paths
}
