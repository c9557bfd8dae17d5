package copilot

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

func readText(f *parse.File) {
	reading.RawInstructions(f, "Copilot")
	f.Skill.Body = reading.ReplaceBadBytes(f.Text)
	stripInvisible(f)
}

func readInstructions(f *parse.File) {
	readText(f)
	if !f.Loads() || strings.EqualFold(path.Base(f.Rel), "GEMINI.md") {
		return
	}
	root := f.Origin.Project
	if f.Origin.Level == skill.LevelGlobal {
		root = f.Origin.Place.Path()
	}
	importer{top: f, root: f.Origin.Cache.Real(root), seen: map[string]bool{f.Node.Real(): true}}.follow(f, 1)
}

const (
	maxImportHops = 8
	maxImported   = 64   // files, for one instruction file
	maxImports    = 1000 // marks in one file, each of which costs a look at the disk
	maxPathBytes  = 4096
)

var (
	afterWord  = lazy.Regexp(`[\w.+-]$`)
	importPath = lazy.Regexp("^[^\\s\\pZ<>\"'`]*")
)

// A mark is an @PATH.
type mark struct {
	line    int
	written string
}

// importMarks returns the first maxImports+1 marks outside code. Copilot goes line by line: a
// fence is any line that starts like one, and a code span that is not closed takes its line's rest.
func importMarks(body string) (marks []mark) {
	fence, number := "", 0
	for line := range strings.Lines(body) {
		number++
		start := strings.TrimSpace(line)
		start = start[:min(len(start), 3)]
		switch {
		case fence == "" && (start == "```" || start == "~~~"):
			fence = start
		case fence == "":
			marks = appendMarks(marks, line, number)
		case fence == start:
			fence = ""
		}
	}
	return marks
}

func appendMarks(marks []mark, line string, number int) []mark {
	open := 0 // the backticks that began the code span
	for at := 0; at < len(line) && len(marks) <= maxImports; at++ {
		switch {
		case line[at] == '`':
			run := len(line[at:]) - len(strings.TrimLeft(line[at:], "`"))
			at += run - 1
			if open == run {
				open = 0
			} else {
				open = cmp.Or(open, run)
			}
		case line[at] == '@' && open == 0 && !afterWord().MatchString(line[max(at-1, 0):at]):
			written := importPath().FindString(line[at+1 : min(at+maxPathBytes, len(line))])
			marks = append(marks, mark{number, strings.TrimRight(written, ".,;:!?)]}")})
		}
	}
	return marks
}

// An importer follows the @PATH marks of one instruction file, to each file once.
type importer struct {
	top  *parse.File
	root string // the real folder that holds all imports
	seen map[string]bool
}

func (im importer) follow(f *parse.File, hop int) {
	body := f.Skill.Body
	if !strings.Contains(body, "@") {
		return
	}
	marks := importMarks(body)
	if len(marks) > maxImports {
		f.Warn(skill.CodeOverLimit, 0, "split the file",
			"only the first %d words that start with @ are tried as imports", maxImports)
	}
	folder := f.Node.Join("..")
	if f != im.top {
		folder = reading.RealFolder(f)
	}
	for _, m := range marks[:min(len(marks), maxImports)] {
		line, written := m.line, m.written
		if !strings.ContainsAny(written, "./") {
			continue
		}
		target := folder.Join(written)
		info, err := target.Stat()
		if err != nil || info.IsDir() || im.seen[target.Real()] {
			continue
		}
		switch {
		case filepath.IsAbs(written) || !fspath.Within(im.root, target.Real()):
			f.Warn(skill.CodeOutsideProject, line, "copy the file there",
				"Copilot imports only by a relative path below %s, so it does not read @%s",
				im.root, skill.About(written))
		case hop > maxImportHops:
			f.Warn(skill.CodeNotRead, line, "import it from higher up",
				"the import @%s is more than %d hops away, and Copilot does not read it",
				skill.About(written), maxImportHops)
		case len(im.seen) > maxImported:
			f.Warn(skill.CodeNotRead, line, "join some of the files",
				"Copilot imports %d files for one instruction file, so it does not read @%s",
				maxImported, skill.About(written))
		default:
			if err := im.add(f, target, hop); err != nil {
				reading.WarnOfImport(f, line, written, err)
			}
		}
	}
}

// add gives an import an identity of its own, since each file that imports it repeats its text.
func (im importer) add(f *parse.File, target parse.Node, hop int) error {
	imported, err := f.Import(target)
	if err != nil {
		return err
	}
	im.seen[target.Real()] = true
	readText(imported)
	s := &imported.Skill
	s.ID = im.top.Skill.ID + "@" + skill.ID(s.Name)
	s.Key, imported.Group = s.ID, string(im.top.Skill.ID)
	f.Imports = append(f.Imports, imported)
	im.follow(imported, hop+1)
	return nil
}
