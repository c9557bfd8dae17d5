package gitsource

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skillcue/skillcue/skill"
)

func TestRefs(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		r := newRepo(t, "--object-format="+format)
		first := r.commit(map[string]string{"skills/a.md": "one"})
		r.git("", "tag", "--annotate", "--message=v1", "v1")
		r.git("", "branch", "old/main")
		second := r.commit(map[string]string{"skills/a.md": "two"})
		for suffix, want := range map[string]string{
			"": second, "#main": second, "#refs/heads/main": second, "#v1": first, "#old/main": first,
			"#" + first: first, "#" + r.git("", "rev-parse", "v1"): first,
		} {
			r.opts.CacheDir = t.TempDir()
			c := r.fetch(suffix)
			if c.Commit != want || len(c.Diagnostics) > 0 {
				t.Errorf("%s %q: got %+v, want %s", format, suffix, c, want)
			}
			wantFile(t, c, "a.md", map[string]string{first: "one", second: "two"}[want])
		}
	}
}

func TestNewCommitLeavesTheOldFolderAlone(t *testing.T) {
	r := newRepo(t)
	r.commit(map[string]string{"skills/技能/SKILL.md": "one"})
	old := r.fetch("")
	r.commit(map[string]string{"skills/技能/SKILL.md": "two"})
	wantFile(t, r.fetch(""), "技能/SKILL.md", "two")
	wantFile(t, old, "技能/SKILL.md", "one")
}

func TestRemoteDown(t *testing.T) {
	r := newRepo(t)
	commit := r.commit(map[string]string{"skills/a.md": "one"})
	fresh := r.fetch("#main")
	must(t, os.RemoveAll(r.dir))
	c := r.fetch("#main")
	d := c.Diagnostics
	if c.Dir != fresh.Dir || len(d) != 1 || d[0].Code != skill.CodeGitStale || d[0].Severity != skill.Warning {
		t.Errorf("a cached branch: got %+v", c)
	}
	if c := r.fetch("#" + commit); c.Dir != fresh.Dir || len(c.Diagnostics) > 0 {
		t.Errorf("a pinned commit: got %+v", c)
	}
	r.wantError("#other", "cannot fetch")
}

func TestErrorsNameTheCause(t *testing.T) {
	r := newRepo(t)
	r.wantError("", "is empty")
	commit := r.commit(map[string]string{"README.md": "none yet"})
	r.wantError("", "has no skills/ folder")
	r.wantError("#"+commit[:8], "full id")
	r.wantError("#"+strings.Repeat("1", 40), "has no commit")

	r.commit(map[string]string{"skills/a.md": "one"})
	r.opts.MaxFiles = 1
	r.wantError("", "Options.MaxFiles")
	r.opts.MaxFiles, r.opts.MaxBytes = 2, 10
	r.wantError("", "Options.MaxBytes")
	r.opts.MaxBytes = 11

	r.git("", "branch", "gone")
	r.fetch("#gone")
	r.git("", "branch", "--delete", "gone")
	r.wantError("#gone", `no branch or tag "gone"`)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fetch(ctx, r.dir, r.opts); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

// The server speaks git's dumb protocol, which has no shallow fetch.
func TestOverHTTPWithCredentials(t *testing.T) {
	r := newRepo(t)
	first := r.commit(map[string]string{"skills/a.md": "one"})
	r.commit(map[string]string{"skills/a.md": "two"})
	r.git("", "update-server-info")
	var requests atomic.Int32
	var silent atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		requests.Add(1)
		if _, password, _ := req.BasicAuth(); silent.Load() {
			<-req.Context().Done()
		} else if password != "SECRET-right" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			http.Error(w, "refused "+password, http.StatusUnauthorized)
		} else {
			http.FileServer(http.Dir(r.dir)).ServeHTTP(w, req)
		}
	}))
	defer server.Close()
	fetchAs := func(user, suffix string) (Checkout, error) {
		c, err := Fetch(t.Context(), strings.Replace(server.URL, "://", "://"+user+"@", 1)+"/.git"+suffix, r.opts)
		if shown := fmt.Sprintf("%+v %v", c, err); strings.Contains(shown, "SECRET") {
			t.Errorf("credentials in %s", shown)
		}
		return c, err
	}
	for _, user := range []string{"me:SECRET-wrong", "SECRET-token"} {
		if _, err := fetchAs(user, ""); err == nil {
			t.Errorf("%s was let in", user)
		}
	}
	for suffix, want := range map[string]string{"": "two", "#" + first: "one"} {
		c, err := fetchAs("me:SECRET-right", suffix)
		must(t, err)
		wantFile(t, c, "a.md", want)
	}
	before := requests.Load()
	if _, err := fetchAs("me:SECRET-right", "#"+first); err != nil || requests.Load() != before {
		t.Errorf("a pinned commit: %v after %d requests", err, requests.Load()-before)
	}
	silent.Store(true)
	r.opts.Timeout = 200 * time.Millisecond
	c, err := fetchAs("me:SECRET-new", "")
	if err != nil || !strings.Contains(fmt.Sprint(c.Diagnostics), "Options.Timeout") {
		t.Errorf("a silent remote: got %+v, %v", c, err)
	}
	must(t, filepath.WalkDir(r.opts.CacheDir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(path+string(data), "SECRET") {
			t.Errorf("credentials in %s", path)
		}
		return err
	}))
}

func fetchAndPrint(spec, cacheDir string) int {
	c, err := Fetch(context.Background(), spec, Options{CacheDir: cacheDir})
	if err != nil {
		fmt.Print(err)
		return 1
	}
	files, _ := os.ReadDir(c.Dir)
	fmt.Print(c.Commit, " ", len(files), len(c.Diagnostics))
	return 0
}

func TestParallelProcessesSeeWholeCheckouts(t *testing.T) {
	r := newRepo(t)
	commit := r.commit(map[string]string{
		"skills/a.md": "a", "skills/b.md": strings.Repeat("b", 1<<20), "skills/c.md": "c",
	})
	var wg sync.WaitGroup
	for i := range 8 {
		wg.Go(func() {
			spec := r.dir + []string{"", "#" + commit}[i%2]
			out, err := exec.Command(os.Args[0], "fetch", spec, r.opts.CacheDir).CombinedOutput()
			if err != nil || string(out) != commit+" 3 0" {
				t.Errorf("got %q, %v", out, err)
			}
		})
	}
	wg.Wait()
}

func TestLeftoversOfAKilledProcessAreCleared(t *testing.T) {
	r := newRepo(t)
	commit := r.commit(map[string]string{"skills/a.md": "one"})
	c, err := newCache(r.opts.CacheDir, source{public: r.dir})
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(c.scratch(), "commit", treeFolder, "skills", "a.md"), 0o755))
	must(t, os.MkdirAll(filepath.Join(c.dir, commit, treeFolder), 0o755))
	got := r.fetch("")
	wantFile(t, got, "a.md", "one")
	if _, err := os.Stat(c.scratch()); err == nil || !strings.HasPrefix(got.Dir, c.dir) {
		t.Errorf("scratch remains, or %s is not in %s", got.Dir, c.dir)
	}
}
