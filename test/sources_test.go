package test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/skill"
)

func TestRemoteWorkspaceShapesTheFolderNote(t *testing.T) {
	remote := skillcue.Source{Path: "/srv/app", Machine: "ssh:build", FS: fstest.MapFS{
		".mework/skills/ship/SKILL.md":         {Data: []byte("Ship it.")},
		".mework/skills/ship/scripts/check.sh": {Data: []byte("true")},
	}}
	home := tree(t, files{".mework/skills/mine/SKILL.md": "Mine."})
	skills := must(skillcue.Open(t.Context(), skillcue.Options{
		Profile: skillcue.Mework(), Workdir: t.TempDir(), Home: home, Workspaces: []skillcue.Source{remote},
	}))(t)
	conv := skills.NewConversation()
	for name, note := range map[string]string{
		"ship": "/srv/app/.mework/skills/ship (workspace 2, on ssh:build)",
		"mine": "mine (on this machine)",
	} {
		if got := must(conv.Invoke(t.Context(), skillcue.Call{Name: name}))(t).Text; !strings.Contains(got, note) {
			t.Errorf("%s: %q lacks %q", name, got, note)
		}
	}
	ship := skills.Loaded().Skills[1]
	equal(t, "id", []skill.ID{ship.ID}, "workspace-2/ship")
	equal(t, "resources", must(ship.Resources())(t), "scripts/check.sh")
}

func TestPrecedenceOfSources(t *testing.T) {
	inCode := func(name string) skillcue.Skill { return skillcue.Skill{Name: name, Body: "code"} }
	skills := open(t, files{".agents/skills/a.md": "file", ".agents/skills/b.md": "file"}, skillcue.Options{
		Builtin: []skillcue.Skill{inCode("a")},
		Sources: []skillcue.Source{{FS: fstest.MapFS{"b.md": {Data: []byte("fs")}, "c.md": {Data: []byte("fs")}}}},
		Skills:  []skillcue.Skill{inCode("c"), inCode("d")},
	})
	var ids []skill.ID
	for _, s := range skills.Loaded().Skills {
		ids = append(ids, s.ID)
	}
	equal(t, "ids", ids, "builtin/a", "workspace-1/b", "extra-1/c", "code/d")
	if n := len(skills.Loaded().Diagnostics); n != 3 {
		t.Errorf("%d diagnostics, want one for each of the 3 losers", n)
	}
}

