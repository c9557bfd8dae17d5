package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/skillcue/skillcue/internal/words"
)

const repository = "../.."

var tutorial = filepath.Join(repository, "docs", "tutorial.md")

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func pages(t *testing.T) []string {
	t.Helper()
	all := []string{filepath.Join(repository, "README.md")}
	for _, pattern := range []string{"docs/*.md", "docs/*/*.md"} {
		found, err := filepath.Glob(filepath.Join(repository, pattern))
		if err != nil || len(found) == 0 {
			t.Fatalf("no pages match %s: %v", pattern, err)
		}
		all = append(all, found...)
	}
	return all
}

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?\n)```\n")
	promptLine   = regexp.MustCompile(`(?m)^\$ `)
	// Token estimates count the bytes of the checkout's path, and so move the columns after them.
	tokenCount = regexp.MustCompile(` +\d+ tokens`)
	// auditRow is a row of compare, whose last column is such an estimate.
	auditRow = regexp.MustCompile(`^(.* \d+ of \d+(?: +\d+){4}) +\d+\n`)
)

// TestDocsShowRealOutput runs each "$ skillcue" line of a console block from the
// repository's root. In the output shown, a line "..." stands for any lines and
// "…/" for the root.
func TestDocsShowRealOutput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the docs show paths with slashes")
	}
	root, err := filepath.Abs(repository)
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range pages(t) {
		if page == tutorial {
			continue
		}
		for _, block := range consoleBlock.FindAllStringSubmatch(read(t, page), -1) {
			for _, example := range promptLine.Split(block[1], -1)[1:] {
				command, shown, _ := strings.Cut(example, "\n")
				args := words.Split(strings.Replace(command, "go run ./cmd/", "", 1))
				if args[0] != "skillcue" {
					t.Errorf("%s: %q cannot be checked; put it in an sh block", page, command)
					continue
				}
				cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
				cmd.Dir, cmd.Env = root, append(os.Environ(), "HOME="+t.TempDir(), "PWD="+root)
				out, _ := cmd.CombinedOutput() // some examples show a check that fails
				got := strings.ReplaceAll(string(out), root+"/", "…/")
				if !outputPattern(shown).MatchString(got) {
					t.Errorf("%s: $ %s\nshows:\n%s\nbut prints:\n%s", page, command, shown, got)
				}
			}
		}
	}
}

func outputPattern(shown string) *regexp.Regexp {
	var expr strings.Builder
	for line := range strings.Lines(shown) {
		if line == "...\n" {
			expr.WriteString(`(?:.*\n)*`)
		} else if row := auditRow.FindStringSubmatch(line); row != nil {
			expr.WriteString(regexp.QuoteMeta(row[1]) + ` +\d+\n`)
		} else {
			expr.WriteString(tokenCount.ReplaceAllLiteralString(regexp.QuoteMeta(line), tokenCount.String()))
		}
	}
	return regexp.MustCompile(`\A` + expr.String() + `\z`)
}

var (
	fenced    = regexp.MustCompile("(?ms)^```.*?^```$")
	localLink = regexp.MustCompile(`\]\(([^:)#]*)(?:#([^)]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug = regexp.MustCompile(`[^\w -]`)
)

func TestDocLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range localLink.FindAllStringSubmatch(fenced.ReplaceAllString(read(t, page), ""), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			found := err == nil && link[2] == ""
			if err == nil && !found {
				for _, h := range heading.FindAllStringSubmatch(read(t, target), -1) {
					slug := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-")
					found = found || slug == link[2]
				}
			}
			if !found {
				t.Errorf("%s: the link %s leads nowhere", page, link[0])
			}
		}
	}
}
