package copilot

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/reading"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

func readText(f *parse.File) {
	reading.RawInstructions(f, "Copilot")
	f.Skill.Body = reading.ReplaceBadBytes(f.Text)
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
	importer{top: f, root: fspath.Real(root), seen: map[string]bool{f.Node.Real(): true}}.follow(f, 1)
}

const (
	maxImportHops = 8
	maxImports    = 1000 // marks in one file, each of which costs a look at the disk
)

var importMark = lazy.Regexp(`(?:^|\W)@([^\s@]*[./][^\s@]*)`)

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
	marks := reading.OutsideCode(importMark(), body, false)
	if len(marks) > maxImports {
		f.Warn(skill.CodeOverLimit, 0, "split the file", "only the first %d words that start with @ are tried as imports", maxImports)
	}
	for _, m := range marks[:min(len(marks), maxImports)] {
		written := strings.TrimRight(body[m[2]:m[3]], `.,;:!?)]}>"'`)
		target := f.Node.Join("..").Join(written)
		info, err := target.Stat()
		if err != nil || info.IsDir() || !strings.ContainsAny(written, "./") || im.seen[target.Real()] {
			continue
		}
		line := text.Line(body, m[2])
		switch {
		case filepath.IsAbs(written) || !fspath.Within(im.root, target.Real()):
			f.Warn(skill.CodeOutsideProject, line, "copy the file there", "Copilot imports only by a relative path below %s, so it does not read @%s", im.root, written)
		case hop > maxImportHops:
			f.Warn(skill.CodeNotRead, line, "import it from higher up", "the import @%s is more than %d hops away, and Copilot does not read it", written, maxImportHops)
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
