package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

const (
	maxImportDepth = 5
	maxImports     = 1000 // for one instruction file, repeats included
)

func readInstructions(f *parse.File) {
	reading.RawInstructions(f, "Gemini")
	s, o := &f.Skill, f.Origin
	if o.Workdir == o.Home && fspath.Within(o.Home, s.Source) {
		s.Name = "~/" + s.Name
	}
	if !f.Loads() {
		return
	}
	folder := filepath.Dir(s.Source)
	in := inliner{top: f, root: f.Node.Join("..").Real(), room: o.Limits.FileBytes}
	if f.Node.OnDisk() {
		in.root = fspath.Real(cmp.Or(gitRoot(folder), folder))
	}
	s.Body = text.Trim(strings.TrimPrefix(in.expand(f.Node, reading.ReplaceBadBytes(f.Text), nil), reading.BOM))
	if o.Level == skill.LevelGlobal && filepath.Base(o.Place.Path()) == ".gemini" {
		s.Body = collapseBlankLines(s.Body)
	}
}

// An inliner puts the text of each @PATH in its place.
type inliner struct {
	top   *parse.File
	root  string // the real folder that holds all imports
	room  int    // the bytes that imports may still add
	tried int
	line  int // in the top file, of the import that is being expanded
}

var importMark = lazy.Regexp(`(?:^|\s)@([A-Za-z./]\S*)`)

// expand takes the text of a file, and the real paths of the imports that led to it.
func (in *inliner) expand(file parse.Node, src string, chain []string) string {
	if !strings.Contains(src, "@") {
		return src
	}
	var out strings.Builder
	copied, code := 0, betweenBackticks(src)
	for _, m := range importMark().FindAllStringSubmatchIndex(src, maxImports+1) {
		at, written := m[2]-len("@"), src[m[2]:m[3]]
		for len(code) > 0 && code[0].End <= at {
			code = code[1:]
		}
		if len(code) > 0 && code[0].Start <= at {
			continue
		}
		if len(chain) == 0 {
			in.line = text.Line(src, at)
		}
		out.WriteString(src[copied:at])
		out.WriteString(in.inline(file.Join("..").Join(written), written, chain))
		copied = m[3]
	}
	return out.String() + src[copied:]
}

// inline returns what stands in the place of @written.
func (in *inliner) inline(target parse.Node, written string, chain []string) string {
	if len(chain) == maxImportDepth {
		if reading.Exists(target) {
			in.top.Warn(skill.CodeNotRead, in.line, "import it from higher up",
				"Gemini follows imports %d levels deep, so it does not read @%s", maxImportDepth, written)
		}
		return "@" + written
	}
	imported := in.read(target, written, chain)
	if imported == nil {
		return "<!-- not imported: " + written + " -->"
	}
	body := in.expand(target, reading.ReplaceBadBytes(string(imported.Data)), append(slices.Clip(chain), target.Real()))
	return "<!-- start of " + written + " -->\n" + body + "\n<!-- end of " + written + " -->"
}

// read returns nil, and says why, for a file that is not imported.
func (in *inliner) read(target parse.Node, written string, chain []string) *parse.File {
	f := in.top
	in.tried++
	switch {
	case in.tried > maxImports || in.room < 0 || slices.Contains(chain, target.Real()):
		return nil
	case !reading.Exists(target):
		f.Warn(skill.CodeNotRead, in.line, "correct the path, or put the word between backticks",
			"Gemini takes @%.80s for an import, finds no such file, and puts a comment in its place", written)
		return nil
	case !fspath.Within(in.root, target.Real()):
		f.Warn(skill.CodeOutsideProject, in.line, "copy the file there",
			"Gemini imports only from below %s, so it does not read @%s", in.root, written)
		return nil
	}
	imported, err := f.Import(target)
	if err != nil {
		reading.WarnOfImport(f, in.line, written, err)
		return nil
	}
	in.room -= len(imported.Data)
	if in.room < 0 || in.tried == maxImports {
		f.Warn(skill.CodeOverLimit, in.line, "import less, or "+skill.Raise("file-bytes"),
			"the imports pass the limit of %d files or %d bytes, so those from @%s on are left out",
			maxImports, f.Origin.Limits.FileBytes, written)
		return nil
	}
	in.note(imported)
	return imported
}

// note lets explain say where the text of an imported file went.
func (in *inliner) note(imported *parse.File) {
	top := in.top
	isSame := func(other *parse.File) bool { return other.Skill.Source == imported.Skill.Source }
	if slices.ContainsFunc(top.Imports, isSame) {
		return
	}
	imported.DuplicateOf(top)
	imported.Skipped.Cause.Message = "its text is a part of " + top.Skill.Source + ", which imports it"
	top.Imports = append(top.Imports, imported)
}

// betweenBackticks returns the spans from a run of backticks to the next of the same length.
func betweenBackticks(src string) (spans []trigger.Span) {
	runs := backticks().FindAllStringIndex(src, -1)
	next, seen := make([]int, len(runs)), map[int]int{} // 0 stands for none
	for i, run := range slices.Backward(runs) {
		next[i], seen[run[1]-run[0]] = seen[run[1]-run[0]], i
	}
	for i := 0; i < len(runs); i++ {
		if next[i] > 0 {
			spans = append(spans, trigger.Span{Start: runs[i][0], End: runs[next[i]][1]})
			i = next[i]
		}
	}
	return spans
}

var backticks = lazy.Regexp("`+")
