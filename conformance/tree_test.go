//go:build unix

package conformance_test

import (
	"fmt"
	"os"
	"path/filepath"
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
		return fmt.Sprintf(`{"op": "read", "path": "@ROOT@/%s", "want": {"text": %s, "path": "@ROOT@/%[1]s"}}`, name, text)
	}
	report := run(t, conformance.Runner{}, `{"id": "a", "git": ["repo/sub"], "files": {`+
		`"repo/a/text": "@ROOT@\r\n", "bytes": {"base64": "aGk="}, "big": {"repeat": ["h", "ab", 2]}, "store": {"dir": true}, `+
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
