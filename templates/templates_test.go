package templates_test

import (
	"fmt"
	"log"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/flosch/pongo2/v6"

	"github.com/skillcue/skillcue/templates"
)

func override(src string) (*templates.Set, error) {
	return templates.New(templates.Default, fstest.MapFS{string(templates.KeywordInfo): {Data: []byte(src)}})
}

func ExampleNew() {
	const src = "{% for s in triggered_agents %}{{ s.name }}: {{ s.content }}{% endfor %}\n"
	set, err := templates.New(templates.Default, fstest.MapFS{"skill_knowledge_info.j2": {Data: []byte(src)}})
	if err != nil {
		log.Fatal(err)
	}
	skills := []templates.Item{{Name: "html", Content: "Use <b> & {{ this }}."}}
	fmt.Println(set.Render(templates.KeywordInfo, templates.Data{Skills: skills}))
	// Output: html: Use <b> & {{ this }}. <nil>
}

func TestOverridesCannotReadFiles(t *testing.T) {
	for _, src := range []string{`{% include "x" %}`, `{% ssi "x" %}`, `{% import "x" m %}`, `{% extends "x" %}`} {
		if _, err := override(src); err == nil || !strings.Contains(err.Error(), "sandbox") {
			t.Errorf("%s: got %v", src, err)
		}
	}
}

func TestFaultsNameTheTemplate(t *testing.T) {
	says := func(err error, part string) bool { return err != nil && strings.Contains(err.Error(), part) }
	if _, err := override("ok\n{% if %}"); !says(err, "skill_knowledge_info.j2") || !says(err, "Line 2") {
		t.Errorf("compiling: %v", err)
	}
	set, err := override("{{ 1 / 0 }}")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := set.Render(templates.KeywordInfo, templates.Data{}); !says(err, "skill_knowledge_info.j2") {
		t.Errorf("rendering: %v", err)
	}
}

func TestAnOverrideSavedOnWindows(t *testing.T) {
	set, err := override("\uFEFFone\r\ntwo\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := set.Render(templates.KeywordInfo, templates.Data{}); got != "one\ntwo" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTheHostsOwnTemplatesStillEscape(t *testing.T) {
	if _, err := override("x"); err != nil {
		t.Fatal(err)
	}
	if got, err := pongo2.Must(pongo2.FromString("{{ v }}")).Execute(pongo2.Context{"v": "<"}); got != "&lt;" {
		t.Errorf("got %q, %v", got, err)
	}
}
