package edit

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
)

// ErrLastCopy is the refusal to remove an output that cannot be made again.
var ErrLastCopy = errors.New("may hold the last copy of a text: no source has it, and git does not hold it")

// keepLastCopies refuses a change after which some text would stand nowhere.
func keepLastCopies(ctx context.Context, v *vetting) error {
	var doubtful []int
	for i, c := range v.plan {
		switch file := filepath.Join(c.from, c.file); {
		case c.from == "":
		case c.discards():
			if !v.isReplaceable(c) {
				doubtful = append(doubtful, i)
			}
		case c.into != "":
			if line := lostInMerge(c.before, v.text(filepath.Join(v.project, c.into))); line != "" {
				v.refuse(i, file, "has text that %s would lack: %q", c.into, line)
			}
		case c.to == "":
			if filepath.Ext(file) != ".json" {
				v.refuse(i, file, "would be deleted with the last copy of its text")
			}
		case isProse(file):
			if line := lostLine(c.before, c.after); line != "" {
				v.refuse(i, file, "would lose text: %q", line)
			}
		}
	}
	v.refuseUnlessCommitted(ctx, doubtful)
	return nil
}

// isReplaceable reports whether an output can be made again: it is a link, or one file whose
// sources all stay as files of their own.
func (v *vetting) isReplaceable(c Change) bool {
	isLost := func(s Source) bool {
		source := fspath.Real(filepath.Join(v.project, s.Path))
		return source == c.from || !v.isKept(source) || isBlank(source) && !isBlank(c.from)
	}
	mode := c.old["."].Mode
	isLinkAsText := func(s Source) bool {
		target := filepath.Join(filepath.Dir(c.from), readText(c.from))
		return target != filepath.Dir(c.from) && fspath.Within(target, filepath.Join(v.project, s.Path))
	}
	if mode == fs.ModeSymlink || slices.ContainsFunc(c.sources, isLinkAsText) {
		return true
	}
	return mode.IsRegular() && len(c.sources) > 0 && !slices.ContainsFunc(c.sources, isLost)
}

func isBlank(path string) bool { return strings.TrimSpace(body(readText(path))) == "" }

// isKept reports whether a real path holds text today, and that text stays there or moves.
func (v *vetting) isKept(path string) bool {
	if readText(path) == "" {
		return false
	}
	return !v.gone[path] || slices.ContainsFunc(v.flows, func(f flow) bool { return f.isMove && f.from == path })
}

// refuseUnlessCommitted refuses to discard an output whose text is in no commit at HEAD, neither
// under its own path nor in its sources, and which the sources that stay do not hold either.
func (v *vetting) refuseUnlessCommitted(ctx context.Context, changes []int) {
	holders := map[int][]string{}
	var all []string
	for _, i := range changes {
		holders[i] = []string{v.plan[i].from}
		for _, s := range v.plan[i].sources {
			holders[i] = append(holders[i], v.locate(s.Path))
		}
		all = append(all, holders[i]...)
	}
	committed := git.Committed(ctx, all)
	for _, i := range changes {
		c := v.plan[i]
		var held []string
		for _, path := range holders[i] {
			held = append(held, committed[path])
			if source := fspath.Real(path); source != c.from && v.isKept(source) {
				held = append(held, readText(source))
			}
		}
		if !c.old["."].Mode.IsRegular() || !isHeld(c.from, held) {
			v.refuse(i, c.from, "%w", ErrLastCopy)
		}
	}
}

// isHeld reports whether all that a person wrote of an output is in the other texts.
func isHeld(output string, others []string) bool {
	content := readText(output)
	isSame := func(other string) bool { return text.LF(other) == text.LF(content) }
	if slices.ContainsFunc(others, isSame) {
		return true
	}
	if !isProse(output) || !IsGenerated(content) && !isOnlyImports(content) {
		return false
	}
	has := lineSet(strings.Join(others, "\n"))
	return !slices.ContainsFunc(lines(body(content)), func(line string) bool {
		return !has[line] && !isOnlyImports(line) && !IsGenerated(line)
	})
}

func isOnlyImports(src string) bool {
	isText := func(line string) bool { return line[0] != '@' || strings.Contains(line, " ") }
	return !slices.ContainsFunc(lines(src), isText)
}

var headLine = lazy.Regexp(`^(?:[\w-]+\s*:|[-–—]+(?:\s|$))`)

// lostLine returns a line of the body of before that after lacks, or "".
func lostLine(before, after string) string {
	// Keys whose fences were faulty count as body until they are mended.
	gainsHead := body(before) == decode(before) && body(after) != decode(after)
	has := lineSet(after)
	for _, line := range lines(body(before)) {
		if !has[line] && (!gainsHead || !headLine().MatchString(line)) {
			return line
		}
	}
	return ""
}

// lostInMerge is [lostLine] for a file that goes with its front matter, whose description is text too.
func lostInMerge(before, into string) string {
	head, _ := frontmatter.Locate(decode(before))
	if field, ok := head.Field("description"); ok && !hasWords(into, field.Text()) {
		return field.Text()
	}
	return lostLine(before, into)
}

var word = lazy.Regexp(`[\pL\pN]+`)

// hasWords reports whether part is in whole, however it is wrapped and quoted there.
func hasWords(whole, part string) bool {
	words := func(s string) string { return strings.Join(word().FindAllString(s, -1), " ") }
	return strings.Contains(whole, part) || strings.Contains(words(whole), words(part))
}

// isProse reports whether a file may be a skill, a rule or an instruction file.
func isProse(path string) bool {
	_, isInstructions := legacy.InstructionName(filepath.Base(path))
	return isInstructions || slices.Contains([]string{".md", ".mdc", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

func decode(src string) string {
	decoded, _ := text.Decode([]byte(src)) // it replaces what it cannot decode
	return text.LF(decoded)
}

// body returns what follows the front matter.
func body(src string) string {
	src = decode(src)
	return src[frontmatter.Split(src, frontmatter.Start(src), frontmatter.Padded, frontmatter.Padded).BodyAt:]
}

// lines returns the lines that are not blank, in a form that a move to another folder does not change.
func lines(src string) (all []string) {
	for line := range strings.Lines(markdown.WithoutFolders(decode(src))) {
		if line := strings.TrimSpace(line); line != "" {
			all = append(all, line)
		}
	}
	return all
}

func lineSet(src string) map[string]bool {
	set := map[string]bool{}
	for _, line := range slices.Concat(lines(src), lines(body(src))) {
		set[line] = true
	}
	return set
}
