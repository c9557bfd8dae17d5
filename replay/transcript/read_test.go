package transcript_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"golang.org/x/text/encoding/unicode"

	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
)

// shapes holds the same two messages, on lines 2 and 3, in each way to cut records.
var shapes = []struct{ name, format, input string }{
	{"lines", "json", "\n{\"text\":\"café\"}\n{\"text\":\"two\"}\n"},
	{"array", "json", "[\n{\"text\":\"café\"},\n{\"text\":\"two\"}\n]\n"},
	{"csv", "csv", "id,text\n1,café\n2,\"two\"\n"},
	{"text", "text", "\ncafé\ntwo\n"},
}

func zip(s string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return b.String()
}

func TestWaysToSaveAFile(t *testing.T) {
	utf16 := func(s string) string {
		out, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
		return out
	}
	for name, save := range map[string]func(string) string{
		"bom":            func(s string) string { return "\ufeff" + s },
		"utf-16":         utf16,
		"crlf":           func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"cr":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"no last ending": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"gzip":           func(s string) string { return zip(utf16(s)) },
	} {
		for _, shape := range shapes {
			t.Run(name+"/"+shape.name, func(t *testing.T) {
				got := piped(t, transcript.Options{}, save(shape.input))
				check(t, got, `2 [] "café"`, `3 [] "two"`, "end "+shape.format)
			})
		}
	}
}

func TestLegacyEncodingIsNotGuessed(t *testing.T) {
	for _, shape := range shapes {
		check(t, piped(t, transcript.Options{}, strings.ReplaceAll(shape.input, "é", "\xe9")),
			"2 bad: it is not UTF-8: save the file as UTF-8", `3 [] "two"`, "end "+shape.format)
	}
	check(t, piped(t, transcript.Options{}, "a stray byte\x00"), `1 [] "a stray byte\x00"`, "end text")
	check(t, piped(t, transcript.Options{}, "h\x00i\x00"),
		"error: no messages in <stdin>: it is binary, or UTF-16 with no byte order mark: save it as UTF-8")
}

func TestLineLimit(t *testing.T) {
	long := strings.Repeat("x", 30)
	for _, shape := range shapes {
		input := strings.ReplaceAll(shape.input, "café", long)
		size := len(strings.TrimSuffix(strings.Split(input, "\n")[1], ","))
		got := piped(t, transcript.Options{LineBytes: size}, input)
		check(t, got, `2 [] "`+long+`"`, `3 [] "two"`, "end "+shape.format)
		check(t, piped(t, transcript.Options{LineBytes: size - 1}, input),
			fmt.Sprintf("2 bad: %d bytes is over the limit of %d: %s", size, size-1, skill.Raise("message-bytes")),
			`3 [] "two"`, "end "+shape.format)
	}
}

func TestLongLineIsNotHeld(t *testing.T) {
	long := strings.Repeat("x", 12<<20)
	for _, shape := range shapes {
		input := strings.ReplaceAll(shape.input, "café", long)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := piped(t, transcript.Options{LineBytes: 1000}, input)
		runtime.ReadMemStats(&after)
		check(t, got[1:], `3 [] "two"`, "end "+shape.format)
		if used := after.TotalAlloc - before.TotalAlloc; used > 6<<20 {
			t.Errorf("%s: allocated %d bytes to skip a line", shape.name, used)
		}
	}
}

func TestCostlyJSONIsRefused(t *testing.T) {
	const good = `{"text":"a"}` + "\n"
	deep := `{"text":"b","x":` + strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000) + "}"
	check(t, piped(t, transcript.Options{}, good+deep),
		`1 [] "a"`, "2 bad: the JSON is nested more than 300 deep", "end json")
	wide := `{"text":"b","x":[` + strings.Repeat("0,", 600_000) + "0]}"
	check(t, piped(t, transcript.Options{}, good+wide), `1 [] "a"`,
		"2 bad: 600003 values is over the limit of 524288, which grows with the line limit: "+
			skill.Raise("message-bytes"), "end json")
}

