package hook

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/skill"
)

// A turn is one event in progress.
type turn struct {
	event
	cfg    Config
	memory *memory
	start  string
	opts   skillcue.Options

	// These are known once the agent's profile has been asked.
	nativeTexts []string        // the instruction files and rules that it has just delivered
	nativeFiles []string        // their paths
	expanded    []skillcue.Part // what it makes of this prompt

	placed []relay.Piece // those that got into a reply
}

// run returns the text to add to the context, and notes it in the memory.
func (t *turn) run(ctx context.Context) (string, error) {
	t.noteEvent()
	if t.memory.Restoring && t.kind == usedTool {
		t.typed = t.memory.Typed // what it fires was held back, since the context had it then
	}
	var err error
	t.opts, err = t.cfg.Options(t.start)
	if err != nil {
		return "", err
	}
	outlineFile := t.outlineFile()
	if known := t.readOutline(outlineFile); known != nil {
		if t.isQuiet(ctx, known) {
			return "", nil // most events end here
		}
		outlineFile = "" // it still holds, and need not be saved again
	}
	skills, err := t.open(ctx, outlineFile)
	if err != nil {
		return "", err
	}
	return t.answer(ctx, skills)
}

// answer is the rest of run, once the skills are loaded.
func (t *turn) answer(ctx context.Context, skills *skillcue.Skills) (string, error) {
	conv := skills.NewConversation()
	if err := t.revealAgain(ctx, conv); err != nil {
		return "", err
	}
	if t.kind == calling {
		return t.hold(ctx, conv)
	}
	fired, err := t.fired(ctx, skills, conv)
	if err != nil {
		return "", err
	}
	opening := openingDigest(skills.Loaded().Skills, t.memory.Revealers)
	var always, catalog []relay.Piece
	if t.memory.Open && t.memory.Opening != opening && t.kind != forked { // a fork's transcript is written later
		prompt, err := conv.System(ctx)
		if err != nil {
			return "", err
		}
		always, catalog = relay.Opening(prompt.Parts)
		t.memory.Opening = opening
	}
	tiers := [][]relay.Piece{fired, always, catalog}
	if !t.dropKnown(tiers) && len(t.memory.Unplayed) < maxUnplayed {
		return "", nil
	}
	if err := t.playNative(ctx); err != nil {
		return "", err
	}
	t.noteTextsInContext(tiers)
	tiers[0] = slices.DeleteFunc(tiers[0], t.isAgentsToExpand)
	return t.deliver(tiers), nil
}

// noteEvent remembers what has happened. A call that is about to run has done nothing yet.
func (t *turn) noteEvent() {
	if t.kind != calling {
		t.locatePaths()
		t.noteSteps()
	}
}

// locatePaths makes the paths of the calls absolute. A shell command may have changed its
// folder, so its files are looked for where it may have started.
func (t *turn) locatePaths() {
	before := cmp.Or(t.memory.Cwd, t.start)
	t.memory.Cwd = t.cwd
	for i, call := range t.calls {
		var located []string
		for _, path := range call.Paths {
			candidates := []string{absolute(t.cwd, path)}
			if call.Access == activity.Shell {
				candidates = slices.DeleteFunc([]string{absolute(before, path), candidates[0]}, isNoFile)
			}
			located = append(located, candidates[:min(len(candidates), 1)]...)
		}
		t.calls[i].Paths = located
	}
}

func isNoFile(path string) bool {
	info, err := os.Stat(path)
	return err != nil || !info.Mode().IsRegular()
}

// open loads all skills, and saves their outline unless outlineFile is "".
func (t *turn) open(ctx context.Context, outlineFile string) (*skillcue.Skills, error) {
	recording := t.record()
	personal, err := t.openPersonal(ctx)
	if err != nil {
		return nil, err
	}
	opts := t.universalOptions()
	opts.Sources = slices.Concat(opts.Sources, triggeredSources(personal))
	opts.Profile = audit.ForHook(opts.Profile, personal.Project())
	skills, err := skillcue.Open(ctx, opts)
	if err != nil {
		return nil, err
	}
	if outlineFile != "" {
		recording.save(outlineFile, skills, personal)
	}
	if t.memory.Open && t.memory.Opening == "" {
		t.report(skills.Loaded().Diagnostics)
	}
	return skills, nil
}

