package transcript

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/skillcue/skillcue/internal/text"
)

// source turns the inputs into batches, on one goroutine.
type source struct {
	opts   Options
	forced *format
	fields fieldSet
	inputs []string
	lists  [][]entry // one for each input
	total  int64

	send            func(*batch) bool
	stopped         bool
	offset          int64
	stored, decoded *bufio.Reader
	parser          parser
	spare           sync.Pool
}

func newSource(ctx context.Context, inputs []string, opts Options) (*source, error) {
	s := &source{
		opts: opts, forced: formatNamed(opts.Format), fields: newFieldSet(opts.TextField), inputs: inputs,
		stored: bufio.NewReaderSize(nil, 128<<10), decoded: bufio.NewReaderSize(nil, headBytes),
		parser: parser{limit: opts.LineBytes},
	}
	if opts.Format != "" && s.forced == nil {
		known := strings.Join(Formats(), ", ")
		return nil, fmt.Errorf("unknown input format %q: the formats are %s", opts.Format, known)
	}
	piped := false
	for _, input := range inputs {
		if input == "-" && opts.Stdin == nil {
			return nil, errors.New("cannot read -: there is no standard input")
		}
		entries, err := list(ctx, input)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			s.total += e.size
			piped = piped || e.size < 0
		}
		s.lists = append(s.lists, entries)
	}
	if piped {
		s.total = 0
	}
	return s, nil
}

// run sends every batch, until send returns false.
func (s *source) run(send func(*batch) bool) {
	s.send = send
	for i, entries := range s.lists {
		for _, e := range entries {
			before := s.offset
			switch {
			case s.stopped:
				return
			case e.notice != nil:
				s.post(item{Event: *e.notice})
			case e.events != nil:
				s.readEvents(e)
			default:
				if f := s.read(e, nil); f != nil {
					s.post(item{Event: Event{Kind: End, File: f.name, Format: f.format.name}})
				}
			}
			s.offset = max(s.offset, before+e.size)
		}
		s.post(item{op: opInputEnd, Event: Event{File: displayName(s.inputs[i])}})
	}
}

func displayName(path string) string {
	if path == "-" {
		return stdinName
	}
	return path
}

// read sends the records of one file, in the given format if there is one. It
// returns nil, having said why, if it did not read the file.
func (s *source) read(e entry, as *format) *file {
	f := &file{name: displayName(e.path)}
	refuse := func(r *refusal) *file {
		it := item{Event: Event{Kind: Passed, File: f.name, Cause: r.cause, lacksField: r.lacksField}}
		if e.named {
			it = item{op: opFail, err: fmt.Errorf("%w in %s: %s", ErrNoMessages, f.name, r.cause)}
		} else if r.damaged || as != nil {
			it.Kind = Bad
		}
		s.post(it)
		return nil
	}
	stream := s.opts.Stdin
	if e.path != "-" {
		opened, err := os.Open(e.path)
		if err != nil {
			return refuse(&refusal{cause: reason(err), damaged: true})
		}
		defer opened.Close()
		stream = opened
	}
	in, head, err := s.open(stream)
	if err != nil {
		return refuse(&refusal{cause: "it cannot be read: " + reason(err), damaged: true})
	}
	records, refused := s.frame(in, head, f, e.named)
	if refused != nil {
		return refuse(refused)
	}
	b := s.newBatch(f)
	more := b.fill(records, headRecords)
	if f.format == nil {
		f.format = as
	}
	if f.format == nil {
		f.format, refused = s.recognise(b, e.named)
		if refused != nil {
			return refuse(refused)
		}
	}
	for s.dispatch(b) && more {
		b = s.newBatch(f)
		more = b.fill(records, 0)
	}
	return f
}

// open returns the text of a stored stream, and a view of its start that holds
// until the first read.
func (s *source) open(stream io.Reader) (*bufio.Reader, []byte, error) {
	s.stored.Reset(&meter{Reader: stream, count: &s.offset})
	plain, err := decompress(s.stored)
	if err != nil {
		return nil, nil, err
	}
	// Peek swallows an error, but the meter and the decompressors repeat theirs.
	in := s.decoded
	in.Reset(text.NewReader(plain))
	head, err := in.Peek(headBytes)
	if len(head) == 0 && failed(err) {
		return nil, nil, err
	}
	if bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(head[:max(len(head), 1)-1], '\r') >= 0 {
		in = bufio.NewReaderSize(crReader{in}, headBytes)
		head, _ = in.Peek(headBytes)
	}
	return in, head, nil
}

// maxWindow bounds the memory that a zstd stream may ask for.
const maxWindow = 128 << 20

func decompress(stored *bufio.Reader) (io.Reader, error) {
	switch magic, _ := stored.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return gzip.NewReader(stored)
	case string(magic) == "\x28\xb5\x2f\xfd", isSkippableFrame(magic):
		// With one decoder it starts no goroutine, and needs no Close.
		return zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	return stored, nil
}

// isSkippableFrame knows zstd's magic numbers 0x184D2A50 to 0x184D2A5F, with which pzstd starts a file.
func isSkippableFrame(magic []byte) bool {
	return len(magic) == 4 && magic[0]&0xf0 == 0x50 && string(magic[1:]) == "\x2a\x4d\x18"
}

// readEvents reads a folder of OpenHands SDK events as one file.
func (s *source) readEvents(e entry) {
	s.post(item{op: opRoot, Event: Event{Conversation: soleConversation, Path: s.sdkRoot(e.path)}})
	sdk := formatNamed(sdkFormat)
	for _, path := range e.events {
		if !s.stopped {
			s.read(entry{path: path}, sdk)
		}
	}
	s.post(item{Event: Event{Kind: End, File: e.path, Format: sdkFormat}})
}

// sdkRoot returns the working folder that is recorded beside a folder of events, or "".
func (s *source) sdkRoot(events string) string {
	path := filepath.Join(events, "..", sdkState)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > int64(s.opts.LineBytes) {
		return ""
	}
	data, _ := os.ReadFile(path) // without it, paths are judged by the usual folder
	state, _ := s.parser.parse(data)
	return str(state, "workspace", "working_dir")
}

func (s *source) post(it item) { s.dispatch(&batch{items: []item{it}}) }

func (s *source) dispatch(b *batch) bool {
	b.offset = s.offset
	s.stopped = s.stopped || !s.send(b)
	return !s.stopped
}

func (s *source) newBatch(f *file) *batch {
	b, ok := s.spare.Get().(*batch)
	if !ok {
		b = new(batch)
	}
	*b = batch{file: f, data: b.data[:0], records: b.records[:0], items: b.items[:0]}
	return b
}

// recycle takes back a batch that was consumed. Any goroutine may call it.
func (s *source) recycle(b *batch) {
	if b.file != nil && cap(b.data) <= 4*batchBytes {
		clear(b.items)
		s.spare.Put(b)
	}
}

// meter counts the bytes read, and repeats its first error.
type meter struct {
	io.Reader
	count *int64
	err   error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.err == nil {
		n, m.err = m.Reader.Read(p)
		*m.count += int64(n)
	}
	return n, m.err
}
