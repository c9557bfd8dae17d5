package conformance_test

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/conformance"
)

const unknownOp = `{"ok": false, "error": {"code": "unknown-op"}}`

func runStandard(t *testing.T, impl conformance.Implementation) conformance.Report {
	t.Helper()
	cases, err := conformance.AgentSkills{}.Cases()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if c.Err != nil || c.Level == "" || c.Why == "" || !strings.HasPrefix(c.Origin, "documented: Agent Skills") {
			t.Fatalf("%s needs a level, a reason and a source (error: %v)", c.ID, c.Err)
		}
	}
	report, err := conformance.Runner{Implementation: impl}.Run(t.Context(), cases)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestUniversalMeetsTheStandard(t *testing.T) {
	report := runStandard(t, conformance.Builtin())
	for _, result := range report.Results {
		if result.Outcome != conformance.Pass {
			t.Error(result)
		}
	}
	if report.Passed < 40 {
		t.Errorf("got %s, want at least 40 cases", report.Summary())
	}
}

func TestAStubPassesNoCaseOfTheStandard(t *testing.T) {
	for _, reply := range []string{`{"ok": true}`, `{"ok": true, "skills": [], "text": ""}`, unknownOp} {
		stub := func(context.Context, []byte) ([]byte, error) { return []byte(reply), nil }
		report := runStandard(t, conformance.Func(stub))
		if report.Passed != 0 || report.OK() {
			t.Errorf("always %s: got %s, and OK is %t", reply, report.Summary(), report.OK())
		}
	}
}

// splitByLines is a loader that takes each line of the front matter for a key and a value.
func splitByLines() conformance.Func {
	var skills []map[string]string
	return func(_ context.Context, line []byte) ([]byte, error) {
		var request struct{ Op, Workdir string }
		if err := json.Unmarshal(line, &request); err != nil {
			return nil, err
		}
		if request.Op == "list" {
			return json.Marshal(map[string]any{"ok": true, "skills": skills})
		}
		if request.Op != "open" {
			return []byte(unknownOp), nil
		}
		skills = nil
		paths, err := filepath.Glob(filepath.Join(request.Workdir, ".agents", "skills", "*", "SKILL.md"))
		for _, path := range paths {
			data, _ := os.ReadFile(path)
			front, body, _ := strings.Cut(string(data), "\n---")
			skill := map[string]string{"body": body}
			for line := range strings.Lines(front) {
				key, value, _ := strings.Cut(line, ":")
				skill[key] = strings.Trim(value, " \r\n\"'")
			}
			skills = append(skills, skill)
		}
		return []byte(`{"ok": true}`), err
	}
}

func TestALoaderThatSplitsByLinesFailsAMust(t *testing.T) {
	report := runStandard(t, splitByLines())
	byID := map[string]conformance.Result{}
	for _, result := range report.Results {
		byID[strings.TrimPrefix(result.ID, "agent-skills/")] = result
	}
	if byID["file/plain"].Outcome != conformance.Pass || report.OK() {
		t.Errorf("got %v, and OK is %t; want it to pass, and the run to fail", byID["file/plain"], report.OK())
	}
	folded := byID["description/folded"]
	if folded.Level != conformance.Must || !strings.HasSuffix(folded.Message, `got ">"`) {
		t.Errorf("got %v at the level %q", folded, folded.Level)
	}
	if !strings.Contains(folded.Files["repo/.agents/skills/notes/SKILL.md"], "description: >\n") {
		t.Errorf("the failure shows the files %q", folded.Files)
	}
}

func TestASoundLoaderInTheDocumentedWrapperFailsNothing(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "loader.exe")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "./testdata/yaml").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	program := conformance.Program(`"` + binary + `"`)
	defer program.Close()
	report := runStandard(t, program)
	for _, result := range report.Results {
		if result.Outcome.Fails() {
			t.Error(result)
		}
	}
	if !report.OK() || report.Passed < 25 || report.Scores[conformance.Must].Unsupported == 0 {
		t.Errorf("with only open and list: got %v, and OK is %t", report.Scores, report.OK())
	}
}

// saying is a case at a level, in which the fake gives reply.
func saying(id, level, reply string) string {
	return `{"id": "` + id + `", "level": ` + level + `, "steps": [{"op": "say", "reply": ` + reply + `}]}`
}

func TestWhatFailsARunWithLevels(t *testing.T) {
	const right, wrong = `{"ok": true}`, `{"ok": false}`
	for _, c := range []struct {
		line string
		want conformance.Outcome
		ok   bool
	}{
		{saying("a", `"must"`, wrong), conformance.WrongAnswer, false},
		{saying("a", `"should"`, wrong), conformance.WrongAnswer, true},
		{saying("a", `"must"`, unknownOp), conformance.Unsupported, true},
		{saying("listed", `"must"`, unknownOp), conformance.Unsupported, true},
		{saying("listed", `"should"`, right), conformance.NowPasses, false},
		{`{"id": "a", "level": "should"}`, conformance.BrokenCase, false},
		// Older files have no level, or use the key for something else.
		{saying("a", `null`, unknownOp), conformance.WrongAnswer, false},
		{saying("a", `[3], "why": {}`, right), conformance.Pass, true},
	} {
		report := run(t, conformance.Runner{KnownFailures: []string{"listed"}}, c.line, saying("b", `"must"`, right))
		if report.Results[0].Outcome != c.want || report.OK() != c.ok {
			t.Errorf("%s: got %v, and OK is %t", c.line, report.Results[0], report.OK())
		}
	}
}

func TestJUnitKeepsOutcomesApartAndTextAsText(t *testing.T) {
	report := run(t, conformance.Runner{}, saying(`</a>&\u001b`, `"must"`, `{"ok": true}`),
		saying("b", `"should"`, `{}`), saying("c", `"must"`, unknownOp))
	var out bytes.Buffer
	if err := report.WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	var got struct {
		Cases []struct {
			Name    string    `xml:"name,attr"`
			Class   string    `xml:"classname,attr"`
			Failure *struct{} `xml:"failure"`
			Skipped *struct{} `xml:"skipped"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal(out.Bytes(), &got); err != nil || len(got.Cases) != 3 {
		t.Fatalf("%v in %s", err, &out)
	}
	for i, c := range got.Cases {
		level := string(report.Results[i].Level)
		if (c.Failure != nil) != (i == 1) || (c.Skipped != nil) != (i == 2) || c.Class != level {
			t.Errorf("case %d is wrong in %s", i, &out)
		}
	}
	if !strings.HasPrefix(got.Cases[0].Name, "</a>&") {
		t.Errorf("got the name %q", got.Cases[0].Name)
	}
}
