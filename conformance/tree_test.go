//go:build unix

package conformance_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/conformance"
)

func TestFilesAndTheRootMark(t *testing.T) {
	// The root lies behind a link, and its path needs escaping in JSON.
	temp, link := filepath.Join(t.TempDir(), `"技\<`), filepath.Join(t.TempDir(), "link")
	if os.Mkdir(temp, 0o755) != nil || os.Symlink(temp, link) != nil {
		t.Fatal("cannot make the temporary folder")
	}
	t.Setenv("TMPDIR", link)
	holds := func(name, text string) string {
		return fmt.Sprintf(`{"op": "read", "path": "@ROOT@/%s", "want": {"text": %s, "path": "@ROOT@/%[1]s"}}`,
			name, text)
	}
	report := run(t, conformance.Runner{}, `{"id": "a", "git": ["repo/sub"], "files": {`+
		`"repo/a/text": "@ROOT@\r\n", "bytes": {"base64": "aGk="}, "big": {"repeat": ["h", "ab", 2]}, `+
		`"store": {"dir": true}, `+
		`"link": {"symlink": "@ROOT@/store"}, "link/new/file": "through", "alias": {"symlink": "bytes"}}, "steps": [`+
		holds("repo/a/text", `"@ROOT@\r\n"`)+", "+holds("alias", `"hi"`)+", "+holds("big", `"habab"`)+", "+
		holds("store/new/file", `"through"`)+", "+holds("home/../repo/sub/.git/HEAD", `{"$contains": ["ref:"]}`)+", "+
		`{"op": "write", "files": {"alias": "own", "repo/a": null, "repo/a/next": "after", "never/was": null}}, `+
		holds("alias", `"own"`)+", "+holds("bytes", `"hi"`)+", "+holds("repo/a/next", `"after"`)+", "+
		`{"op": "read", "path": "@ROOT@/repo/a/text", "want": {"ok": false}}]}`)
	wantOutcomes(t, report, conformance.Pass)
	if left, err := os.ReadDir(temp); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestOnlyARootedFileHoldsTheRootsPath(t *testing.T) {
	// The runner turns the path in a reply back into the mark, so the files are read here.
	var got, want []string
	reader := conformance.Func(func(_ context.Context, line []byte) ([]byte, error) {
		var request struct{ Op, Path, Holds string }
		if err := json.Unmarshal(line, &request); err != nil {
			return nil, err
		}
		if request.Op == "read" {
			data, err := os.ReadFile(request.Path)
			if err != nil {
				return nil, err
			}
			got = append(got, string(data))
			want = append(want, strings.ReplaceAll(request.Holds, "MARK", "@ROOT@"))
		}
		return []byte(`{"ok": true}`), nil
	})
	line := `{"id": "a", "files": {"first": {"rooted": "@ROOT@/a @ROOT@/b"}, "plain": "@ROOT@"}, "steps": [` +
		`{"op": "read", "path": "@ROOT@/first", "holds": "@ROOT@/a @ROOT@/b"}, ` +
		`{"op": "read", "path": "@ROOT@/plain", "holds": "MARK"}, ` +
		`{"op": "write", "files": {"new/later": {"rooted": "in @ROOT@"}}}, ` +
		`{"op": "read", "path": "@ROOT@/new/later", "holds": "in @ROOT@"}]}`
	cases, err := conformance.ReadCases("a.jsonl", strings.NewReader(line))
	if err != nil {
		t.Fatal(err)
	}
	report, err := conformance.Runner{Implementation: reader}.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	wantOutcomes(t, report, conformance.Pass)
	if len(got) != 3 || !slices.Equal(got, want) {
		t.Errorf("the files hold %q, want %q", got, want)
	}
}

func TestNothingIsWrittenThroughALinkThatLeaves(t *testing.T) {
	outside := t.TempDir()
	if err := os.WriteFile(filepath.Join(outside, "kept"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct{ target, entry string }{
		{outside, `"out/new": ""`},
		{outside, `"out/a/b": {"dir": true}`},
		{outside, `"out/kept": null`},
		{filepath.Join(outside, "missing"), `"out/new": ""`},
	} {
		line := withFiles(fmt.Sprintf(`{"out": {"symlink": %q}, %s}`, tt.target, tt.entry))
		wantOutcomes(t, run(t, conformance.Runner{}, line), conformance.BrokenCase)
	}
	if left, err := os.ReadDir(outside); err != nil || len(left) != 1 || left[0].Name() != "kept" {
		t.Errorf("outside: %v, %v", left, err)
	}
}
