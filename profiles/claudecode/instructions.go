package claudecode

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// readInstructions reads instruction files and rules as Claude Code does. Each is
// named by its path, loses its front matter and block comments, and is followed by
// the files that it imports with @path. None can be invoked.
func readInstructions(f *parse.File) {
	f.NameByPath()
	isRule := f.Skill.Format != skill.Instructions
	if !readText(f, isRule) {
		return
	}
	if isRule {
		reading.HintAtKeys(f, "paths")
		checkLink(f)
	} else {
		reading.HintAtKeys(f)
	}
	reading.FollowImports(f, true, func(imported *parse.File) {
		checkTarget(imported, imported.Node.Path())
		if imported.Loads() {
			readText(imported, isRule)
		}
	})
}

// checkLink holds a rule that is reached through a link to the terms of an import.
func checkLink(f *parse.File) {
	root := f.Origin.Root
	if f.Node.Real() == filepath.Join(root.Real(), fspath.From(root.Path(), f.Node.Path())) {
		return
	}
	_, err := f.Node.Import()
	if outside, ok := errors.AsType[*parse.OutsideError](err); ok {
		f.PassOver(reading.OutsideRemedy, "the link leads %s", outside.Where)
	}
	checkTarget(f, f.Node.Real())
}

// checkTarget passes over the target of an import or a link that Claude Code does not follow.
// It takes the extension from name. What lies outside the project is the loader's to judge.
func checkTarget(f *parse.File, name string) {
	o, target := f.Origin, f.Node.Real()
	ext := filepath.Ext(strings.TrimPrefix(filepath.Base(name), "."))
	if ext != "" && !slices.Contains(strings.Fields(textExtensions), strings.ToLower(ext[1:])) {
		f.PassOver("give the file the extension .md or .txt",
			"Claude Code follows no import or linked rule to a %s file", ext)
	}
	isProjects := o.Level != skill.LevelGlobal && o.Level != skill.LevelManaged
	isIn := func(dir string) bool { return fspath.Within(o.Cache.Real(dir), target) }
	if isProjects && isIn(o.Project) && !isIn(o.Workdir) {
		f.PassOver("start Claude Code in "+o.Project+", or approve its outside imports",
			"the import or link leads outside the working folder, "+
				"so Claude Code follows it only with the user's approval")
	}
}

// textExtensions are those that Claude Code was seen to import, of all with up to three
// letters and the common longer ones.
const textExtensions = `adoc asciidoc astro bash bat c cc cfg cjs clj cljc cljs cmake cmd conf config cpp cs css csv cts
cxx dart diff edn ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx
ini jade java js json jsx kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm
properties proto ps1 pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt
vue xml yaml yml zsh`

// readText reports whether the file could be read. A rule, and each file that it imports,
// goes by its own paths.
func readText(f *parse.File, hasPaths bool) bool {
	fields, ok := readFrontMatter(f)
	if hasPaths {
		f.Skill.Paths = conditions(fields)
	}
	if len(f.Skill.Paths) > 0 {
		f.Skill.Kind = skill.Path
	}
	written := f.Skill.Body
	f.Skill.Body = dropBlockComments(written)
	if text.Trim(f.Skill.Body) != "" || !f.Loads() {
		return ok
	}
	f.SetAsideAsEmpty()
	if sentence().MatchString(written) {
		f.Skipped.Cause = skill.Diagnostic{
			Path: f.Skill.Source, Line: f.Skill.BodyLine, Code: skill.CodeCommentedOut, Severity: skill.Warning,
			Message: "all of the text stands in an HTML comment, which Claude Code drops",
			Remedy:  "take the text out of the comment, or delete the file",
		}
	}
	return ok
}

// sentence tells prose from a tool's marker: five words in a row, or eight letters of a script with no spaces.
var sentence = lazy.Regexp(`(?:\s[^\s\d<>]+){5}\s|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{8}`)

var comment = lazy.Regexp(`(?s)<!--.*?-->`)

// dropBlockComments leaves those inside a paragraph, a list or other HTML. A text that loses
// a comment also loses its carriage returns.
func dropBlockComments(body string) string {
	if !strings.Contains(body, "<!--") {
		return body
	}
	var out strings.Builder
	src, from := text.LF(body), 0
	for _, b := range markdown.Blocks(src) {
		if b.Kind != markdown.Comment || b.Nested || !strings.Contains(src[b.Start:b.End], "-->") {
			continue
		}
		out.WriteString(src[from:b.Start])
		from = len(src) - len(strings.TrimLeft(src[b.End:], "\n"))
		if rest := comment().ReplaceAllString(src[b.Start:from], ""); text.Trim(rest) != "" {
			out.WriteString(rest)
		}
	}
	if from == 0 {
		return body
	}
	return out.String() + src[from:]
}
