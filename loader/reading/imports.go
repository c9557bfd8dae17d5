package reading

import (
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

const (
	maxImportHops = 4
	maxImports    = 1000 // marks in one file, each of which costs a look at the disk
)

var (
	importMark   = lazy.Regexp(`(?:^|[\s\pZ\x00\x{feff}])@([\w./~-](?:[^\s\pZ\x00\\]|\\ )*)`)
	afterDotMark = lazy.Regexp(`(?i)(\.md)[.,;:!?)\]}]+$`)
)

// FollowImports adds to f.Imports the files that f's body names with @path, as Claude
// Code does: depth first and once each. read sets the body of each, which is
// always-on. With warnOfMissing, a Markdown file that does not exist is reported.
func FollowImports(f *parse.File, warnOfMissing bool, read func(*parse.File)) {
	if strings.Contains(f.Skill.Body, "@") {
		importer{read: read, warnOfMissing: warnOfMissing, seen: map[string]bool{f.Node.Real(): true}}.follow(f, 1)
	}
}

type importer struct {
	read          func(*parse.File)
	warnOfMissing bool
	seen          map[string]bool // the real paths that were taken
}

func (im importer) follow(f *parse.File, hop int) {
	body := f.Skill.Body
	marks := importMark().FindAllStringSubmatchIndex(markdown.Prose(body, "@"), maxImports+1)
	if len(marks) > maxImports {
		f.Warn(skill.CodeOverLimit, 0, "split the file",
			"only the first %d words that start with @ are tried as imports", maxImports)
		marks = marks[:maxImports]
	}
	for _, m := range marks {
		written := body[m[2]:m[3]]
		target := importTarget(f, written)
		info, err := target.Stat()
		if err != nil && warnOfSpace(f, m[2]) {
			continue
		}
		isMissed := err != nil && im.warnOfMissing && filepath.Ext(target.Path()) == ".md"
		isFile := err == nil && !info.IsDir()
		if !isFile && !isMissed || im.seen[target.Real()] {
			continue // most are a person's handle or a package's name
		}
		line := f.Skill.BodyLine + text.Line(body, m[2]) - 1
		if err == nil && hop > maxImportHops {
			f.Warn(skill.CodeNotRead, line, "import it from higher up",
				"the import @%s is more than %d hops away, and is not read", skill.About(written), maxImportHops)
			continue
		}
		imported, err := f.Import(target)
		if err != nil {
			WarnOfImport(f, line, written, err)
			continue
		}
		im.seen[target.Real()] = true
		f.Imports = append(f.Imports, imported)
		imported.Skill.Vendors = f.Skill.Vendors
		im.read(imported)
		im.follow(imported, hop+1)
	}
}

var spacedPath = lazy.Regexp(`^\S+(?: \S+?){1,4}?\.\w{1,5}\b`)

// warnOfSpace reports an import, at an offset of the body, whose path exists if it goes on after a space.
func warnOfSpace(f *parse.File, at int) bool {
	written := spacedPath().FindString(f.Skill.Body[at:min(at+1024, len(f.Skill.Body))])
	if written == "" || !Exists(importTarget(f, written)) {
		return false
	}
	f.Warn(skill.CodeNotRead, f.Skill.BodyLine+text.Line(f.Skill.Body, at)-1, "put a backslash before each space",
		"the import @%s ends at its first space, so the file is not read", skill.About(written))
	return true
}

func importTarget(f *parse.File, written string) parse.Node {
	target, _, _ := strings.Cut(strings.ReplaceAll(written, `\ `, " "), "#")
	target = afterDotMark().ReplaceAllString(target, "$1")
	if rest, ok := strings.CutPrefix(target, "~/"); ok {
		target = filepath.Join(f.Origin.Home, rest)
	}
	return RealFolder(f).Join(target)
}

// RealFolder returns the folder that holds a file once links are followed. Where it can, it
// goes there from the level's folder, so that names and ids keep that folder's spelling.
func RealFolder(f *parse.File) parse.Node {
	root, folder := f.Origin.Root, filepath.Dir(f.Node.Real())
	if folder == f.Node.Join("..").Real() {
		return f.Node.Join("..")
	}
	if rel, inside := fspath.Rel(root.Real(), folder); inside {
		return root.Join(rel)
	}
	return root.Join(folder)
}
