package lint_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/lint"
	"github.com/skillcue/skillcue/skill"
)

// macro is <<N*TEXT>> or <<TEXT>>, where TEXT may hold Go's escapes.
var macro = regexp.MustCompile(`<<(?:(\d+)\*)?(.+?)>>`)

func unpack(t *testing.T, files []txtar.File) string {
	t.Helper()
	dir := t.TempDir()
	for _, f := range files {
		data := macro.ReplaceAllStringFunc(string(f.Data), func(whole string) string {
			m := macro.FindStringSubmatch(whole)
			n, _ := strconv.Atoi(m[1])
			text, err := strconv.Unquote(`"` + m[2] + `"`)
			if err != nil {
				t.Fatal(whole, err)
			}
			return strings.Repeat(text, max(n, 1))
		})
		path := filepath.Join(dir, f.Name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(data), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// TestArchives lints each tree under testdata. An archive's comment is a series of
// "$ ARGS", each followed by every finding that is expected, without its remedy.
func TestArchives(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			dir := unpack(t, archive.Files)
			var got strings.Builder
			for line := range strings.Lines(string(archive.Comment)) {
				if args, ok := strings.CutPrefix(line, "$"); ok {
					got.WriteString(line + findings(t, dir, strings.Fields(args)))
				} else if strings.HasPrefix(line, "#") {
					got.WriteString(line)
				}
			}
			if diff := cmp.Diff(string(archive.Comment), got.String()); diff != "" && *update {
				archive.Comment = []byte(got.String())
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff != "" {
				t.Error(diff)
			}
		})
	}
}

func findings(t *testing.T, dir string, args []string) string {
	opts := lint.Options{Load: skillcue.Options{Workdir: dir}}
	for _, arg := range args {
		switch key, value, _ := strings.Cut(arg, "="); key {
		case "--spec":
			opts.Spec = true
		case "--workdir":
			opts.Load.Workdir = filepath.Join(dir, value)
		case "--enable":
			opts.Enable = append(opts.Enable, skill.Code(value))
		case "--agents":
			opts.Agents = []skillcue.Profile{}
			for name := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' }) {
				agent, _ := skillcue.ProfileNamed(name)
				opts.Agents = append(opts.Agents, agent)
			}
		case "--profile":
			opts.Load.Profile, _ = skillcue.ProfileNamed(value)
		case "--budget":
			opts.Load.Catalog.Size, _ = strconv.Atoi(value)
		default:
			opts.Paths = append(opts.Paths, filepath.Join(dir, arg))
		}
	}
	report, err := lint.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, d := range report.Diagnostics {
		d.Remedy = ""
		fmt.Fprintln(&out, d)
	}
	fmt.Fprintf(&out, "checked %d\n", len(report.Files))
	dir = filepath.ToSlash(dir)
	return strings.NewReplacer(dir+"/", "", dir, ".").Replace(filepath.ToSlash(out.String()))
}

func TestTheExampleProjectIsClean(t *testing.T) {
	const dir = "../examples/project"
	for _, opts := range []lint.Options{{Paths: []string{dir}}, {Load: skillcue.Options{Workdir: dir}}} {
		report, err := lint.Run(t.Context(), opts)
		if err != nil || len(report.Diagnostics) > 0 || len(report.Files) < 6 {
			t.Errorf("got %+v, %v", report, err)
		}
	}
}

func TestARuleThatFailsIsAnError(t *testing.T) {
	broken := errors.New("broken")
	rule := lint.Rule{Code: "mine", Run: func(context.Context, *lint.Pass) error { return broken }}
	opts := lint.Options{Paths: []string{"../examples/project"}, Extra: []lint.Rule{rule}}
	if _, err := lint.Run(t.Context(), opts); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
	opts.Disable = []lint.Exception{{Codes: []skill.Code{"mine"}}}
	if _, err := lint.Run(t.Context(), opts); err != nil {
		t.Errorf("a disabled rule ran: %v", err)
	}
}
