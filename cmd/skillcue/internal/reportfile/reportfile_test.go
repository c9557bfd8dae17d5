package reportfile_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/reportfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(project, path string, kind reportfile.Kind) error {
	file, err := reportfile.New(project, path, kind)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := io.WriteString(file, "new"); err != nil {
		return err
	}
	return file.Commit()
}

func holds(path, want string) bool {
	data, err := os.ReadFile(path)
	return err == nil && string(data) == want
}

func TestAReportReplacesOnlyItsOwnKind(t *testing.T) {
	const event = `{"file":"a","line":1,"conversation":1,"conversation_id":"","skill":"s","id":"w/s",` +
		`"cause":"slash","trigger":"/s","place":"","path":"","tokens":7}` + "\n"
	kinds := map[string]reportfile.Kind{
		"page": reportfile.Page, "events": reportfile.Events, "labels": reportfile.Labels, "base": reportfile.Baseline,
	}
	for content, replacers := range map[string]string{
		"": "page events base",
		"<!doctype html>\n<head>\n<title>Skill replay: 2 messages</title>": "page",
		"<!doctype html>\n<head>\n<title>Our shop</title>":                 "",
		event + event:                        "events",
		event + `{"text":"hello"}`:           "",
		"{}":                                 "",
		`{"fingerprints": []}` + "\r\n":      "base",
		`{"fingerprints": []}` + "\nA note.": "",
	} {
		for name, kind := range kinds {
			dir := t.TempDir()
			path := filepath.Join(dir, "report")
			must(t, os.WriteFile(path, []byte(content), 0o640))
			must(t, os.Chmod(path, 0o640))
			err := write(dir, path, kind)
			want, wantMode := content, os.FileMode(0o640)
			if strings.Contains(replacers, name) {
				want = "new"
			}
			if want == "new" && name != "base" {
				wantMode = 0o600
			}
			left, _ := os.ReadDir(dir)
			if !holds(path, want) || (err == nil) != (want == "new") || len(left) != 1 {
				t.Errorf("%s over %q gives %v, and leaves %v", name, content, err, left)
			}
			if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode() != wantMode {
				t.Errorf("%s over %q has mode %v", name, content, info.Mode())
			}
		}
	}
}

func TestAProjectsLinksStayInsideIt(t *testing.T) {
	top := t.TempDir()
	for _, dir := range []string{"home/sub", "repo/.git/objects", "repo/docs", "plain"} {
		must(t, os.MkdirAll(filepath.Join(top, dir), 0o755))
	}
	must(t, os.WriteFile(filepath.Join(top, "repo/.git/HEAD"), []byte("ref: refs/heads/main\n"), 0o644))
	for link, target := range map[string]string{
		"repo/out": "../home", "repo/in": "docs", "repo/chain": "out", "repo/meta": ".git",
		"repo/dangling": "../home/b", "repo/device": os.DevNull, "plain/out": "../home", "own": "repo",
	} {
		if err := os.Symlink(target, filepath.Join(top, link)); err != nil {
			t.Skip(err)
		}
	}
	for name, isAllowed := range map[string]bool{
		"repo/in/a": true, "own/a": true, "repo/../home/a": true,
		"repo/out/b": false, "repo/out/sub/b": false, "repo/chain/b": false, "own/out/b": false,
		"repo/meta/b": false, "repo/dangling": false, "repo/device": false, "plain/out/b": false,
	} {
		path := top + "/" + name
		err := write(filepath.Join(top, "plain"), path, reportfile.Baseline)
		if holds(path, "new") != isAllowed || !isAllowed && !strings.Contains(fmt.Sprint(err), "link") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestAFileThatAppearsDuringTheWorkIsKept(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "report")
	file, err := reportfile.New(dir, path, reportfile.Page)
	must(t, err)
	defer file.Discard()
	must(t, os.WriteFile(path, []byte("notes"), 0o644))
	if err := file.Commit(); err == nil || !holds(path, "notes") {
		t.Errorf("the notes are lost: %v", err)
	}
}
