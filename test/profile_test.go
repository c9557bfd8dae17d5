package test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/templates"
)

func TestAMalformedProfileIsAnError(t *testing.T) {
	for want, damage := range map[string]func(*skillcue.Profile){
		"no name":    func(p *skillcue.Profile) { p.Name = "" },
		"no catalog": func(p *skillcue.Profile) { p.Rules.Catalog = nil },
		"no finder": func(p *skillcue.Profile) {
			p.Layout.Passes[0].Places = []loader.Place{{Read: loader.Forgiving{}}}
		},
		"no reader": func(p *skillcue.Profile) {
			p.Layout.Passes[0].Places = []loader.Place{{Find: loader.OneFile{}}}
		},
		"level": func(p *skillcue.Profile) { p.Layout.Passes[0].Levels = []loader.Level{99} },
		"placement": func(p *skillcue.Profile) {
			p.Settings = func(s *profiles.Setup) { s.Rules.CatalogPlacement = "x" }
		},
		"wording": func(p *skillcue.Profile) { p.Wording = fstest.MapFS{"invocation.j2": {Data: []byte("{% if")}} },
	} {
		profile := skillcue.Universal()
		damage(&profile)
		_, err := skillcue.Open(t.Context(), skillcue.Options{Profile: profile, Workdir: t.TempDir(), NoHome: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestASourceInFrontDoesNotMakeARestoredConversationFireAgain(t *testing.T) {
	source := func(id string) skillcue.Source {
		text := []byte(frontMatter("triggers: [" + id + "]"))
		return skillcue.Source{ID: id, FS: fstest.MapFS{id + ".md": {Data: text}}}
	}
	conv := open(t, nil, skillcue.Options{Sources: []skillcue.Source{source("team")}}).NewConversation()
	equal(t, "first", fired(must(conv.Message(t.Context(), "team"))(t)), "team")
	skills := open(t, nil, skillcue.Options{Sources: []skillcue.Source{source("org"), source("team")}})
	conv = must(skills.Restore(must(conv.Save())(t)))(t)
	equal(t, "restored", fired(must(conv.Message(t.Context(), "team org"))(t)), "org")
}

func TestANamespaceRenamesAndKeepsTheBareName(t *testing.T) {
	source := skillcue.Source{Namespace: "kit", FS: fstest.MapFS{"ship/SKILL.md": {Data: []byte("Tag it.")}}}
	conv := open(t, nil, skillcue.Options{Sources: []skillcue.Source{source}}).NewConversation()
	equal(t, "name", []string{must(conv.Invoke(t.Context(), skillcue.Call{Name: "ship"}))(t).Name}, "kit:ship")
}

func TestPromptAndResultHaveAPartForEachSkill(t *testing.T) {
	project := files{
		"AGENTS.md": "Be brief.", ".agents/skills/a/SKILL.md": "---\ndescription: D.\ntriggers: [go]\n---\nA.",
	}
	conv := open(t, project, skillcue.Options{}).NewConversation()
	var got []string
	opening := must(conv.System(t.Context()))(t).Parts
	for _, part := range append(opening, must(conv.Message(t.Context(), "go"))(t).Parts...) {
		got = append(got, part.Name+"="+part.Text)
	}
	equal(t, "parts", got, "agents=Be brief.", "a=D.", "a=A.")
}

// Built-in wording is compiled on first use, so nothing else would find a broken template early.
func TestBuiltInWordingCompiles(t *testing.T) {
	wordings := map[string]fs.FS{"default": os.DirFS(repository + "/templates/default")}
	for _, p := range skillcue.Profiles() {
		if p.Wording != nil {
			wordings[p.Name] = struct{ fs.FS }{p.Wording} // no longer known as embedded
		}
	}
	for name, wording := range wordings {
		if _, err := templates.NewWithWording(wording, nil); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
