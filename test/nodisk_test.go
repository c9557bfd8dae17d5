//go:build unix

package test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

func inMemory(content files) fstest.MapFS {
	memory := fstest.MapFS{}
	for name, text := range content {
		memory[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return memory
}

// everythingSent returns all that a short conversation gives the model.
func everythingSent(t *testing.T, opts skillcue.Options) string {
	t.Helper()
	ctx := t.Context()
	skills := must(skillcue.Open(ctx, opts))(t)
	conv := skills.NewConversation()
	sent := must(conv.System(ctx))(t).Text + must(conv.Message(ctx, "docker"))(t).Text
	for _, path := range []string{"db/a.sql", filepath.Join(opts.Workdir, "web/a.ts")} {
		sent += must(conv.Touch(ctx, path))(t).Text
	}
	found := must(skills.List(ctx))(t)
	return sent + fmt.Sprint(names(found.Skills), found.Diagnostics, len(skills.Unread(ctx, found)))
}

func TestFilesGiveWhatTheDiskWouldAndNothingOfIt(t *testing.T) {
	project := func(mark string) files {
		content := files{
			"db/a.sql": "", "web/a.ts": "", "notes.md": mark + " import", ".cursorrules": mark,
			".agents/skills/box.md":                    "---\ntriggers: [docker]\n---\n" + mark,
			".claude/rules/sql.md":                     "---\npaths: ['db/**']\n---\n" + mark,
			".github/instructions/web.instructions.md": "---\napplyTo: 'web/**'\n---\n" + mark,
		}
		for _, name := range []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"} {
			content[name], content["db/"+name], content["web/"+name] = mark+" @notes.md", mark+" db", mark+" web"
		}
		for _, dir := range []string{".agents", ".claude", ".mework"} {
			content[dir+"/skills/go/SKILL.md"] = "---\nname: go\ndescription: " + mark + "\n---\nGo."
		}
		return content
	}
	for _, profile := range skillcue.Profiles() {
		t.Run(profile.Name, func(t *testing.T) {
			outer := t.TempDir()
			opts := skillcue.Options{Profile: profile, Workdir: filepath.Join(outer, "work"), NoHome: true}
			write(t, opts.Workdir, project("TENANT"))
			want := everythingSent(t, opts)
			if !strings.Contains(want, "TENANT") {
				t.Fatalf("the disk gives %q", want)
			}
			opts.Files, opts.NoHome = inMemory(project("TENANT")), false
			if err := os.RemoveAll(opts.Workdir); err != nil {
				t.Fatal(err)
			}
			if got := everythingSent(t, opts); got != want {
				t.Errorf("with no such folder on disk:\n%s\nwant:\n%s", got, want)
			}
			write(t, outer, project("SERVER"))
			write(t, outer, files{".git/HEAD": "damaged", "work/db/.git": "gitdir: ../../.git/worktrees/db"})
			write(t, opts.Workdir, project("SERVER"))
			t.Setenv("HOME", outer)
			if got := everythingSent(t, opts); got != want {
				t.Errorf("with other files on disk:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func TestFilesAreConfined(t *testing.T) {
	server := tree(t, files{"secret.md": "SECRET"})
	root := tree(t, files{
		"CLAUDE.md": "@.env @key.txt @notes.txt @" + server + "/secret.md", ".gitignore": "key.txt",
		".env": "SECRET", "key.txt": "SECRET", "notes.txt": "SHARED",
		".claude/skills/go/SKILL.md": "Go.", ".claude/skills/go/.env": "SECRET", ".claude/skills/go/a.txt": "A",
	})
	links := map[string]string{".claude/skills/go/out.md": "../../../.env", "CLAUDE.local.md": server + "/secret.md"}
	for link, target := range links {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	opts := skillcue.Options{Profile: skillcue.ClaudeCode(), Files: os.DirFS(root), Workdir: "/workspace"}
	if sent := everythingSent(t, opts); strings.Contains(sent, "SECRET") || !strings.Contains(sent, "SHARED") {
		t.Errorf("sent %s", sent)
	}
	skills := must(skillcue.Open(t.Context(), opts))(t)
	var served []string
	for _, s := range skills.Loaded().Skills {
		for _, name := range []string{"a.txt", ".env", "out.md"} {
			if s.Name != "go" {
				continue
			}
			if _, err := fs.ReadFile(s.Files, name); err == nil {
				served = append(served, name)
			}
		}
	}
	equal(t, "served", served, "a.txt")
	equal(t, "paths to watch", skills.Dependencies())
}

func TestFilesAreReadAgainOnATouch(t *testing.T) {
	memory := inMemory(files{"db/a.sql": ""})
	opts := skillcue.Options{Files: memory, Workdir: "/workspace"}
	conv := must(skillcue.Open(t.Context(), opts))(t).NewConversation()
	must(conv.Touch(t.Context(), "db/a.sql"))(t)
	memory["db/AGENTS.md"] = &fstest.MapFile{Data: []byte("NEW")}
	if text := must(conv.Touch(t.Context(), "db/a.sql"))(t).Text; !strings.Contains(text, "NEW") {
		t.Errorf("got %q", text)
	}
}

func TestFilesRefuseWhatNeedsThisMachine(t *testing.T) {
	for _, opts := range []skillcue.Options{
		{}, {Workdir: "work"}, {Workdir: "/workspace", AllowCommands: true},
		{Workdir: "/workspace", Sources: []skillcue.Source{{Path: t.TempDir()}}},
	} {
		opts.Files = fstest.MapFS{}
		if _, err := skillcue.Open(t.Context(), opts); err == nil {
			t.Errorf("%+v opens", opts)
		}
	}
}

func TestFilesOfSourcesAloneNeedNoFolder(t *testing.T) {
	skills := must(skillcue.Open(t.Context(), skillcue.Options{
		Workdir: filepath.Join(t.TempDir(), "none"), NoHome: true, OnlySources: true,
		Sources: []skillcue.Source{{FS: inMemory(files{"a/SKILL.md": "A."})}},
	}))(t)
	equal(t, "skills", names(skills.Loaded().Skills), "a")
}