func TestWrongOptionsFailAtOpen(t *testing.T) {
	for want, opts := range map[string]skillcue.Options{
		"cannot open folder": {Sources: []skillcue.Source{{Path: filepath.Join(t.TempDir(), "missing")}}},
		"has no name":        {Skills: []skillcue.Skill{{Body: "x"}}},
		"two skills":         {Skills: []skillcue.Skill{{Name: "a"}, {Name: "a"}}},
		"unknown kind":       {Skills: []skillcue.Skill{{Name: "a", Kind: "often"}}},
		"unknown delivery":   {Selection: skillcue.Selection{Delivery: "post"}},
		"trigger scope":      {TriggerScope: "code"},
		"fraction":           {Catalog: skillcue.CatalogOptions{Fraction: 2}},
		"holds none":         {Templates: fstest.MapFS{"system.j2": {}}},
	} {
		opts.OnlySources = true
		if _, err := skillcue.Open(t.Context(), opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestEndedContextStopsALoad(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := skillcue.Open(ctx, skillcue.Options{Workdir: t.TempDir()}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFailedReloadKeepsTheOldSkills(t *testing.T) {
	extra := tree(t, files{"box.md": dockerSkill})
	skills := open(t, nil, skillcue.Options{Sources: []skillcue.Source{{Path: extra}}})
	if err := os.RemoveAll(extra); err != nil {
		t.Fatal(err)
	}
	if err := skills.Reload(t.Context()); err == nil {
		t.Error("reloading a folder that is gone gave no error")
	}
	equal(t, "skills", names(skills.Loaded().Skills), "box")
}

// vanishing lists all its files, and has lost those called "gone" by the time they are opened.
type vanishing struct{ fs.FS }

func (v vanishing) Open(name string) (fs.File, error) {
	if strings.Contains(name, "gone") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return v.FS.Open(name)
}

func TestFilesThatVanishCostOnlyThemselves(t *testing.T) {
	source := vanishing{fstest.MapFS{"a.md": {}, "gone.md": {}, "gone/SKILL.md": {}, "z/SKILL.md": {}}}
	inv := open(t, nil, skillcue.Options{Sources: []skillcue.Source{{FS: source}}}).Loaded()
	equal(t, "skills", names(inv.Skills), "a", "z")
	if len(inv.Diagnostics) != 2 || inv.Diagnostics[0].Code != skill.CodeUnreadable {
		t.Errorf("diagnostics: %v", inv.Diagnostics)
	}
}

func TestInstructionsAreFoundInACrowdedFolder(t *testing.T) {
	content := files{"Claude.md": "C.", "AGENTS.md": "A."}
	for i := range 1100 {
		content[fmt.Sprint("file", i)] = ""
	}
	equal(t, "skills", names(open(t, content, skillcue.Options{}).Loaded().Skills), "agents", "claude")
}

func TestHostFieldsAreKept(t *testing.T) {
	const file = "---\nlicense: MIT\ncompatibility: Needs git\nallowed_tools: Read Bash(git:*)\n" +
		"metadata: {owner: docs, n: 2}\nmcp_tools:\n  t: {command: t, port: 80}\n---\nB."
	for _, profile := range []skillcue.Profile{skillcue.Universal(), skillcue.OpenHands()} {
		s := open(t, files{".agents/skills/a.md": file}, skillcue.Options{Profile: profile}).Loaded().Skills[0]
		kept := []string{s.License, s.Compatibility, s.Metadata["n"], string(s.MCPTools)}
		equal(t, profile.Name, append(kept, s.AllowedTools...),
			"MIT", "Needs git", "2", `{"t":{"command":"t","port":80}}`, "Read", "Bash(git:*)")
	}
}

func TestOnlyNamesTheEntriesOfASource(t *testing.T) {
	onDisk := skillcue.Source{Path: tree(t, files{"a.md": "A.", "b/SKILL.md": "B.", "c.md": "C."})}
	for _, source := range []skillcue.Source{onDisk, {FS: os.DirFS(onDisk.Path)}} {
		source.Only = []string{"c.md", "b"}
		found := open(t, nil, skillcue.Options{Sources: []skillcue.Source{source}}).Loaded()
		equal(t, "skills", slices.Sorted(slices.Values(names(found.Skills))), "b", "c")
	}
}

func TestACacheServesOpensAndNoReload(t *testing.T) {
	dir := tree(t, files{"a.md": "A."})
	opts := skillcue.Options{Sources: []skillcue.Source{{Path: dir}}, Cache: new(loader.Cache)}
	open(t, nil, opts)
	if err := os.Rename(filepath.Join(dir, "a.md"), filepath.Join(dir, "b.md")); err != nil {
		t.Fatal(err)
	}
	skills := open(t, nil, opts)
	equal(t, "cached", names(skills.Loaded().Skills), "a")
	if err := skills.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	equal(t, "reloaded", names(skills.Loaded().Skills), "b")
}

// The hook keeps an outline only of a load that does not depend on git.
func TestAnImportDependsOnGitOnlyWhileItIsRefused(t *testing.T) {
	for ignored, want := range map[string]bool{"other.txt": false, "package.json": true} {
		dir := tree(t, files{"CLAUDE.md": "See @package.json", "package.json": "{}", ".gitignore": ignored})
		must(git.Run(t.Context(), dir, "init"))(t)
		skills := must(skillcue.Open(t.Context(), skillcue.Options{Workdir: dir, NoHome: true}))(t)
		if got := skills.DependsOnGit(); got != want {
			t.Errorf("with %s ignored: got %v, want %v", ignored, got, want)
		}
		if !slices.Contains(skills.Dependencies(), filepath.Join(fspath.Real(dir), ".gitignore")) {
			t.Errorf("with %s ignored: .gitignore is not among %q", ignored, skills.Dependencies())
		}
	}
}
