package conformance_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/skillcue/skillcue/conformance"
)

func TestEmbeddedCasesAreSound(t *testing.T) {
	cases, err := conformance.Cases()
	if err != nil {
		t.Fatal(err)
	}
	profiles := map[string]int{}
	for _, c := range cases {
		profiles[c.Profile]++
		if c.Err != nil {
			t.Errorf("%s:%d: %v", c.File, c.Line, c.Err)
		}
		hasSource := strings.HasPrefix(c.Origin, "recorded: ") || strings.HasPrefix(c.Origin, "documented: ")
		if c.Origin != "decided" && !hasSource {
			t.Errorf("%s:%d: origin %q", c.File, c.Line, c.Origin)
		}
	}
	for _, name := range []string{"universal", "openhands", "claude-code", "mework"} {
		if profiles[name] == 0 {
			t.Errorf("no case for %s", name)
		}
	}
}

func withFiles(files string) string {
	return `{"id": "a", "files": ` + files + `, "steps": [{"op": "open"}]}`
}

func withStep(step string) string { return `{"id": "a", "steps": [` + step + `]}` }

var brokenLines = map[string]string{
	`{"id": "a", `:                 "not JSON",
	`[]`:                           "a case cannot be",
	"{\"id\": \"\xff\"}":           "not UTF-8",
	`{"steps": [{"op": "list"}]}`:  "no id",
	`{"id": "a", "steps": []}`:     "no steps",
	`{"id": "a", "steps": "list"}`: "steps cannot be",
	opCase("before"):               "already used at test.jsonl:1",
	withStep(`null`):               "step 1: no op",
	withFiles(`[]`):                "files must be an object",
	withFiles(`{"../a": ""}`):      "outside",
	withFiles(`{"/a": ""}`):        "outside",
	withFiles(`{".": null}`):       "outside",
	withFiles(`{"a": {"dri": 1}}`): "want text",
	withStep(`{"op": "write"}`):    "files must be an object",

	withFiles(`{"a": {"rooted": 1}}`):                          `{"rooted": TEXT}`,
	withFiles(`{"a": {"base64": "*"}}`):                        "base64",
	withFiles(`{"a": {"repeat": ["", "x", -1]}}`):              "a count",
	withFiles(`{"a": {"repeat": ["", "xy", 2000000000]}}`):     "256 MiB",
	`{"id": "a", "git": [".."], "steps": [{"op": "list"}]}`:    "outside",
	withStep(`{"op": "write", "files": {"a/../../b": ""}}`):    "outside",
	withStep(`{"op": "write", "files": {}, "want": {}}`):       "never be checked",
	withStep(`{"op": "a", "want": []}`):                        "want must be an object",
	withStep(`{"op": "a", "want": {"x": [{"$regex": "a"}]}}`):  `unknown matcher "$regex"`,
	withStep(`{"op": "a", "want": {"x": {"$contains": "a"}}}`): "list of strings",
	withStep(`{"op": "a", "want": {"x": {"$length": 1.5}}}`):   "whole number",
	withStep(`{"op": "a", "want": {"x": {"$unordered": 1}}}`):  "takes a list",
}

func TestBrokenLineCostsOneCase(t *testing.T) {
	for line, says := range brokenLines {
		cases := read(t, opCase("before"), "", line, opCase("after"))
		if len(cases) != 3 || cases[0].Err != nil || cases[2].Err != nil {
			t.Fatalf("%s: got %+v", line, cases)
		}
		if c := cases[1]; c.Line != 3 || c.Err == nil || !strings.Contains(c.Err.Error(), says) {
			t.Errorf("%s: got line %d, %v; want %q", line, c.Line, c.Err, says)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	saved := "\ufeff" + opCase("技能") + "\r\n\r\n" + opCase("b") + "\r\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(saved)
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{saved, wide} {
		c := read(t, content)
		if len(c) != 2 || c[0].ID != "技能" || c[0].Profile != "universal" || c[1].Line != 3 ||
			errors.Join(c[0].Err, c[1].Err) != nil {
			t.Errorf("got %+v", c)
		}
	}
}

func TestReadErrorNamesTheFile(t *testing.T) {
	_, err := conformance.ReadCases("mine.jsonl", iotest.ErrReader(io.ErrClosedPipe))
	if !errors.Is(err, io.ErrClosedPipe) || !strings.Contains(err.Error(), "mine.jsonl") {
		t.Errorf("got %v", err)
	}
}

func FuzzReadCases(f *testing.F) {
	for line := range brokenLines {
		f.Add(line)
	}
	f.Add(withStep(`{"op": "a", "want": {"x": {"$some": {"$unordered": [1, {"$excludes": ["a"]}]}}}}`))
	f.Fuzz(func(t *testing.T, content string) {
		for _, c := range read(t, content) {
			if c.Line < 1 || c.Err == nil && (c.ID == "" || c.Profile == "") {
				t.Errorf("got %+v", c)
			}
		}
	})
}

func FuzzReadKnownFailures(f *testing.F) {
	f.Add("\ufeff# why\r\na/b # soon\nc#\n")
	f.Fuzz(func(t *testing.T, content string) {
		ids, err := conformance.ReadKnownFailures(strings.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range ids {
			if id == "" || id[0] == '#' || id != strings.TrimSpace(id) {
				t.Errorf("got the id %q", id)
			}
		}
	})
}
