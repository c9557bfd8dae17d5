package transcript

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/skillcue/skillcue/internal/lists"
)

// sequencer takes the items in order, and holds all state that spans records.
type sequencer[T any] struct {
	strict  bool
	consume func(*Event, T) error
	repeats repeats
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
	called      map[string]bool   // the ids of the calls since the last message
	queue       queue[T]
	rootHash    string
	session     string
	subagent    bool
	early       []item // invocations that wait for their message
	answered    bool   // by a model
	typed       bool   // by a person, even if it was counted in another file
}

func newSequencer[T any](strict bool, consume func(*Event, T) error) *sequencer[T] {
	return &sequencer[T]{
		strict: strict, consume: consume, repeats: newRepeats(),
		file: fileState[T]{roots: map[string]string{}, held: map[string][]item{}, called: map[string]bool{}},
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
	it.Subagent = it.Kind <= Compact && (it.Subagent || f.subagent)
	switch it.op {
	case opEmit:
		if it.Kind == Message && !it.Subagent {
			f.queue.started(it.Text)
			clear(f.called)
		}
		if it.Kind == Call {
			if it.isEcho && f.called[it.call] {
				return nil
			}
			f.called[it.call] = true
		}
		return s.emit(it, value)
	case opHold:
		f.held[it.call] = append(f.held[it.call], *it)
	case opSucceed, opDiscard:
		if it.op == opDiscard && it.call == "" {
			clear(f.held)
		}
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
		if s.repeats.startSession(it.Conversation, it.call) {
			f.session, f.subagent = it.Conversation, it.op == opSubagent
		}
	case opRootHash:
		f.rootHash = it.call
	case opAnswer:
		f.answered = f.answered || !it.Subagent
	case opCopies, opCopiesEnd:
		s.repeats.file.isCopying = it.op == opCopies
	case opEnqueue, opDequeue, opInject, opUnqueue:
		return s.applyToQueue(it, value)
	case opInjected:
		if f.queue.isNew(it.Text) {
			return s.emit(it, value)
		}
		s.repeats.has(it) // a resumed session may copy this row without the queue's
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
	it.Folder, it.FolderHash = f.roots[it.Conversation], f.rootHash
	if it.Subagent {
		if s.repeats.has(it) || it.Kind != Invoke && !it.ReadsSkill() {
			return nil
		}
		it.ByUser = false // a model wrote its prompt
		if it.Kind == Touch {
			it.Path, it.Outside = f.locate(it.Conversation, it.Path)
		}
		return s.consume(&it.Event, value)
	}
	s.input.count(&it.Event)
	f.typed = f.typed || it.Kind == Message
	if s.repeats.has(it) {
		return nil
	}
	switch it.Kind {
	case Message:
		if err := s.consume(&it.Event, value); err != nil {
			return err
		}
		return s.emitEarly()
	case Invoke:
		if it.isEarly {
			f.early = append(f.early, *it)
			return nil
		}
	case Touch:
		it.Path, it.Outside = f.locate(it.Conversation, it.Path)
	case Call:
		inProject := func(path string) string {
			path, isOutside := f.locate(it.Conversation, path)
			if isOutside {
				return "/" + strings.TrimPrefix(path, "/")
			}
			return path
		}
		it.Call.Reads, it.Call.Writes = lists.Map(it.Call.Reads, inProject), lists.Map(it.Call.Writes, inProject)
	case Bad:
		it.Conversation = ""
		if s.strict {
			return errors.New(describe(&it.Event))
		}
	case Passed:
		it.Conversation = ""
	case End:
		it.Conversation = ""
		if f.answered && !f.typed {
			it.Cause = "read as " + it.Format + ", it has a model's answers but nothing that a person typed"
		}
		if err := s.emitEarly(); err != nil {
			return err
		}
		s.repeats.file = repeatsInFile{}
		clear(f.roots)
		clear(f.held)
		clear(f.called)
		*f = fileState[T]{roots: f.roots, held: f.held, called: f.called}
	}
	return s.consume(&it.Event, value)
}

func (f *fileState[T]) locate(conversation, path string) (rel string, outside bool) {
	return locate(cmp.Or(f.roots[conversation], f.defaultRoot, folderWithHash(f.rootHash, path)), path)
}

// emitEarly passes on the invocations that waited for their message.
func (s *sequencer[T]) emitEarly() error {
	var none T
	for i := range s.file.early {
		if err := s.consume(&s.file.early[i].Event, none); err != nil {
			return err
		}
	}
	s.file.early = nil
	return nil
}
