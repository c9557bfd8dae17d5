package skill

import "fmt"

// Severity says how much a finding costs.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // a file, or more, is lost
	Warning Severity = "warning" // something does not work as its author probably meant
	Info    Severity = "info"    // worth knowing
)

// A Code names a kind of finding. Codes are stable: programs may test for them.
type Code string

// The codes of the findings made while loading and during a conversation.
const (
	CodeUnreadable      Code = "unreadable"            // a file or folder cannot be read
	CodeEncoding        Code = "encoding"              // the bytes are not text that the profile reads
	CodeOverLimit       Code = "over-limit"            // one of the Limits was passed
	CodeOutsideProject  Code = "outside-project"       // a link or an import leads out of the project
	CodeNotRead         Code = "not-read"              // the agent passes over a file that looks like a skill
	CodeCommentedOut    Code = "commented-out"         // all of a rule stands in a comment that the agent drops
	CodeFrontMatter     Code = "front-matter"          // front matter is unclosed, misplaced or hidden
	CodeInvalidYAML     Code = "invalid-yaml"          // the agent cannot parse the front matter
	CodeInvalidField    Code = "invalid-field"         // a key has a value that cannot be used
	CodeInvalidName     Code = "invalid-name"          // the agent refuses the name
	CodeInvalidGlob     Code = "invalid-glob"          // a glob does not compile
	CodeIgnoredKey      Code = "ignored-key"           // a key that was meant to act does nothing
	CodeMisspeltKey     Code = "misspelt-key"          // a key is a letter or two away from one that acts
	CodePathsPrecede    Code = "paths-take-precedence" // triggers or inputs stand beside paths
	CodeShadowed        Code = "shadowed"              // another file has the same name
	CodeFolderLost      Code = "folder-lost"           // this file makes the agent drop others too
	CodeDescriptionCut  Code = "description-cut"       // the agent shortens a description
	CodeCatalogBudget   Code = "catalog-budget"        // the catalog was cut to its budget
	CodeCommandNotRun   Code = "command-not-run"       // an inline command stayed as text
	CodeCommandFailed   Code = "command-failed"        // an inline command failed
	CodeArgumentsUnused Code = "arguments-unused"      // no placeholder took the last arguments
	CodeNotInvocable    Code = "not-invocable"         // a message asked for a skill that the user may not invoke
	CodeNotRestored     Code = "not-restored"          // compaction cut or left out an invoked skill
	CodeGitStale        Code = "git-stale"             // a remote is down and its cached copy is in use
	CodeGitFailed       Code = "git-failed"            // git refuses the repository, or cannot run
	CodeInvalidPattern  Code = "invalid-pattern"       // a trigger pattern cannot be used
	CodeLinkAsText      Code = "link-as-text"          // git checked a symbolic link out as a text file
	CodeUnknownEffect   Code = "unknown-effect"        // nobody has observed what the agent does with this
	CodeInvalidSettings Code = "invalid-settings"      // an agent's settings or a plugin's manifest cannot be used
	CodeUnknownName     Code = "unknown-name"          // a setting names a skill that does not exist
	CodeTextRemoved     Code = "text-removed"          // the agent masks or strips a part of the text
	CodeReplacesBundled Code = "replaces-bundled"      // a skill takes the place of one that comes with the agent
)

// A Diagnostic is a finding about a file.
type Diagnostic struct {
	Path     string   `json:"path"`
	Line     int      `json:"line"` // from 1; 0 if it is about the whole file
	Code     Code     `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Remedy   string   `json:"remedy"` // what to do about it; may be empty

	// Subject is the key, keyword, glob or link that it is about, and Agent the one agent
	// that it holds for. Either may be empty. Programs go by these: Message may be reworded.
	Subject string `json:"-"`
	Agent   string `json:"-"`
}

// About marks the argument of a message's format that is the finding's Subject.
type About string

// Saying returns d with a formatted Message, and with an [About] among args as its Subject.
func (d Diagnostic) Saying(format string, args ...any) Diagnostic {
	d.Message = fmt.Sprintf(format, args...)
	for _, arg := range args {
		if subject, ok := arg.(About); ok {
			d.Subject = string(subject)
		}
	}
	return d
}

// String returns "path:line: severity code: message", followed by the remedy.
func (d Diagnostic) String() string {
	s := fmt.Sprintf("%s %s: %s", d.Severity, d.Code, d.Message)
	if d.Path != "" {
		s = fmt.Sprintf("%s:%d: %s", d.Path, max(d.Line, 1), s)
	}
	if d.Remedy != "" {
		s += "; " + d.Remedy
	}
	return s
}
