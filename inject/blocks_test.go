package inject_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/skillcue/skillcue"
)

func TestARepeatedFireNamesItsOwnKeywordAndFollowsAReload(t *testing.T) {
	file := &fstest.MapFile{Data: []byte("---\ntriggers: [docker, podman]\n---\nOld advice.")}
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		OnlySources: true, Sources: []skillcue.Source{{Path: "/skills", FS: fstest.MapFS{"images.md": file}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect := func(keyword, body string) {
		t.Helper()
		result, err := skills.NewConversation().Message(t.Context(), keyword)
		if err != nil || !strings.Contains(result.Text, `"`+keyword+`"`) || !strings.Contains(result.Text, body) {
			t.Errorf("%s gave %q and error %v, want the keyword and %q", keyword, result.Text, err, body)
		}
	}
	expect("docker", "Old advice.")
	expect("podman", "Old advice.")
	expect("docker", "Old advice.")
	file.Data = []byte("---\ntriggers: [docker]\n---\nNew advice.")
	if err := skills.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	expect("docker", "New advice.")
}
