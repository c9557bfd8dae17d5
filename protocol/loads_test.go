package protocol

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/templates"
)

// A host drives a server over one project folder.
type host struct {
	*testing.T
	server    Server
	dir, home string
}

func newHost(t *testing.T) *host { return &host{T: t, dir: t.TempDir(), home: t.TempDir()} }

func (h *host) write(name, content string) {
	h.Helper()
	path := filepath.Join(h.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		h.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		h.Fatal(err)
	}
}

// send takes further fields as names and values in turn, and returns the reply's text.
func (h *host) send(conversation, op string, fields ...string) string {
	h.Helper()
	req := map[string]string{"conversation": conversation, "op": op, "workdir": h.dir, "home": h.home}
	for i := 0; i < len(fields); i += 2 {
		req[fields[i]] = fields[i+1]
	}
	line, err := json.Marshal(req)
	if err != nil {
		h.Fatal(err)
	}
	var reply struct {
		OK   bool
		Text string
	}
	raw := h.server.Handle(h.Context(), line)
	if err := json.Unmarshal(raw, &reply); err != nil || !reply.OK {
		h.Fatalf("%s: %s", line, raw)
	}
	return reply.Text
}

func (h *host) expect(text, want string) {
	h.Helper()
	if !strings.Contains(text, want) || want == "" && text != "" {
		h.Errorf("got %q, want %q", text, want)
	}
}

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestEqualOpensShareOneLoadUntilTheLastIsClosed(t *testing.T) {
	const size, conversations = 2 << 20, 10
	h := newHost(t)
	h.write(".agents/skills/big/SKILL.md", "---\ndescription: Big.\n---\n"+strings.Repeat("x", size))
	before := heapBytes()
	for _, step := range []struct {
		op     string
		copies int
	}{{"open", 1}, {"reload", 1}, {"open", 1}, {"close", 0}} {
		for i := range conversations {
			h.send(fmt.Sprint(i), step.op)
			if step.op != "close" {
				h.send(fmt.Sprint(i), "touch", "path", "src/a.go")
			}
		}
		if kept := heapBytes() - before; kept > step.copies*size+size/2 {
			t.Errorf("after each %s, %d bytes are kept", step.op, kept)
		}
	}
	runtime.KeepAlive(h)
}

func TestAReloadChangesOnlyItsOwnFamily(t *testing.T) {
	h := newHost(t)
	rule := func(body string) { h.write(".agents/skills/r.md", "---\ntriggers: [go]\n---\n"+body) }
	rule("First.")
	h.send("a", "open")
	h.send("other", "open")
	h.send("a", "fork", "as", "child")
	h.expect(h.send("a", "message", "text", "go"), "First.")
	rule("Second.")
	h.send("late", "open")
	h.expect(h.send("late", "message", "text", "go"), "Second.")
	rule("Third.")
	h.send("a", "reload")
	h.expect(h.send("child", "message", "text", "go"), "Third.")
	h.expect(h.send("other", "message", "text", "go"), "First.")
	h.send("child", "reload")
	h.expect(h.send("child", "message", "text", "go"), "")
	h.send("a", "undo")
	h.expect(h.send("a", "message", "text", "go"), "Third.")
}

func TestAnOpenSeesWhatGitIgnoresNow(t *testing.T) {
	for _, profile := range []string{"universal", "claude-code"} {
		h := newHost(t)
		if _, err := git.Run(t.Context(), h.dir, "init"); err != nil {
			t.Fatal(err)
		}
		h.write("sub/CLAUDE.md", "Nested.")
		h.write("sub/.claude/skills/s/SKILL.md", "---\ndescription: Nested.\n---\nBody.")
		h.send("a", "open", "profile", profile)
		before := h.send("a", "touch", "path", "sub/a.go")
		h.write(".git/info/exclude", "sub/\n")
		h.send("b", "open", "profile", profile)
		if after := h.send("b", "touch", "path", "sub/a.go"); after == before {
			t.Errorf("%s: the ignored folder still gives %q", profile, after)
		}
	}
}

func TestAReloadReadsRevealedSkillsAgain(t *testing.T) {
	h := newHost(t)
	for i, body := range []string{"First.", "Second."} {
		h.write("sub/.claude/skills/s/SKILL.md", "---\ndescription: Nested.\n---\n"+body)
		if i == 0 {
			h.send("a", "open", "profile", "claude-code")
			h.send("a", "touch", "path", "sub/a.go")
		}
		h.send("a", "reload")
		h.expect(h.send("a", "invoke", "name", "s"), body)
	}
}

func TestAnOpenSeesBundledFilesAndTemplatesAsTheyAre(t *testing.T) {
	h := newHost(t)
	h.write(".agents/skills/s/SKILL.md", "---\ndescription: S.\n---\nBody.")
	h.write(".agents/skills/r.md", "---\npaths: ['*.go']\n---\nBody.")
	versions := []string{"one", "two"}
	for _, version := range versions {
		h.write(".agents/skills/s/ref.md", version)
		h.write("templates/"+string(templates.PathInfo), version)
		h.send(version, "open", "templates", filepath.Join(h.dir, "templates"))
		h.expect(h.send(version, "read", "name", "s", "path", "ref.md"), version)
	}
	for _, version := range versions {
		h.send(version, "reload")
		h.expect(h.send(version, "touch", "path", "a.go"), version)
	}
}
