package loader

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// WithImports reads instruction files and rules as Claude Code does. Each is named
// by its path, loses its front matter and block comments, and is followed by the
// files that it imports with @path. None can be invoked.
type WithImports struct{}

const (
	maxImportHops = 4
	maxImports    = 1000 // marks in one file, each of which costs a look at the disk
)

func (WithImports) read(s *scan, e *entry, data []byte) {
	fields, ok := readMemory(s, e, data)
	if !ok {
		return
	}
	var read []string
	if e.skill.Format != skill.Instructions {
		read = []string{"paths"}
		if e.skill.Paths = conditions(fields); len(e.skill.Paths) > 0 {
			e.skill.Kind = skill.Path
		}
	}
	e.hintAtKeys(read...)
	s.importAll(e, 1, map[string]bool{e.file.real: true})
}

// failed gives a file that was not read the name that it would have had.
func (WithImports) failed(s *scan, e *entry) {
	e.skill.Name, e.skill.Anonymous = s.memoryName(e.file.path), true
}

func readMemory(s *scan, e *entry, data []byte) (fields frontmatter.Value, ok bool) {
	sk := &e.skill
	sk.Name = s.memoryName(e.file.path)
	sk.ID = skill.ID(e.level.name + "/" + fspath.From(s.levelFolder(e.level), e.file.path))
	sk.Kind, sk.DisableModelInvocation, sk.DisableUserInvocation, sk.Anonymous = skill.Always, true, true, true
	fields, ok = retriedFrontMatter(s, e, data)
	sk.Body = dropBlockComments(sk.Body)
	e.empty = text.Trim(sk.Body) == ""
	return fields, ok
}

// levelFolder returns the folder that the ids of a level are relative to.
func (w *world) levelFolder(l level) string {
	if l.below != "" {
		return w.above[0]
	}
	return l.root.path
}

func (w *world) memoryName(path string) string {
	if w.Home != "" && !fspath.Within(w.above[0], path) && fspath.Within(filepath.Clean(w.Home), path) {
		return "~/" + fspath.From(w.Home, path)
	}
	return fspath.From(w.above[0], path)
}

var blockComment = regexp.MustCompile(`(?m)^ {0,3}<!--(?s:.*?)-->(?:[ \t]*\r?\n)?`)

// outsideCode returns the matches of expr that start outside code, or only outside fences.
func outsideCode(expr *regexp.Regexp, src string, fencesOnly bool) [][]int {
	var kept [][]int
	regions := markdown.Code(src)
	for _, m := range expr.FindAllStringSubmatchIndex(src, -1) {
		at := m[len(m)-2]
		for len(regions) > 0 && regions[0].End <= at {
			regions = regions[1:]
		}
		if len(regions) == 0 || at < regions[0].Start || fencesOnly && !regions[0].Fence {
			kept = append(kept, m)
		}
	}
	return kept
}

func dropBlockComments(body string) string {
	if !strings.Contains(body, "<!--") {
		return body
	}
	var b strings.Builder
	from := 0
	for _, m := range outsideCode(blockComment, body, true) {
		b.WriteString(body[from:m[0]])
		from = m[1]
	}
	return b.String() + body[from:]
}

var (
	importMark   = regexp.MustCompile(`(?:^|\s)@((?:[^\s\\]|\\ )+)`)
	afterDotMark = regexp.MustCompile(`\.md[[:punct:]]+$`)
)

// importAll reads what e imports, depth first. seen holds the real paths already taken.
func (s *scan) importAll(e *entry, hop int, seen map[string]bool) {
	if e.file.fsys != nil || !strings.Contains(e.skill.Body, "@") {
		return
	}
	marks := outsideCode(importMark, e.skill.Body, false)
	if len(marks) > maxImports {
		e.warn(skill.CodeOverLimit, 0, "split the file", "only the first %d words that start with @ are tried as imports", maxImports)
		marks = marks[:maxImports]
	}
	for _, m := range marks {
		if markdown.Indented(e.skill.Body, m[2]) {
			continue
		}
		written := e.skill.Body[m[2]:m[3]]
		file := s.importTarget(e, written)
		info, err := file.stat()
		if err != nil && filepath.Ext(file.path) != ".md" || err == nil && info.IsDir() || seen[file.real] {
			continue // most are a person's handle or a package's name
		}
		s.dependOn(file)
		line := e.skill.BodyLine + text.Line(e.skill.Body, m[2]) - 1
		private := ""
		if err == nil && s.confines(e.level) {
			private = s.privateTarget(s.ctx, e.level, file.real, true)
		}
		switch {
		case err != nil:
			e.warn(skill.CodeUnreadable, line, "", "the import @%s cannot be read: %v", written, cause(err))
		case hop > maxImportHops:
			e.warn(skill.CodeNotRead, line, "import it from higher up", "the import @%s is more than %d hops away, and is not read", written, maxImportHops)
		case e.level.project != "" && !fspath.Within(e.level.project, file.real) && !s.AllowOutsideLinks:
			e.warn(skill.CodeOutsideProject, line, outsideRemedy, "the import @%s is outside the project, and is read only with the user's approval", written)
		case private != "":
			e.warn(skill.CodeOutsideProject, line, outsideRemedy, "the import @%s leads %s", written, private)
		default:
			seen[file.real] = true
			s.importOne(e, file, info, hop, seen)
		}
	}
}

func (s *scan) importTarget(e *entry, written string) node {
	target, _, _ := strings.Cut(strings.ReplaceAll(written, `\ `, " "), "#")
	target = afterDotMark.ReplaceAllString(target, ".md")
	if rest, ok := strings.CutPrefix(target, "~/"); ok {
		target = filepath.Join(s.Home, rest)
	} else if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(e.file.path), target)
	}
	return onDisk(filepath.Clean(target))
}

func (s *scan) importOne(importer *entry, file node, info fs.FileInfo, hop int, seen map[string]bool) {
	e := s.newEntry(origin{importer.level, &Place{}}, file.parent(), file, "", skill.Instructions)
	importer.imports = append(importer.imports, e)
	if !info.Mode().IsRegular() {
		e.fail(costsFile, skill.CodeUnreadable, 0, "", "cannot read the file: %v", errNotRegular)
	}
	if data, ok := s.readBytes(e); ok {
		readMemory(s, e, data)
		e.skill.Kind, e.skill.Paths, e.skill.Base = importer.skill.Kind, importer.skill.Paths, importer.skill.Base
		s.importAll(e, hop+1, seen)
		importer.size += e.size
	}
}
