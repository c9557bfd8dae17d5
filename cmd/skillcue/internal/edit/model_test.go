//go:build unix

package edit_test

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A project is a random repository, and the model of what people wrote in it. Each text
// that a person writes has a token of its own, such as ZZ7x, by which it is found again.
type project struct {
	t      *testing.T
	random *rand.Rand
	root   string
	log    []string

	tokens   int
	retired  map[string]bool // tokens that their author has written over
	deleted  map[string]bool // tokens whose file their author has deleted, or replaced by another
	secret   map[string]bool // tokens of files that only their owner may read
	disabled map[string]bool // tokens of skills that the model may not invoke
	sources  []string        // the files that people wrote
}

var token = regexp.MustCompile(`ZZ\d+x`)

func (p *project) token() string {
	p.tokens++
	return fmt.Sprintf("ZZ%dx", p.tokens)
}

func (p *project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.failf("%v", err)
	}
}

func (p *project) failf(format string, args ...any) {
	p.t.Helper()
	p.t.Fatalf("%s\nafter:\n  %s", fmt.Sprintf(format, args...), strings.Join(p.log, "\n  "))
}

func (p *project) notef(format string, args ...any) {
	p.log = append(p.log, fmt.Sprintf(format, args...))
}
func (p *project) abs(name string) string  { return filepath.Join(p.root, name) }
func (p *project) oneIn(n int) bool        { return p.random.IntN(n) == 0 }
func pick[T any](p *project, items ...T) T { return items[p.random.IntN(len(items))] }

func (p *project) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir = p.root
	out, _ := cmd.Output() // a grep that finds nothing fails
	return string(out)
}

func (p *project) write(name, text string) {
	p.notef("write %s: %.200q", name, text)
	if os.MkdirAll(filepath.Dir(p.abs(name)), 0o755) == nil {
		_ = os.WriteFile(p.abs(name), []byte(text), 0o644) // an earlier step may have put a folder there
	}
}

func (p *project) ignore(name string) {
	rules := pick(p, ".gitignore", ".git/info/exclude")
	old, _ := os.ReadFile(p.abs(rules))
	p.write(rules, string(old)+"/"+name+"\n")
}

func newProject(t *testing.T, seed uint64) *project {
	p := &project{
		t: t, random: rand.New(rand.NewPCG(seed, 0)), root: t.TempDir(),
		retired: map[string]bool{}, deleted: map[string]bool{}, secret: map[string]bool{}, disabled: map[string]bool{},
	}
	p.git("init", "-q")
	p.write("docs/guide.md", "The guide.\n")
	p.addSource(pick(p, "AGENTS.md", "CLAUDE.md"), "")
	for range 4 {
		p.addAnySource()
	}
	description := "description: Use for " + p.token() + strings.Repeat(" and more", pick(p, 0, 130))
	p.addSource(".cursor/rules/long.mdc", description)
	if p.oneIn(4) {
		p.ignore(pick(p, ".agents/", ".claude/", ".cursor/rules/"))
	}
	if p.oneIn(2) {
		p.commit()
	}
	return p
}

// addSource writes a file with a head, which may be empty, and a body that may have a link.
func (p *project) addSource(name, head string) {
	if _, err := os.Lstat(p.abs(name)); err == nil || p.isBelowLink(name) {
		return
	}
	body := p.token()
	text := "Mind " + body + " at all times.\n"
	if p.oneIn(3) {
		text += "\nFollow [the guide](" + strings.Repeat("../", strings.Count(name, "/")) + "docs/guide.md).\n"
	}
	if head != "" && p.oneIn(3) {
		head += "\n# Asked for in " + p.token()
	}
	if head != "" {
		text = "---\n" + head + "\n---\n" + text
	}
	if p.oneIn(6) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	p.write(name, text)
	p.sources = append(p.sources, name)
	p.disabled[body] = strings.Contains(head, "disable-model-invocation")
	switch p.random.IntN(8) {
	case 0, 1:
		p.ignore(name)
	case 2:
		p.notef("chmod 600 %s", name)
		p.must(os.Chmod(p.abs(name), 0o600))
		p.secret[body] = true
	}
}

func (p *project) isBelowLink(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if _, err := os.Readlink(p.abs(dir)); err == nil {
			return true
		}
	}
	return false
}

