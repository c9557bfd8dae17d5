package compare

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
)

// A Line is a line of instruction, at its place before the change.
type Line struct {
	Source string `json:"source"`
	Line   int    `json:"line"`
	Text   string `json:"text"`

	plain string // without what a move may change: its marks, its spacing and the folders in its links
}

// lostLines returns the lines of the skills and rules of before that stand in no file of after.
func lostLines(ctx context.Context, before, after Revision) ([]Line, error) {
	had, has := before.files(), after.files()
	isKept := map[string]bool{}
	var rewritten strings.Builder // the changed files, each as one line
	for source, content := range has {
		for _, line := range linesOf(source, content) {
			isKept[line.plain] = true
			if content != had[source] {
				rewritten.WriteString(" " + line.plain)
			}
		}
		rewritten.WriteString(" \n")
	}
	lost := []Line{}
	for _, source := range slices.Sorted(maps.Keys(had)) {
		previous := "\n"
		for _, line := range linesOf(source, had[source]) {
			// A paragraph may be wrapped anew. A short line could stand in other text by chance.
			const telling = 40
			passage := " " + line.plain + " "
			if len(line.plain) < telling {
				passage = " " + previous + passage
			}
			if !isKept[line.plain] && !strings.Contains(rewritten.String(), passage) {
				lost, isKept[line.plain] = append(lost, line), true // a copy is not listed again
			}
			previous = line.plain
		}
	}
	if len(lost) == 0 {
		return lost, nil
	}
	elsewhere, err := after.proseLines(ctx)
	return slices.DeleteFunc(lost, func(line Line) bool { return elsewhere[line.plain] }), err
}

// files returns the text of each of the project's files that some profile loads, but for imported data.
func (r Revision) files() map[string]string {
	files := map[string]string{}
	for _, v := range append([]*audit.View{r.Universal}, r.Views...) {
		for _, s := range v.Inventory.Skills {
			rel, inside := fspath.Rel(v.Project(), s.Source)
			if inside && files[rel] == "" && !audit.IsSample(rel) && (!s.Anonymous || isProse(rel)) {
				files[rel] = readText(s.Source)
			}
		}
	}
	return files
}

// proseLines returns the plain lines of all documents that git holds or would add.
func (r Revision) proseLines(ctx context.Context) (map[string]bool, error) {
	const mostBytes = 1 << 20
	root, lines := r.Universal.Project(), map[string]bool{}
	names, err := git.Run(ctx, root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(string(names), "\x00") {
		if !isProse(name) {
			continue
		}
		path := filepath.Join(root, name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && info.Size() <= mostBytes {
			for _, line := range linesOf(name, readText(path)) {
				lines[line.plain] = true
			}
		}
	}
	return lines, err
}

func isProse(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown", ".txt"}, strings.ToLower(filepath.Ext(name)))
}

func readText(path string) string {
	data, _ := os.ReadFile(path)    // a file that cannot be read holds no line
	decoded, _ := text.Decode(data) // it replaces what it cannot decode
	return text.LF(decoded)
}

var (
	marks = lazy.Regexp(`^(?:(?:#+|[-*+>]|\d+[.)]) )+`)
	// These instruct nobody: signs alone, a fence, an import, a comment, and a heading of up to three words.
	noInstruction = lazy.Regexp("^(?:[^\\pL\\pN]*|(?:```|~~~).*|@\\S+|<!--.*-->|#+(?: \\S+){1,3})$")
)

// linesOf returns the lines of instruction that follow the front matter.
func linesOf(source, content string) (lines []Line) {
	at := frontmatter.Split(content, frontmatter.Start(content), frontmatter.Padded, frontmatter.Padded).BodyAt
	number := strings.Count(content[:at], "\n")
	for line := range strings.Lines(content[at:]) {
		number++
		if line := strings.Join(strings.Fields(line), " "); !noInstruction().MatchString(line) {
			plain := markdown.WithoutFolders(marks().ReplaceAllString(line, ""))
			lines = append(lines, Line{source, number, line, plain})
		}
	}
	return lines
}
