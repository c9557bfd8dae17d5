package gitsource

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/git"
)

// TestMain keeps the user's git settings out, and lets the test binary be a second process.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "fetch" {
		os.Exit(fetchAndPrint(os.Args[2], os.Args[3]))
	}
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "no_proxy": "*", "GORACE": "atexit_sleep_ms=0",
		"GIT_AUTHOR_NAME": "test", "GIT_AUTHOR_EMAIL": "test@example.com",
		"GIT_COMMITTER_NAME": "test", "GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

// A repo is a local repository to fetch from, with a cache of its own.
type repo struct {
	t    *testing.T
	dir  string
	opts Options
}

func newRepo(t *testing.T, initArgs ...string) *repo {
	r := &repo{t: t, dir: filepath.Join(t.TempDir(), "my kit"), opts: Options{CacheDir: t.TempDir()}}
	must(t, os.Mkdir(r.dir, 0o755))
	r.git("", append([]string{"init", "--initial-branch=main"}, initArgs...)...)
	return r
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *repo) git(stdin string, args ...string) string {
	r.t.Helper()
	cmd := git.Command(r.t.Context(), r.dir, args...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("git %q: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

// commit adds files, in which "-> TARGET" is a link and "#!" begins an executable.
func (r *repo) commit(files map[string]string) string {
	r.t.Helper()
	for name, content := range files {
		mode := "100644"
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			mode, content = modeLink, target
		} else if strings.HasPrefix(content, "#!") {
			mode = modeExecutable
		}
		r.git("", "update-index", "--add", "--cacheinfo", mode, r.git(content, "hash-object", "-w", "--stdin"), name)
	}
	r.git("", "commit", "--message=change")
	return r.git("", "rev-parse", "HEAD")
}

func (r *repo) fetch(suffix string) Checkout {
	r.t.Helper()
	c, err := Fetch(r.t.Context(), r.dir+suffix, r.opts)
	must(r.t, err)
	return c
}

func (r *repo) wantError(suffix, says string) {
	r.t.Helper()
	if c, err := Fetch(r.t.Context(), r.dir+suffix, r.opts); err == nil || !strings.Contains(err.Error(), says) {
		r.t.Errorf("%q: got %+v, %v; want an error with %q", suffix, c, err, says)
	}
}

func wantFile(t *testing.T, c Checkout, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(c.Dir, name)); err != nil || string(got) != want {
		t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
	}
}