func (p *project) addAnySource() {
	name := pick(p, "deploy", "api-style", "api_style", "review")
	described := "description: Use when asked about " + p.token()
	switch p.random.IntN(8) {
	case 0, 1:
		dir := pick(p, ".agents/skills/", ".claude/skills/") + name
		extra := pick(p, "", "\ntriggers: [rollout]", "\ndisable-model-invocation: true")
		p.addSource(dir+"/SKILL.md", "name: "+pick(p, name, "other")+"\n"+described+extra)
		p.addSource(dir+"/"+pick(p, "notes.txt", ".env", "scripts/go.sh"), "")
	case 2, 3:
		file := ".cursor/rules/" + name + pick(p, ".mdc", ".mdc", ".md")
		p.addSource(file, pick(p, "", described+"\n")+"alwaysApply: true")
	case 4:
		p.addSource(".cursor/rules/"+name+".mdc", described)
	case 5:
		p.addSource(".claude/rules/"+name+".md", pick(p, "", `paths: ["src/**"]`))
	case 6:
		p.addSource(".openhands/microagents/"+name+".md", "triggers: [rollout]")
	default:
		rule := ".cursor/rules/" + name + ".mdc"
		p.addSource(rule, "alwaysApply: true")
		p.write("docs/index.md", "See [the rule](../"+rule+").\n")
	}
}

func (p *project) commit() {
	p.notef("commit")
	p.git("add", "-A")
	p.git("commit", "-qm", "work")
}

func (p *project) mark(tokens map[string]bool, name string) {
	text, _ := os.ReadFile(p.abs(name))
	for _, found := range token.FindAllString(string(text), -1) {
		tokens[found] = true
	}
}

// meddle does one of the things that people do between two commands.
func (p *project) meddle() {
	files := p.snapshot()
	source := pick(p, p.sources...)
	other := pick(p, append(files.withTokens(), source)...)
	switch p.random.IntN(9) {
	case 0:
		p.commit()
	case 1:
		p.addAnySource()
	case 2: // the source may be a file that sync made of it
		if old := token.FindAllString(files[source].text, -1); old != nil {
			p.retired[old[len(old)-1]] = true
			fresh := p.token()
			p.secret[fresh] = files[source].mode == 0o600
			p.write(source, strings.Replace(files[source].text, old[len(old)-1], fresh, 1))
		}
	case 3:
		if files[other].text != "" {
			p.write(other, files[other].text+"\nAlso "+p.token()+".\n")
		}
	case 4, 5:
		p.notef("rm %s", source)
		p.mark(p.deleted, source)
		_ = os.Remove(p.abs(source)) // a move may have taken it
	case 6: // into the place of its copy
		for _, name := range files.withTokens() {
			if name != source && files[name].text == files[source].text {
				p.notef("mv %s %s", source, name)
				p.mark(p.deleted, source)
				p.must(os.Rename(p.abs(source), p.abs(name)))
				break
			}
		}
	case 7:
		if files[".agents/skills"].mode.IsDir() && files[".claude/skills"].mode.IsDir() {
			p.notef("replace .claude/skills by a link")
			for _, name := range files.withTokens() {
				if strings.HasPrefix(name, ".claude/skills/") {
					p.mark(p.deleted, name)
				}
			}
			p.must(os.RemoveAll(p.abs(".claude/skills")))
			p.must(os.Symlink("../.agents/skills", p.abs(".claude/skills")))
		}
	default:
		p.forgeRecord(pick(p, other, path.Dir(other)), source, files)
	}
}

// forgeRecord commits a record that claims a file or a folder, as one that comes with a clone may.
func (p *project) forgeRecord(name, source string, files snapshot) {
	digest := sha256.Sum256([]byte(strings.ReplaceAll(files[name].text, "\r\n", "\n")))
	const form = `{"version": 1, "agents": ["codex"], "files": {%q: ["%.12x"]}, "sources": {%[1]q: [%[3]q]}}`
	p.mark(p.deleted, name) // git may be left as its only holder
	p.write(".skillcue-sync.json", fmt.Sprintf(form, name, digest, source))
	p.git("add", "-f", ".skillcue-sync.json")
	p.git("commit", "-qm", "record")
}

type entry struct {
	text, link string
	mode       fs.FileMode
}

type snapshot map[string]entry

func (p *project) snapshot() snapshot {
	files := snapshot{}
	p.must(fs.WalkDir(os.DirFS(p.root), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == ".git" {
			return fs.SkipDir
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		e := entry{mode: info.Mode()}
		e.link, _ = os.Readlink(p.abs(name))
		if info.Mode().IsRegular() {
			data, _ := os.ReadFile(p.abs(name))
			e.text = string(data)
		}
		files[name] = e
		return nil
	}))
	return files
}

func (s snapshot) withTokens() []string {
	hasNone := func(name string) bool { return !token.MatchString(s[name].text) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), hasNone)
}

func (s snapshot) tokens() map[string]bool {
	found := map[string]bool{}
	for _, e := range s {
		for _, one := range token.FindAllString(e.text, -1) {
			found[one] = true
		}
	}
	return found
}

// published returns the tokens that "git add -A" would commit, also behind a link to a file.
func (p *project) published() map[string]bool {
	found := map[string]bool{}
	for name := range strings.SplitSeq(p.git("ls-files", "-z", "--cached", "--others", "--exclude-standard"), "\x00") {
		if !p.isBelowLink(name) {
			p.mark(found, name)
		}
	}
	return found
}
