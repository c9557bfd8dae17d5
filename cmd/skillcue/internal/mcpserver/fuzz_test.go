package mcpserver

import (
	"encoding/json"
	"errors"
	"io/fs"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/words"
	"github.com/skillcue/skillcue/skill"
)

func FuzzLocate(f *testing.F) {
	for _, seed := range []string{"a/b.md", "../x", "%2e%2e/x", "a%2Fb", "50% #1?.md", "é/文", "", ".", "a//b"} {
		f.Add(seed)
	}
	sh := newShelf([]*skill.Skill{{ID: "a/kit", Name: "kit"}, {ID: "b/kit", Name: "kit"}}, skill.Limits{})
	f.Fuzz(func(t *testing.T, name string) {
		for _, b := range sh {
			if got, path, ok := sh.locate(scheme + b.root + "/" + name); ok && (got != b || !fs.ValidPath(path)) {
				t.Errorf("%q leads to %q in %s", name, path, got.root)
			}
			got, path, ok := sh.locate(b.uri(name))
			if ok != (fs.ValidPath(name) && name != ".") || ok && (got != b || path != name) {
				t.Errorf("the URI %s of %q comes back as %q, %v", b.uri(name), name, path, ok)
			}
		}
	})
}

// Whatever a skill holds, the file generated for it is valid, and has the front matter that is listed.
func FuzzGenerate(f *testing.F) {
	odd, long := "\xff\x00\x7f\u0085\u2028😀", strings.Repeat("long ", 300)
	for _, seed := range []string{"", "no", "a: b\n---\nc", "Ünï côde", "文档", odd, "<<", long} {
		f.Add(seed, seed)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		s := &skill.Skill{
			Name: name, Description: text, Body: text, Compatibility: text, Kind: skill.Keyword,
			Triggers: []string{name, text},
			Metadata: map[string]string{name: text}, MCPTools: json.RawMessage(`{"a":{"on":[1,2.5,null,true,{}]}}`),
		}
		data, listed, err := generate(s, specName(s))
		served, ok := validHead(data, specName(s), frontmatter.Limits{Bytes: 1 << 30, Nesting: 64})
		var a, b map[string]any
		err = errors.Join(err, json.Unmarshal(listed, &a), json.Unmarshal(served, &b))
		if err != nil || !ok || !reflect.DeepEqual(a, b) {
			t.Errorf("error %v, valid %v\nlisted %s\nserved %s\n%s", err, ok, listed, served, data)
		}
	})
}

func FuzzQuote(f *testing.F) {
	for _, seed := range []string{"", "a", "two words", `it's "so" \`, "\n", `\$`, "\u00a0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if got := words.Split(quote(value) + " " + quote(value)); !slices.Equal(got, []string{value, value}) {
			t.Errorf("%q comes back as %q", value, got)
		}
	})
}