func TestReadErrorKeepsWhatCameBefore(t *testing.T) {
	broken := io.MultiReader(strings.NewReader("one\ntw"), iotest.ErrReader(errors.New("disk fell over")))
	check(t, events(t, transcript.Options{Stdin: broken}, "-"),
		`1 [] "one"`, "2 bad: the file cannot be read from here on: disk fell over", "end text")
	zipped := zip("one\n")
	check(t, piped(t, transcript.Options{}, zipped[:len(zipped)-4]),
		`1 [] "one"`, "2 bad: the file cannot be read from here on: unexpected EOF", "end text")
}

func TestOrderOnAnyNumberOfWorkers(t *testing.T) {
	const n = 10_000
	var input strings.Builder
	for i := range n {
		fmt.Fprintf(&input, "{\"text\":\"%d\"}\n", i+1)
	}
	path := write(t, t.TempDir(), "many.jsonl", input.String())
	for _, workers := range []int{1, 2, 7} {
		var next int
		var done, total int64
		opts := transcript.Options{Workers: workers, Progress: func(d, all int64) { done, total = d, all }}
		prepare := func() func(string) string { return func(text string) string { return "<" + text } }
		err := transcript.Read(t.Context(), []string{path}, opts, prepare, func(e *transcript.Event, got string) error {
			if e.Kind != transcript.Message {
				return nil
			}
			next++
			if e.Line != next || e.File != path || got != fmt.Sprint("<", next) {
				return fmt.Errorf("message %d is %+v, with %q", next, *e, got)
			}
			return nil
		})
		if size := int64(input.Len()); err != nil || next != n || done != size || total != size {
			t.Errorf("%d workers: %d messages, progress %d of %d, error %v", workers, next, done, total, err)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("again\n", 600)), nil }

func TestStopping(t *testing.T) {
	enough := errors.New("enough")
	err := transcript.Read(t.Context(), []string{"-"}, transcript.Options{Stdin: endless{}}, nil,
		func(*transcript.Event, int) error { return enough })
	if !errors.Is(err, enough) {
		t.Errorf("the consumer's error came back as %v", err)
	}

	silent, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = io.WriteString(w, "a line\n")
		cancel()
	}()
	ignore := func(*transcript.Event, int) error { return nil }
	err = transcript.Read(ctx, []string{"-"}, transcript.Options{Stdin: silent}, nil, ignore)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling on a silent pipe gave %v", err)
	}
}

func TestErrNoMessages(t *testing.T) {
	for _, input := range []string{"", "[]", `{"body":"x"}`, "id,text\n"} {
		opts := transcript.Options{Stdin: strings.NewReader(input)}
		err := transcript.Read(t.Context(), []string{"-"}, opts, nil, func(*transcript.Event, int) error { return nil })
		if !errors.Is(err, transcript.ErrNoMessages) {
			t.Errorf("%q gave %v", input, err)
		}
	}
}

func ExampleRead() {
	opts := transcript.Options{Stdin: strings.NewReader(`{"conversation": "a", "text": "Deploy it"}
{"conversation": "a", "text": "Thanks"}`)}
	newMatcher := func() func(string) bool { // one for each worker
		return func(text string) bool { return strings.Contains(text, "Deploy") }
	}
	show := func(e *transcript.Event, matched bool) error {
		if e.Kind == transcript.Message {
			fmt.Println(e.Line, e.Conversation, e.Text, matched)
		}
		return nil
	}
	fmt.Println(transcript.Read(context.Background(), []string{"-"}, opts, newMatcher, show))
	// Output:
	// 1 a Deploy it true
	// 2 a Thanks false
	// <nil>
}

func TestCommentAtTheVeryEnd(t *testing.T) {
	check(t, piped(t, transcript.Options{}, "```json\n[\"one\"]\n```"), `2 [] "one"`, "end json")
}

func TestZstdIsReadAndALoopMayStop(t *testing.T) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := encoder.EncodeAll([]byte("{\"text\": \"one\"}\n{\"text\": \"two\"}\n"), nil)
	dir := t.TempDir()
	write(t, dir, "old.jsonl.zst", string(packed))
	var first []string
	for e, err := range transcript.Events(t.Context(), []string{dir}, transcript.Options{}) {
		first = append(first, fmt.Sprint(e.Text, err))
		break
	}
	check(t, first, "one<nil>")
	cut := string(packed[:len(packed)-6])
	if got := piped(t, transcript.Options{}, cut); !strings.Contains(got[0], "cannot be read") {
		t.Errorf("a cut file gives %q", got)
	}
}
