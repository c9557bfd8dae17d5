package claudecode

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/reading"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

const (
	maxImportHops = 4
	maxImports    = 1000 // marks in one file, each of which costs a look at the disk
)

var (
	importMark   = regexp.MustCompile(`(?:^|\s)@((?:[^\s\\]|\\ )+)`)
	afterDotMark = regexp.MustCompile(`\.md[[:punct:]]+$`)
)

// FollowImports adds to f.Imports the files that f's body names with @path, depth
// first and once each. read sets the body of each. An import applies when f does.
func FollowImports(f *parse.File, read func(*parse.File)) {
	if strings.Contains(f.Skill.Body, "@") {
		importer{read: read, seen: map[string]bool{f.Node.Real(): true}}.follow(f, 1)
	}
}

type importer struct {
	read func(*parse.File)
	seen map[string]bool // the real paths that were taken
}

func (im importer) follow(f *parse.File, hop int) {
	body := f.Skill.Body
	marks := outsideCode(importMark, body, false)
	if len(marks) > maxImports {
		f.Warn(skill.CodeOverLimit, 0, "split the file", "only the first %d words that start with @ are tried as imports", maxImports)
		marks = marks[:maxImports]
	}
	for _, m := range marks {
		if markdown.Indented(body, m[2]) {
			continue
		}
		written := body[m[2]:m[3]]
		target := importTarget(f, written)
		info, err := target.Stat()
		if err != nil && filepath.Ext(target.Path()) != ".md" || err == nil && info.IsDir() || im.seen[target.Real()] {
			continue // most are a person's handle or a package's name
		}
		line := f.Skill.BodyLine + text.Line(body, m[2]) - 1
		if err == nil && hop > maxImportHops {
			f.Warn(skill.CodeNotRead, line, "import it from higher up", "the import @%s is more than %d hops away, and is not read", written, maxImportHops)
			continue
		}
		imported, err := f.Import(target)
		if err != nil {
			reading.WarnOfImport(f, line, written, err)
			continue
		}
		im.seen[target.Real()] = true
		f.Imports = append(f.Imports, imported)
		im.read(imported)
		imported.Skill.Kind, imported.Skill.Paths = f.Skill.Kind, f.Skill.Paths
		im.follow(imported, hop+1)
	}
}

func importTarget(f *parse.File, written string) parse.Node {
	target, _, _ := strings.Cut(strings.ReplaceAll(written, `\ `, " "), "#")
	target = afterDotMark.ReplaceAllString(target, ".md")
	if rest, ok := strings.CutPrefix(target, "~/"); ok {
		target = filepath.Join(f.Origin.Home, rest)
	}
	return f.Node.Join("..").Join(target)
}