func (t *turn) universalOptions() skillcue.Options {
	opts := t.opts
	opts.Workdir, opts.Profile = t.start, skillcue.Universal()
	opts.Model = cmp.Or(t.model, t.cfg.Host.DefaultModel)
	opts.AllowCommands, opts.RunCommand, opts.Templates = false, nil, nil
	opts.Variables = map[string]string{"CLAUDE_SESSION_ID": t.session, "CLAUDE_PROJECT_DIR": t.start}
	t.cfg.Host.adapt(&opts.Profile)
	return opts
}

func (t *turn) report(diagnostics []skill.Diagnostic) {
	const most = 5
	isInfo := func(d skill.Diagnostic) bool { return d.Severity == skill.Info }
	diagnostics = slices.DeleteFunc(slices.Clone(diagnostics), isInfo)
	for _, d := range diagnostics[:min(len(diagnostics), most)] {
		t.cfg.Warn(d.String())
	}
	if len(diagnostics) > most {
		t.cfg.Warn(fmt.Sprintf("and %d more; see skillcue lint", len(diagnostics)-most))
	}
}

// revealAgain tells a new conversation of the skills that earlier touches revealed. The
// rules that those touches fire are armed again, since the memory says what the model has.
func (t *turn) revealAgain(ctx context.Context, conv *skillcue.Conversation) error {
	if len(t.memory.Revealers) == 0 {
		return nil
	}
	for _, path := range t.memory.Revealers {
		if _, err := conv.Touch(ctx, path); err != nil {
			return err
		}
	}
	_, err := conv.Compact(ctx)
	return err
}

// fired returns what the event fires. After a compaction, the skills that the user had
// invoked come first, newest first.
func (t *turn) fired(ctx context.Context, skills *skillcue.Skills, conv *skillcue.Conversation) ([]relay.Piece, error) {
	pieces, err := t.restored(ctx, skills)
	if err != nil {
		return nil, err
	}
	take := func(result skillcue.Result, err error) error {
		t.report(result.Diagnostics)
		for _, f := range result.Fired {
			pieces = append(pieces, relay.Fired(f))
		}
		return err
	}
	if err := take(conv.Message(ctx, t.typed)); err != nil {
		return nil, err
	}
	for _, call := range t.calls {
		for _, path := range call.Paths {
			result, err := conv.Touch(ctx, path) // a shell's read reveals skills too, since Codex has no other
			if err := take(result, err); err != nil {
				return nil, err
			}
			if len(result.Revealed) > 0 {
				t.memory.Revealers = append(t.memory.Revealers, path)
			}
		}
	}
	return pieces, nil
}

func (t *turn) restored(ctx context.Context, skills *skillcue.Skills) (pieces []relay.Piece, err error) {
	if !t.memory.Restoring {
		return nil, nil
	}
	t.memory.Restoring = false
	for _, inv := range slices.Backward(t.memory.Invoked) {
		result, err := skills.NewConversation().Message(ctx, inv.Prompt)
		if err != nil {
			return nil, err
		}
		isIt := func(f skillcue.Fire) bool { return f.Invoked && f.Skill.Name == inv.Name }
		if at := slices.IndexFunc(result.Fired, isIt); at >= 0 {
			pieces = append(pieces, relay.Restored(result.Fired[at]))
		}
	}
	return pieces, nil
}

// openingDigest changes when the always-on skills or the catalog may have.
func openingDigest(skills []*skill.Skill, revealers []string) string {
	sum := fnv.New64a()
	for _, s := range skills {
		fmt.Fprint(sum, s.Source, s.Name, s.Kind, s.DisableModelInvocation)
	}
	return fmt.Sprintf("%x-%d", sum.Sum64(), len(revealers))
}
