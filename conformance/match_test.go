package conformance_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/conformance"
)

func TestMatching(t *testing.T) {
	long := strings.Repeat("技", 400)
	loose := strings.Repeat(`{}, `, 30)
	for _, tt := range []struct{ want, got, says string }{
		{`{"a": 1}`, `{"a": 1.0, "b": 2}`, ""},
		{`{"a": null}`, `{}`, ""},
		{`true`, `1`, "x: want true, got 1"},
		{`"1"`, `1`, `want "1", got 1`},
		{`1`, `[1]`, `got [1]`},
		{`{}`, `[]`, "want an object"},
		{`[]`, `null`, "want a list of 0, got null"},
		{`[1]`, `[1, 2]`, "want a list of 1"},
		{`[{}, {"a": "<b>"}]`, `[{}, {"a": ""}]`, `x[1].a: want "<b>", got ""`},
		{`"` + long + `end"`, `"` + long + `END"`, `技END"`},
		{`{"$contains": ["a", "b"]}`, `"b a b"`, ""},
		{`{"$contains": ["a", "b"]}`, `"b a"`, `"b" after "a"`},
		{`{"$contains": ["ab", "bc"]}`, `"abc"`, `"bc" after "ab"`},
		{`{"$contains": []}`, `["a"]`, "want a string"},
		{`{"$excludes": ["a", "b"]}`, `"c"`, ""},
		{`{"$excludes": ["a", "b"]}`, `"cb"`, `without "b"`},
		{`{"$excludes": ["a"]}`, `null`, "want a string"},
		{`{"$length": 2}`, `"技😀"`, ""},
		{`{"$length": 2}`, `[1, 2]`, ""},
		{`{"$length": 0}`, `{}`, "want a string or list"},
		{`{"$length": 2, "$contains": ["a"]}`, `"abc"`, "length 2, not 3"},
		{`{"$some": {"a": {"$length": 1}}}`, `[{}, {"a": "x"}]`, ""},
		{`{"$some": null}`, `null`, "a list with null"},
		{`{"$unordered": [{}, {"a": 1}]}`, `[{"a": 1}, {"a": 2}]`, ""},
		{`{"$unordered": [1, 1]}`, `[1, 2]`, "an element for 1"},
		{`{"$unordered": [1]}`, `[1, 2]`, "a list of 1"},
		{`{"$unordered": [` + loose + `{"a": 1}, {"a": 1}]}`, `[{"a": 1}, ` + loose + `{}]`, `an element for {"a":1}`},
	} {
		line := fmt.Sprintf(`{"id": "a", "steps": [{"op": "say", "reply": {"ok": true, "x": %s}, "want": {"x": %s}}]}`,
			tt.got, tt.want)
		want := conformance.WrongAnswer
		if tt.says == "" {
			want = conformance.Pass
		}
		r := run(t, conformance.Runner{}, line).Results[0]
		if r.Outcome != want || !strings.Contains(r.Message, tt.says) {
			t.Errorf("%s on %s: got %v, want %s with %q", tt.want, tt.got, r, want, tt.says)
		}
	}
}

func TestOKIsImplied(t *testing.T) {
	const refusal = `"op": "say", "reply": {"ok": false, "error": {"code": "unknown-skill"}}`
	report := run(t, conformance.Runner{},
		`{"id": "a", "steps": [{`+refusal+`, "want": {"body": "text"}}]}`,
		`{"id": "b", "steps": [{`+refusal+`, "want": {"ok": false}}]}`)
	wantOutcomes(t, report, conformance.WrongAnswer, conformance.Pass)
	const want = `step 1 (say): ok: want true, got false; the reply's error: {"code":"unknown-skill"}`
	if got := report.Results[0].Message; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
