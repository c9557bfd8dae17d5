package frontmatter

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// shapes are values as people write them. Each COMMENT becomes a comment with a text of its own.
var shapes = []string{
	"plain C#, and a#b", "plain COMMENT", "word\tCOMMENT", `"a # b \" c" COMMENT`, "'it''s # no' COMMENT",
	"\"wrapped\n  # text\n  on\" COMMENT", "| COMMENT\n  one\n\n  # text\n  two # text", ">-\n  folded\n  text",
	`[a, "b # c", 'd'] COMMENT`, "[a, COMMENT\n  b]", "{a: 1, b: [c]} COMMENT",
	"COMMENT\nCOMMENT\n  - 404 COMMENT\n  COMMENT\n  - \"# x\"\tCOMMENT", "\n- a\n- b COMMENT",
	"\n  inner: |\n    # text\n  COMMENT\n  other: 潮汐",
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func randomFile(r *rand.Rand) (src string, comments []string) {
	block := ""
	for _, key := range r.Perm(5)[:1+r.IntN(4)] {
		block += fmt.Sprintf("%sk%d: %s\n", pick(r, "", "", "\n", "COMMENT\n"), key, pick(r, shapes...))
	}
	for strings.Contains(block, "COMMENT") {
		comment := fmt.Sprint(len(comments), pick(r, "", ", see #12", ` it's "so"`, ": [x"))
		block, comments = strings.Replace(block, "COMMENT", "# "+comment, 1), append(comments, comment)
	}
	indent := pick(r, "", "", " ")
	block = indent + strings.ReplaceAll(strings.TrimSuffix(block, "\n"), "\n", "\n"+indent) + "\n"
	src = pick(r, "", "\uFEFF") + "---\n" + block + "---\n# Title\nk1: body\n"
	return strings.ReplaceAll(src, "\n", pick(r, "\n", "\r\n")), comments
}

func valuesOf(t *testing.T, src string) map[string]string {
	t.Helper()
	root, err := ParseStrictly(Split(src, strings.Index(src, "---"), Padded, Padded).Text, editLimits)
	if err != nil {
		t.Fatalf("%q: %v", src, err)
	}
	values := map[string]string{}
	for _, pair := range Pairs(root) {
		values[pair.Key] = string(Value{Node: pair.Value, Schema: YAML12}.JSON())
	}
	return values
}

func TestEditsChangeOnlyTheirKey(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		first, comments := randomFile(r)
		src, want := first, valuesOf(t, first)
		for range 3 {
			key, value := fmt.Sprint("k", r.IntN(6)), pick(r, "", Quote(`a: "b" # 0`), QuoteList([]string{"# 1", "no"}))
			edited, ok := Set(src, key, value)
			if !ok {
				t.Fatalf("cannot set %s to %q in %q", key, value, src)
			}
			src, want[key] = IndentWrapped(edited), strings.ReplaceAll(value, `", "`, `","`)
			if value == "" {
				delete(want, key)
			}
		}
		if got := valuesOf(t, src); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%q became %q, with the values %v; want %v", first, src, got, want)
		}
		if got := Comments(src); !slices.Equal(got, comments) {
			t.Fatalf("%q became %q, with the comments %q", first, src, got)
		}
		newline := Newline(first)
		opening, _, _ := strings.Cut(first, "\n")
		hasEnds := strings.HasPrefix(src, opening) && strings.HasSuffix(src, "# Title"+newline+"k1: body"+newline)
		if !hasEnds || strings.Count(src, "\n") != strings.Count(src, newline) {
			t.Fatalf("%q became %q, with another mark, body or line end", first, src)
		}
	}
}

func TestSetRefusesToLoseAnything(t *testing.T) {
	for name, src := range map[string]string{
		"an anchor in use": "---\nk: &w [a]\nother: *w\n---\n",
		"stray text":       "---\nk: a\n\nwords of no key\nother: b\n---\n",
		"JSON":             "{\n\"other\": true\n}\n",
		"an ended block":   "---\nother: a\n...\n---\n",
	} {
		if got, ok := Set(src, "k", "new"); ok || got != src {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestOuterQuotesAreNoText(t *testing.T) {
	for typed, want := range map[string]string{
		`"Say "go" now"`:             `Say "go" now`,
		`"Say "go""`:                 `Say "go"`,
		`""Go" is said"`:             `"Go" is said`,
		`"Say \"a\" or "b"\tnow"`:    "Say \"a\" or \"b\"\tnow",
		`"Say "go" now" # why "so"`:  `Say "go" now`,
		`"Say "go" #1 now"`:          `Say "go" #1 now`,
		"\"Say \"go\"\n  now\"":      `Say "go" now`,
		`"In C:\Users\new"`:          `In C:\Users\new`,
		`"Never closed`:              `Never closed`,
		`'It's the users' or ''x'''`: `It's the users' or 'x'`,
		`'The users' files'`:         `The users' files`,
		`"Go" or "run"`:              `"Go" or "run"`,
		`'Go' or 'run'`:              `'Go' or 'run'`,
		`"Go" is said`:               `"Go" is said`,
		`"部署"时使用`:                    `"部署"时使用`,
	} {
		entries, _, err := Entries("k: "+typed+"\n", editLimits)
		if err != nil || entries[0].Prose() != want {
			t.Errorf("%s is read as %q, want %q (%v)", typed, entries[0].Prose(), want, err)
		}
	}
}
