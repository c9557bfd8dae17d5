// Package transcript reads recorded conversations and label files as one ordered
// stream of events. It knows nothing of skills or matching.
//
// [Events] walks the inputs, recognises each file's format, decodes on every core,
// and yields the events in the order of the input, the same on any number of cores.
// [Read] also does the caller's own work in parallel. docs/replay.md describes the formats.
//
// Every string in an event or an error may hold text from the input, so make it
// safe before showing it. A cause names fields and files, and never quotes a message.
package transcript

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/skillcue/skillcue/inject/activity"
)

// Kind says what an [Event] records.
type Kind uint8

// The kinds of event.
const (
	// Message is something that a person typed: see Text and Label. A slash command
	// reads "/name args".
	Message Kind = iota + 1
	// Touch is a file that the agent read or changed: see Path and Outside.
	Touch
	// Invoke is a recorded invocation that succeeded: see Skill and ByUser.
	Invoke
	// Call is a tool call that the model asked for, whether or not it ran: see Call.
	Call
	// Compact is a compaction of the conversation.
	Compact
	// Bad is a line that could not be read and was skipped: see Cause. Line is 0
	// when it stands for a whole file or folder inside a named folder.
	Bad
	// Passed is a file or folder inside a named folder that is no transcript: see
	// Cause. It is no fault, and no End follows it.
	Passed
	// End closes a file that was read, and all its conversations: see Format. A
	// folder of OpenHands SDK events counts as one file. It has a Cause if the file
	// has a model's answers and nothing typed, as after a change of its format.
	End
)

// Event is one thing that an input records. Its strings and its Label share no
// memory with the reader, and may be kept.
type Event struct {
	Kind Kind
	// File is the path as it was named or walked, or "<stdin>".
	File string
	// Line counts from 1. It is where the record starts, so events may share it.
	Line int
	// Conversation is an id that holds until the next End. Files never interleave,
	// so one map, cleared at each End, keeps the conversations apart.
	//
	// It is "" for a Message that is a conversation of its own, which can be dropped
	// at once. It is never "" for a Touch, Invoke, Call or Compact, any of which may
	// come before the conversation's first Message, or without one.
	Conversation string
	// Last marks the final event of a conversation that is known to end before its
	// file does, such as a line of OpenAI chat. Its id is then free for another.
	Last bool
	// Time is zero where none is recorded.
	Time time.Time
	// Agent is the profile's name of the agent that wrote the transcript. It is set only where
	// every invocation is recorded, so that a skill with none can be called unused.
	Agent string
	// Folder is the conversation's working folder, if it is recorded. An agent may record
	// only FolderHash, its SHA-256 in hexadecimal.
	Folder, FolderHash string
	// Subagent marks a sub-agent's Invoke, or its Touch that reads a SKILL.md. They are no
	// part of the conversation, and the rest of its work is left out.
	Subagent bool

	// Text is the message, in valid UTF-8 and not trimmed.
	Text string
	// Label is nil for a message that has none.
	Label *Label

	// Path is clean, has forward slashes, and is relative to the recorded working
	// folder. It may name a folder.
	Path string
	// Access is "write", "shell" for a file that a command printed, or else "read" or empty.
	Access string
	// Outside says that Path is not known to lie in the working folder. It is then
	// absolute or starts with "..", and no rule of the project applies to it.
	Outside bool

	// Call has its Reads and Writes in the form of Path, but those outside start with a slash.
	Call *activity.Call

	// Skill is the name as recorded, which may have a prefix, as in "plugin:name".
	Skill string
	// ByUser says that a person asked for the skill by name, in a Message that is
	// an event too. Otherwise the model chose it.
	ByUser bool

	// Cause says why a line is Bad or a file was Passed, without file or line.
	Cause string
	// Format is one of [Formats].
	Format string

	lacksField bool // a file was Passed only because Options.TextField does not name its field
}

// ReadsSkill reports whether the event is the reading of a SKILL.md.
func (e *Event) ReadsSkill() bool {
	const name = "/SKILL.md"
	end := strings.ReplaceAll(e.Path[max(len(e.Path)-len(name), 0):], `\`, "/")
	return e.Kind == Touch && e.Access != string(activity.Write) && strings.EqualFold(end, name)
}

// Label says which skills a message should bring in. For a given skill:
//
//   - if Only is set and names another skill, the label says nothing;
//   - if it is in Expect, it should fire;
//   - if it is in Allow, it counts neither way;
//   - otherwise it should not fire.
type Label struct {
	Expect []string // empty: none should fire
	Allow  []string
	Only   string // set by should_trigger, which judges one skill
}

// Options say how to read. The zero value recognises everything by content.
type Options struct {
	// Format forces one of [Formats] (--input-format).
	Format string
	// TextField names the field or column that holds the message (--text-field). In
	// JSON it may be a dotted path.
	TextField string
	// Skill is the skill that should_trigger labels speak of (--skill). Without it,
	// such a file must have a skill_name, or Read fails.
	Skill string
	// SkillOf, by an input's path, is the skill that its should_trigger labels speak of, whatever it names.
	SkillOf map[string]string
	// Loaded are the names of the skills that exist. A skill_name among them wins over Skill.
	Loaded []string
	// Tools are read in OpenAI chat, before those of the known agents.
	Tools activity.Tools
	// Strict makes the first bad line the error of Read, not an event (--strict).
	Strict bool
	// LineBytes bounds a line, a CSV row or an array element; a longer one is Bad.
	// Zero means 64 MiB. Messages call this limit message-bytes.
	LineBytes int
	// Workers is the number of decoding goroutines. Zero means GOMAXPROCS.
	Workers int
	// Stdin is what the input "-" reads.
	Stdin io.Reader
	// Progress, if set, is called often, on the goroutine that called Read, with the
	// bytes read so far and in all, as stored. The total is 0 if an input is a pipe.
	Progress func(done, total int64)
}

// stdinName is the File of events from standard input.
const stdinName = "<stdin>"

// ErrNoMessages is wrapped by the error for an input that yields no message.
var ErrNoMessages = errors.New("no messages")

const (
	defaultLineBytes = 64 << 20
	raiseLimit       = "raise it with --limit message-bytes=N (Limits.MessageBytes in Go)"
)

// describe puts a Bad or Passed event into words, with its place.
func describe(e *Event) string {
	if e.Line == 0 {
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}
