package transcript

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/valyala/fastjson"
)

// soleConversation is the id in a file that is one conversation and names none.
const soleConversation = "1"

// op is what an item asks of the sequencer. Records are decoded in parallel and
// alone, so whatever depends on an earlier record is left to it in these terms.
type op uint8

const (
	opEmit     op = iota // pass the event on
	opHold               // keep the event until its call succeeds
	opSucceed            // pass on what call holds
	opDiscard            // forget what call holds, or with no call, what all do
	opRoot               // Path is the working folder, unless one is known
	opRootHash           // call is the SHA-256 of the working folder
	opSession            // later items with no conversation belong to this one; call is the one that it was forked from
	opSubagent           // like opSession, but no person takes part
	opAnswer             // the model has answered
	opCopies             // the messages up to opCopiesEnd repeat earlier ones of the file
	opCopiesEnd
	opEnqueue  // input is waiting; it is a Message if a person typed it
	opDequeue  // the next input starts a turn, and gets a row of its own
	opInject   // the next input, or the one with this Text, joins the running turn
	opInjected // the row that some versions write for input that joined a turn
	opUnqueue  // all input was taken back
	opInputEnd // the input named File is over
	opFail     // Read returns err
)

// item is an event, or a fact that decides about events.
type item struct {
	Event
	op   op
	call string // ties a tool call to its result
	once string // if set, the event is a repeat when this key was seen before, in any file
	// row names the kind of row of a message that a format may write in two kinds.
	row string
	// isEarly is set on an invocation that is recorded before the message that asked for it.
	isEarly bool
	// isEcho is set on a second record of a call, which counts only if there was no first.
	isEcho bool
	err    error
}

// decoder turns records into items. Each worker has its own.
type decoder struct {
	fields fieldSet
	skill  string
	skills map[string]string // by file
	loaded []string
	tools  activity.Tools // for a format that is no one agent's
	parser parser
	rows   rowParser
	arena  fastjson.Arena

	*batch
	record record
	// These are given to the items that follow.
	conversation string
	time         time.Time
	isSubagent   bool
}

func newDecoder(opts Options) *decoder {
	return &decoder{
		fields: newFieldSet(opts.TextField), skill: opts.Skill, skills: opts.SkillOf, loaded: opts.Loaded,
		tools: slices.Concat(opts.Tools, skillcue.AgentTools()), parser: parser{limit: opts.LineBytes},
	}
}

func (d *decoder) decode(b *batch) {
	d.batch = b
	for _, r := range b.records {
		d.record, d.conversation = r, ""
		d.time, d.isSubagent = time.Time{}, false
		raw := b.bytes(r)
		switch format := b.file.format; {
		case r.fault != "":
			d.bad(r.fault)
		case format.raw == nil:
			if v, cause := d.parser.parse(raw); v != nil {
				d.stamp(v)
				format.value(d, v)
			} else {
				d.bad(cause + d.extent(raw))
			}
		case utf8.Valid(raw):
			format.raw(d, raw)
		default:
			d.bad(notUTF8)
		}
	}
	d.batch = nil
	d.parser.shrink()
}

// add appends an event at the current record. The result holds until the next call.
func (d *decoder) add(e Event) *item {
	e.File, e.Line, e.Conversation = d.file.name, d.record.line, d.conversation
	e.Time, e.Subagent, e.Agent = d.time, d.isSubagent, d.file.format.agent
	d.items = append(d.items, item{Event: e})
	return &d.items[len(d.items)-1]
}

// stamp takes the time of an agent's row, if it has one. A time with no zone is taken as UTC.
func (d *decoder) stamp(row *fastjson.Value) {
	if d.file.format.agent == "" {
		return
	}
	written := str(row, "timestamp")
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if at, err := time.Parse(layout, written); err == nil {
			d.time = at
			return
		}
	}
}

func (d *decoder) bad(cause string) { d.add(Event{Kind: Bad, Cause: cause}) }

// extent tells where a bad record of several lines ends, since all of it is lost.
func (d *decoder) extent(raw []byte) string {
	if n := bytes.Count(bytes.TrimSpace(raw), []byte("\n")); n > 0 {
		return fmt.Sprintf(" (skipped to line %d)", d.record.line+n)
	}
	return ""
}

// typed adds a message, unless it has no text, as when it is only a picture.
func (d *decoder) typed(text string) {
	if strings.TrimSpace(text) != "" {
		d.add(Event{Kind: Message, Text: text})
	}
}

func (d *decoder) touch(access activity.Access, path string) {
	if path != "" {
		d.add(Event{Kind: Touch, Path: path, Access: string(access)})
	}
}

// note adds a fact for the sequencer.
func (d *decoder) note(fact op, call string) {
	it := d.add(Event{})
	it.op, it.call = fact, call
}

// asked adds a tool call that the model asked for.
func (d *decoder) asked(id string, call activity.Call) *item {
	it := d.add(Event{Kind: Call, Call: &call})
	it.call = id
	return it
}

// holdCall adds a tool call, and holds what it means for skills once it has succeeded.
func (d *decoder) holdCall(id string, call activity.Call) {
	d.asked(id, call)
	for _, path := range call.Paths {
		d.hold(id, Event{Kind: Touch, Path: path, Access: string(call.Access)})
	}
	d.hold(id, Event{Kind: Invoke, Skill: call.Skill})
}

// arguments parses those of a function call. The model wrote them, so broken ones are no fault of the file.
func (d *decoder) arguments(call *fastjson.Value) *fastjson.Value {
	arguments, _ := (&parser{limit: d.parser.limit}).parse(call.GetStringBytes("arguments"))
	return arguments
}

// inputOf gives a tool call's arguments to package activity.
func inputOf(arguments *fastjson.Value) activity.Input {
	return func(key string) string { return str(arguments, key) }
}

// hold adds a touch or an invocation that counts only if the call succeeds.
func (d *decoder) hold(call string, e Event) {
	if e.Path != "" || e.Skill != "" {
		it := d.add(e)
		it.op, it.call = opHold, call
	}
}

func (d *decoder) result(call string, succeeded bool) {
	if succeeded {
		d.note(opSucceed, call)
	} else if call != "" {
		d.note(opDiscard, call)
	}
}

func (d *decoder) root(dir string) {
	if dir != "" {
		d.add(Event{Path: dir}).op = opRoot
	}
}

// identify gives the items from index first on keys made of id, so that a copy of
// the record is not counted again.
func (d *decoder) identify(first int, id string) {
	for i := first; id != "" && i < len(d.items); i++ {
		if it := &d.items[i]; it.Kind != 0 {
			it.once = fmt.Sprint(id, " ", it.Kind, it.call, it.Path, it.Skill)
		}
	}
}
