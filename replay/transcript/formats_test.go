package transcript_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/skillcue/skillcue/replay/transcript"
)

var update = flag.Bool("update", false, "rewrite the expected events in testdata")

func archives(t testing.TB) map[string]*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives in testdata")
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all[path] = archive
	}
	return all
}

// In an archive, a file named "> FLAGS INPUTS" holds the events that reading those
// inputs gives. The other files are the inputs.
func TestArchives(t *testing.T) {
	for path, archive := range archives(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			dir := t.TempDir()
			t.Chdir(dir)
			for i, f := range archive.Files {
				command, isCase := strings.CutPrefix(f.Name, "> ")
				if !isCase {
					write(t, dir, f.Name, string(f.Data))
					continue
				}
				var opts transcript.Options
				flags := flag.NewFlagSet("", flag.PanicOnError)
				flags.StringVar(&opts.Format, "input-format", "", "")
				flags.StringVar(&opts.TextField, "text-field", "", "")
				flags.StringVar(&opts.Skill, "skill", "", "")
				flags.BoolVar(&opts.Strict, "strict", false, "")
				_ = flags.Parse(strings.Fields(command))
				got := strings.Join(events(t, opts, flags.Args()...), "\n") + "\n"
				if filepath.Separator != '/' {
					got = strings.ReplaceAll(got, `dir\`, "dir/")
				}
				if *update {
					archive.Files[i].Data = []byte(got)
				} else if got != string(f.Data) {
					t.Errorf("%s gives:\n%swant:\n%s", command, got, f.Data)
				}
			}
		})
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestManualNamesEveryFormat(t *testing.T) {
	manual, err := os.ReadFile("../../docs/replay.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range transcript.Formats() {
		if !strings.Contains(string(manual), "| `"+name+"` |") {
			t.Errorf("the manual's table lacks %s", name)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			if !strings.HasPrefix(file.Name, "> ") {
				f.Add(string(file.Data), uint8(0))
			}
		}
	}
	formats := append([]string{""}, transcript.Formats()...)
	for i := range formats {
		f.Add("text,role\n{\"text\":\"a\",\"role\":\"user\",\"content\":\"b\"}\n", uint8(i))
	}
	f.Fuzz(func(t *testing.T, input string, format uint8) {
		opts := transcript.Options{
			Format: formats[int(format)%len(formats)], Skill: "s", LineBytes: 1000, Workers: 1,
			Stdin: strings.NewReader(input),
		}
		lines := 1 + strings.Count(input, "\n") + strings.Count(input, "\r")
		zipped, messages, last := strings.HasPrefix(input, "\x1f\x8b"), 0, transcript.Kind(0)
		err := transcript.Read(t.Context(), []string{"-"}, opts, nil, func(e *transcript.Event, _ struct{}) error {
			ok := e.Kind == transcript.End || e.Line >= 1 && (e.Line <= lines || zipped)
			last = e.Kind
			switch e.Kind {
			case transcript.Message:
				messages++
				ok = ok && strings.TrimSpace(e.Text) != "" && strings.ToValidUTF8(e.Text, "") == e.Text
			case transcript.Touch, transcript.Invoke, transcript.Compact:
				ok = ok && e.Conversation != ""
			case transcript.Call:
				ok = ok && e.Conversation != "" && e.Call != nil
			case transcript.Bad:
				ok = ok && e.Cause != ""
			default:
				ok = e.Kind == transcript.End
			}
			if !ok {
				t.Errorf("event breaks the contract: %+v", *e)
			}
			return nil
		})
		if err == nil && (messages == 0 || last != transcript.End) {
			t.Errorf("no error, with %d messages and a last event of kind %d", messages, last)
		}
	})
}
