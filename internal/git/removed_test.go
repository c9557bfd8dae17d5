package git

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRemovalsSayWhereAPathWent(t *testing.T) {
	dir := t.TempDir()
	run := func(line string) string {
		t.Helper()
		out, err := Run(t.Context(), dir, strings.Fields("-c user.name=a -c user.email=a@example.com "+line)...)
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(out))
	}
	if err := os.Mkdir(filepath.Join(dir, "old"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"old/a", "old/b", "staged"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(name), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	steps := []string{"init", "add .", "commit -m 1", "rm old/a", "mv old new", "commit -m 2", "mv staged s"}
	for _, line := range steps {
		run(line)
	}
	head := run("rev-parse HEAD")
	want := map[string]Removal{"old": {head, "new"}, "old/a": {head, ""}, "old/b": {head, "new/b"}, "staged": {"", "s"}}
	if got := Removals(t.Context(), dir, []string{"old", "staged", "never"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
