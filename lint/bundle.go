package lint

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// maxText is the size of the largest bundled file that lint reads.
const maxText = 4 << 20

// A textFile is a file that comes with a skill or a plugin. With a fault, it has no text.
type textFile struct {
	path, text string
	fault      error
}

// readText reads a file of a folder. The text of a binary file is empty.
func readText(files fs.FS, dir, name string) textFile {
	f := textFile{path: filepath.Join(dir, name)}
	info, err := fs.Stat(files, name)
	if err != nil || !info.Mode().IsRegular() {
		return textFile{path: f.path, fault: err}
	}
	if info.Size() > maxText {
		return textFile{path: f.path, fault: errors.New("it is over 4 MiB")}
	}
	var data []byte
	data, f.fault = fs.ReadFile(files, name)
	f.text, _ = text.Decode(data) // bytes that are no UTF-8 stay as they are
	if !isProse(name) && (strings.Contains(f.text, "\x00") || strings.HasPrefix(f.text, "%PDF")) {
		f.text = ""
	}
	return f
}

func isProse(name string) bool {
	return strings.Contains(" .md .mdx .markdown .txt ", " "+strings.ToLower(filepath.Ext(name))+" ")
}

// bundle returns the files of a folder, except those that are linted as skills. Each is read once in a pass.
func (p *Pass) bundle(ctx context.Context, files fs.FS, dir string) []textFile {
	found, isKnown := p.bundles[dir]
	if files == nil {
		return nil
	} else if isKnown {
		return found
	}
	_ = fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error { // the caller checks ctx
		switch path := filepath.Join(dir, name); {
		case err != nil:
			found = append(found, textFile{path: path, fault: err})
		case d.IsDir() && strings.Contains(" .git .venv node_modules __pycache__ ", " "+d.Name()+" "):
			return fs.SkipDir
		case !d.IsDir() && p.bySource[path] == nil && !strings.EqualFold(name, "SKILL.md"):
			found = append(found, readText(files, dir, name))
		}
		return ctx.Err()
	})
	p.bundles[dir] = found
	return found
}

// ownText returns the whole file of s, with its front matter.
func (p *Pass) ownText(s *skill.Skill) textFile {
	if known := p.bundles[s.Source]; known != nil {
		return known[0]
	}
	f := readText(p.disk.Dir(filepath.Dir(s.Source)), filepath.Dir(s.Source), filepath.Base(s.Source))
	if f.text == "" { // it was built in code, or is not on this disk
		f = textFile{path: s.Source, text: strings.Repeat("\n", max(s.BodyLine-1, 0)) + s.Body}
	}
	p.bundles[s.Source] = []textFile{f}
	return f
}

// eachText makes a rule's Run from a check of one file: a skill's own, one that is bundled with it, or a plugin's.
// isVetted is the answer of [Pass.vets].
func eachText(check func(p *Pass, f textFile, isVetted bool)) func(context.Context, *Pass) error {
	return func(ctx context.Context, p *Pass) error {
		for _, s := range p.Skills {
			if p.Wants(s) {
				check(p, p.ownText(s), p.vets(s))
				for _, f := range p.bundle(ctx, s.Files, filepath.Dir(s.Source)) {
					check(p, f, p.vets(s))
				}
			}
		}
		for dir, files := range p.plugins {
			for _, f := range p.bundle(ctx, files, dir) {
				check(p, f, strings.HasPrefix(f.path, filepath.Join(dir, "agents")))
			}
		}
		return ctx.Err()
	}
}

// findingIn returns a finding of the running rule at a byte of f, with no message yet.
func (p *Pass) findingIn(f textFile, offset int) skill.Diagnostic {
	return p.finding(&skill.Skill{Source: f.path}, text.Line(f.text, offset))
}
