package inject

import (
	"errors"
	"fmt"
	"slices"

	"github.com/skillcue/skillcue/trigger"
)

// Rules are one agent's way to put skills into a prompt.
type Rules struct {
	Catalog Catalog
	// CatalogPlacement and AlwaysOnPlacement say where the catalog and the always-on
	// skills go; the system prompt if empty.
	CatalogPlacement, AlwaysOnPlacement Placement
	// Neutralise keeps a body from closing or forging the blocks around it.
	Neutralise bool
	// TurnFraction, if not zero, is the share of the window that the triggers of one call may fill.
	TurnFraction float64

	Touch      TouchRules
	Invocation InvocationRules
	Compaction CompactionRules
	Selection  SelectionRules
	Subagents  SubagentRules
	// AccentedWords is [trigger.KeywordRule.Accented] for every skill.
	AccentedWords bool
	// Reloader, if set, says what a reload does to a conversation that is under way.
	Reloader Reloader
}

// TouchRules say how a touched path is matched.
type TouchRules struct {
	Globs trigger.Dialect
	// GlobReader, if set, rewrites the agent's globs into that dialect.
	GlobReader trigger.GlobReader
	// Clean resolves ".." and takes "\" for a separator. Without it a relative path
	// is matched as typed, and is never outside.
	Clean bool
	// Reveal makes a SKILL.md with paths join the catalog on a match, and not fire.
	Reveal bool
	// Mentions makes @FILE in a message a touch.
	Mentions bool
	// Router, if set, decides whether a touch counts, and where rules are looked for.
	Router Router
	// Mask, if set, rewrites the rendered text of the rules that a touch fires.
	Mask func(string) string
}

// InvocationRules say how a skill is called by name.
type InvocationRules struct {
	// Tool, NameKey and ArgsKey name the skill tool and its parameters. With no
	// ArgsKey it takes no arguments, and with no Tool the agent has none.
	Tool, NameKey, ArgsKey string

	Arguments Arguments
	Commands  Commands
	// Slash makes a message that starts with /NAME the user's invocation.
	// With LooseSlash, white space may come first, and NAME may hold spaces.
	Slash, LooseSlash bool
	// OwnMessage delivers the skill apart from the tool's result.
	OwnMessage bool
	// NoteRepeats answers a model call that would repeat the last text with a short note.
	NoteRepeats bool
	// OnDemandOnly takes the tool away under inline delivery.
	OnDemandOnly bool
	// TakenNames are the agent's own commands. A sub-folder's skill with such a name is renamed, as on any clash.
	TakenNames []string

	// Each of these replaces a built-in rule, if it is set.
	Mentions Mentions // instead of Slash
	Lookup   Lookup   // instead of the exact name, and then an alias
	Expander Expander // instead of Arguments and Commands
}

// Arguments says which placeholders are filled.
type Arguments int

// The ways to fill placeholders.
const (
	NoArguments Arguments = iota
	// DeclaredArguments fills $N only in a skill that declares arguments and only
	// outside fences, and fills declared inputs.
	DeclaredArguments
	// EagerArguments fills $N everywhere, and defuses each "!" that it inserts.
	EagerArguments
)

// Commands says which inline commands are found, and how they run.
type Commands struct {
	Syntax CommandSyntax
	Shell  string // the program that gets "-c" and the script
	// Strict merges standard error into the output, and lets a failure abort the
	// invocation. Without it, a failure becomes text.
	Strict bool
	// Verbatim takes the standard output untrimmed, whatever the exit code.
	Verbatim bool
}

// A CommandSyntax says where !`command` counts.
type CommandSyntax int

// The syntaxes.
const (
	NoCommands    CommandSyntax = iota
	OutsideFences               // outside backtick fences and code spans
	OutsideCode                 // outside every kind of fence and code span
	AfterSpace                  // after white space, in fences too, and ```! blocks
	Anywhere                    // in code too
)

// CompactionRules say what returns after the host has compacted a conversation.
type CompactionRules struct {
	Rearm bool // triggers may fire again
	// SkillTokens and TotalTokens bound the invoked skills that are put back, at
	// four UTF-16 units a token. With none, nothing is.
	SkillTokens, TotalTokens int
	// MaxSkills, if not zero, bounds their number too.
	MaxSkills int
	// Resend repeats the opening blocks, for an agent that keeps them in the conversation.
	Resend bool
	// RecentFiles is how many of the last touched files fire their rules again at once.
	RecentFiles int
}

// SelectionRules say how a selection is checked and delivered.
type SelectionRules struct {
	// Stable is as Config.StablePrompt.
	Stable bool
	// UniqueNames refuses two selected skills of one name under on-demand delivery.
	UniqueNames bool
	// BuiltinOptIn leaves the host's built-in skills out unless they are selected.
	BuiltinOptIn bool
	// MaxBytes, if not zero, bounds the system prompt's blocks, the bodies served on
	// demand, and the later additions, each by itself.
	MaxBytes int
}

func (r Rules) check() error {
	placements := []Placement{"", InSystemPrompt, InUserMessage, InToolResult, InOwnMessage}
	arguments, commands := r.Invocation.Arguments, r.Invocation.Commands.Syntax
	switch {
	case r.Catalog == nil:
		return errors.New("it has no catalog")
	case !slices.Contains(placements, r.CatalogPlacement) || !slices.Contains(placements, r.AlwaysOnPlacement):
		return fmt.Errorf("one of the placements %q and %q is unknown", r.CatalogPlacement, r.AlwaysOnPlacement)
	case r.Touch.Globs < trigger.Plain || r.Touch.Globs > trigger.Gitignore:
		return fmt.Errorf("the glob dialect %d is unknown", r.Touch.Globs)
	case arguments < NoArguments || arguments > EagerArguments || commands < NoCommands || commands > Anywhere:
		return errors.New("its rule for arguments or commands is unknown")
	case min(r.Compaction.SkillTokens, r.Compaction.TotalTokens, r.Compaction.MaxSkills, r.Compaction.RecentFiles) < 0:
		return errors.New("its limits on a compaction cannot be negative")
	}
	return nil
}
