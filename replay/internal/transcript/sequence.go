package transcript

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// sequencer takes the items in order, and holds all state that spans records.
type sequencer[T any] struct {
	strict  bool
	consume func(*Event, T) error
	seen    map[[16]byte]struct{} // digests of item.once, over all files
	file    fileState[T]
	input   tally
}

// prepared is an item with the result of the caller's work on it.
type prepared[T any] struct {
	item
	value T
}

// fileState is forgotten at each End.
type fileState[T any] struct {
	roots       map[string]string // by conversation
	defaultRoot string
	held        map[string][]item // by call
	queue       queue[T]
	session     string
	subagent    bool
}

func newSequencer[T any](strict bool, consume func(*Event, T) error) *sequencer[T] {
	return &sequencer[T]{
		strict: strict, consume: consume, seen: map[[16]byte]struct{}{},
		file: fileState[T]{roots: map[string]string{}, held: map[string][]item{}},
	}
}

func (s *sequencer[T]) take(b *batch, values []T) error {
	if b.file != nil {
		s.file.defaultRoot = b.file.format.root
		if b.file.format.whole {
			s.file.session = cmp.Or(s.file.session, soleConversation)
		}
	}
	for i := range b.items {
		if err := s.step(&b.items[i], values[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *sequencer[T]) step(it *item, value T) error {
	f := &s.file
	it.Conversation = cmp.Or(it.Conversation, f.session)
	switch it.op {
	case opEmit:
		if it.Kind == Message {
			f.queue.started(it.Text)
		}
		return s.emit(it, value)
	case opHold:
		f.held[it.call] = append(f.held[it.call], *it)
	case opSucceed, opDiscard:
		held := f.held[it.call]
		delete(f.held, it.call)
		for i := 0; it.op == opSucceed && i < len(held); i++ {
			if err := s.emit(&held[i], value); err != nil {
				return err
			}
		}
	case opRoot:
		f.roots[it.Conversation] = cmp.Or(f.roots[it.Conversation], it.Path)
	case opSession, opSubagent:
		f.session, f.subagent = it.Conversation, it.op == opSubagent
	case opEnqueue, opDequeue, opInject, opUnqueue:
		return s.applyToQueue(it, value)
	case opInjected:
		if f.queue.isNew(it.Text) {
			return s.emit(it, value)
		}
		s.repeats(it) // a resumed session may copy this row without the queue's
	case opInputEnd:
		err := s.input.check(it.File)
		s.input = tally{}
		return err
	case opFail:
		return it.err
	}
	return nil
}

// applyToQueue emits the message that a queue operation lets in, and reports the
// first line of a file at which the queue forgets input.
func (s *sequencer[T]) applyToQueue(it *item, value T) error {
	q := &s.file.queue
	reported := q.overflowed
	if input := q.apply(it, value); input != nil {
		if err := s.emit(&input.item, input.value); err != nil {
			return err
		}
	}
	if reported || !q.overflowed {
		return nil
	}
	cause := fmt.Sprintf("more than %d inputs are queued, so the oldest are forgotten and may be miscounted", maxQueued)
	return s.emit(&item{Event: Event{Kind: Bad, File: it.File, Line: it.Line, Cause: cause}}, value)
}

func (s *sequencer[T]) emit(it *item, value T) error {
	f := &s.file
	if f.subagent && it.Kind <= Compact {
		return nil
	}
	s.input.count(&it.Event)
	if s.repeats(it) {
		return nil
	}
	switch it.Kind {
	case Touch:
		it.Path, it.Outside = relative(cmp.Or(f.roots[it.Conversation], f.defaultRoot), it.Path)
	case Bad:
		it.Conversation = ""
		if s.strict {
			return errors.New(describe(&it.Event))
		}
	case Passed:
		it.Conversation = ""
	case End:
		it.Conversation = ""
		clear(f.roots)
		clear(f.held)
		*f = fileState[T]{roots: f.roots, held: f.held}
	}
	return s.consume(&it.Event, value)
}

// repeats reports whether the item was seen before, and remembers it.
func (s *sequencer[T]) repeats(it *item) bool {
	if it.once == "" {
		return false
	}
	digest := sha256.Sum256([]byte(it.once))
	_, seen := s.seen[[16]byte(digest[:])]
	s.seen[[16]byte(digest[:])] = struct{}{}
	return seen
}

// relative returns a recorded path as seen from root. Both come from another
// machine, so this one's rules for paths do not apply.
func relative(root, name string) (rel string, outside bool) {
	windows := hasDrive(root) || hasDrive(name) || strings.HasPrefix(root, `\\`)
	if windows {
		root, name = strings.ReplaceAll(root, `\`, "/"), strings.ReplaceAll(name, `\`, "/")
	}
	name = path.Clean(name)
	if !path.IsAbs(name) && !hasDrive(name) {
		return name, name == ".." || strings.HasPrefix(name, "../")
	}
	if root == "" {
		return name, true
	}
	prefix := strings.TrimSuffix(path.Clean(root), "/") + "/"
	start := (name + "/")[:min(len(prefix), len(name)+1)]
	if start != prefix && (!windows || !strings.EqualFold(start, prefix)) {
		return name, true
	}
	return cmp.Or(name[min(len(prefix), len(name)):], "."), false
}

func hasDrive(name string) bool {
	return len(name) > 2 && name[1] == ':' && (name[2] == '\\' || name[2] == '/')
}

// tally is what one input has yielded, kept to explain a lack of messages.
type tally struct {
	messages, bad, passed int
	firstBad, firstPassed string
	formats               []string
}

func (t *tally) count(e *Event) {
	switch e.Kind {
	case Message:
		t.messages++
	case Bad:
		t.bad++
		if t.bad == 1 {
			t.firstBad = describe(e)
		}
	case Passed:
		// A file that lacks only the right field says more than a licence does.
		const remedy = "--text-field"
		t.passed++
		if t.passed == 1 || strings.Contains(e.Cause, remedy) && !strings.Contains(t.firstPassed, remedy) {
			t.firstPassed = describe(e)
		}
	case End:
		if !slices.Contains(t.formats, e.Format) {
			t.formats = append(t.formats, e.Format)
		}
	}
}

func (t *tally) check(input string) error {
	if t.messages > 0 {
		return nil
	}
	var why []string
	if t.formats != nil {
		why = append(why, "read as "+strings.Join(t.formats, " and ")+", it has nothing that a person typed")
	}
	if t.bad > 0 {
		why = append(why, fmt.Sprintf("bad lines: %d, the first at %s", t.bad, t.firstBad))
	}
	if t.passed > 0 {
		why = append(why, fmt.Sprintf("files passed over: %d, such as %s", t.passed, t.firstPassed))
	}
	return fmt.Errorf("%w in %s: %s", ErrNoMessages, input, cmp.Or(strings.Join(why, "; "), "the folder has no files"))
}
