// Package skillcue decides which written rules, called skills, enter an AI
// agent's prompt, and can say why.
//
// [Open] loads the skills of a project and its user, once. Each chat then gets a
// [Conversation] from [Skills.NewConversation]. Goroutines may share both.
//
// A [Profile] is one agent's rules for finding, matching and rendering skills. The
// default, [Universal], reads every tool's files as their authors meant them. The
// others predict one agent each, faults included.
//
// The package prints nothing, has no global state, and runs no command of a skill's
// unless [Options] allow it.
//
// # The calls of a conversation
//
// Conversation is an alias of [inject.Conversation], where each method is documented.
// Every host makes these calls, and puts each text where its [Placement] says:
//
//	conv.System(ctx)         the always-on skills and the catalog
//	conv.Message(ctx, text)  the skills that the user's message fires
//	conv.Before(ctx, calls)  the rules to read before tool calls run
//	conv.Touch(ctx, path)    the rules for a file that a tool read
//	conv.Tool()              the skill tool, to offer to the model
//	conv.ParseCall(input)    reads the model's call of that tool
//	conv.Invoke(ctx, call)   serves it
//	conv.Compact(ctx)        what to put back after a summary
//
// The others are for a host that needs them:
//
//	conv.TouchFromWrite(ctx, path)  Touch, for a write or an edit
//	conv.TouchFromShell(ctx, path)  Touch, for a shell command's read
//	conv.TouchBy(ctx, access, path) the one of these that fits a ToolCall
//	conv.TouchInPast(ctx, access, path)  TouchBy, for a touch from a record
//	conv.FileTool()                 a tool that reads a skill's bundled files
//	conv.ReadFile(ctx, input)       serves it
//	conv.Preview(ctx, text)         Message, with no change of state
//	conv.PreviewBefore(ctx, calls)  Before, likewise
//	conv.Explain(ctx, question)     why each skill did or did not fire
//	conv.Checkpoint()               marks a moment
//	conv.Rollback(checkpoint)       returns to it, after a model call failed
//	conv.Recall(checkpoint, fired, invoked)  after a rollback, counts skills that the model still has
//	conv.Save()                     JSON for Skills.Restore
//	conv.Reloaded()                 tells a restored conversation of a reload
//	conv.Configure(options)         its own model, window, variables and command runner
//	conv.Options()                  what Configure was given
//	conv.Fork()                     a sub-agent's conversation
//	conv.ForkAs(agent)              the same, for one of the agent's own sub-agents
//	conv.Members(ctx)               the skills, for a menu
//	conv.AtRest(ctx, skills)        which of them are in the prompt from the start
//	conv.Selection()                which of them are in use
//	conv.Select(ctx, selection)     changes that
//	conv.CacheRisk(selection, model)  whether Select would break a prompt cache
//	conv.Sent(model)                notes a request, which warms that cache
//
// # Errors
//
// A broken skill is a [Diagnostic] in [Skills.Loaded], and never an error. A call that
// is refused returns an [*Error], and leaves the conversation as it was. Its message is
// fit for the model, and its code is one of these constants of package inject:
//
//	inject.UnknownSkill      no skill has that name
//	inject.NotInvocable      the skill is not for this caller
//	inject.CommandFailed     one of its inline commands failed
//	inject.DanglingSkill     a selected skill is gone
//	inject.UnavailableSkill  a selected skill cannot be read
//	inject.DuplicateSkill    two selected skills share a name
//	inject.OverLimit         the input is past one of the Limits
//	inject.BadRequest        a tool call or a selection is malformed
//	inject.BadState          saved state is damaged, newer, or of another profile
//
// # Which package to import
//
// A host needs this one, and inject and skill for their constants. It may add
// [github.com/skillcue/skillcue/chat] to follow a message history,
// [github.com/skillcue/skillcue/watch] to reload on a change,
// [github.com/skillcue/skillcue/gitsource] to fetch skills, and
// [github.com/skillcue/skillcue/rank] to search them. Packages lint, replay and
// conformance are the checks of the command.
//
// The author of a profile starts at [github.com/skillcue/skillcue/profiles], and builds
// on loader, loader/parse, inject, inject/catalog, trigger, templates and legacy.
//
// The smallest program that embeds this package takes about 16 MB, which is 13 MB more
// than one that does not.
package skillcue
