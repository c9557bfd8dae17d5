package report_test

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/report"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/replay"
)

const (
	markup  = `</script><script>top.ran = true</script><img src=x onerror="top.ran = true">`
	control = "\x1b]0;title\a\x1b[2J\u009b31m\u202e"
)

// hostile returns a report with every section, and odd in each message, name and error.
func hostile(t *testing.T, odd string) *replay.Report {
	t.Helper()
	var input strings.Builder
	add := func(text string, expect ...string) {
		if err := json.NewEncoder(&input).Encode(map[string]any{"text": text, "expect": expect}); err != nil {
			t.Fatal(err)
		}
	}
	add("docker " + odd)
	add(strings.Repeat("很长的消息 ", 40)+"dockers and helm "+odd, "images", "gone"+odd)
	add("fail")
	for range 1200 {
		add("git")
	}
	for range 9 {
		add("helm chart")
	}
	input.WriteString("{" + odd + "\n")
	opts := skillcue.Options{Workdir: t.TempDir(), OnlySources: true, Skills: []skillcue.Skill{
		{Name: "images", Triggers: []string{"docker"}, Body: strings.Repeat("Pin every image. ", 50_000)},
		{Name: "commits", Triggers: []string{"git"}, Body: "Write short subjects."},
		{Name: "z" + odd, Triggers: []string{"helm", odd + "never"}, Body: "Lint the chart."},
	}}
	other := opts
	other.Skills = opts.Skills[1:2]
	r, err := replay.Run(t.Context(), []string{"-"}, replay.Options{
		Skills: opts, Base: &other, Rank: true, Stdin: strings.NewReader(input.String()),
		Chooser: func(_ context.Context, q replay.Question) ([]string, error) {
			if q.Message == "fail" {
				return nil, errors.New(odd)
			}
			return nil, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheTerminalGetsNoControlSequenceButOurColours(t *testing.T) {
	r := hostile(t, control)
	ours := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for _, verbose := range []bool{false, true} {
		for _, colour := range []bool{false, true} {
			var out strings.Builder
			report.Terminal(&ui.Printer{Out: &out, Colour: colour}, r, report.Options{Verbose: verbose})
			text, match := out.String(), "«docker»"
			if colour {
				match = "\x1b[7mdocker"
			}
			if !strings.Contains(text, match) {
				t.Errorf("no match is highlighted in:\n%s", text)
			}
			if colour {
				text = ours.ReplaceAllString(text, "")
			}
			if strings.ContainsAny(text, "\x1b\a\u009b\u202e") {
				t.Errorf("a control character is left in %q", text)
			}
		}
	}
}

func TestTheSummaryFitsTheTerminal(t *testing.T) {
	var out strings.Builder
	shorten := func(s string) string { return s[:min(len(s), 20)] }
	report.Terminal(&ui.Printer{Out: &out, Width: 80}, hostile(t, "odd"), report.Options{Shorten: shorten})
	for line := range strings.Lines(out.String()) {
		if ui.Width(strings.TrimSuffix(line, "\n")) > 80 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func page(t *testing.T) string {
	t.Helper()
	var out strings.Builder
	if err := report.HTML(&out, hostile(t, markup), report.Options{Before: "main", After: "draft"}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestThePageEscapesTextAndLoadsNothing(t *testing.T) {
	html := page(t)
	isEscaped := strings.Contains(html, "&lt;script&gt;top.ran")
	if strings.Count(html, "<script") != 1 || strings.Contains(html, "<img") || !isEscaped {
		t.Error("markup from a message or a name is not escaped")
	}
	// html/template writes ZgotmplZ for a value that it finds unsafe.
	if found := regexp.MustCompile(`https?:|url\(|@import|ZgotmplZ`).FindString(html); found != "" {
		t.Errorf("the page holds %q", found)
	}
}
