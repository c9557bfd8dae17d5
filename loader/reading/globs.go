package reading

import (
	"errors"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// SettingsGlobs compiles the globs of a settings file, within the default limit on one
// file's globs. Past it they match nothing, and there is a diagnostic.
func SettingsGlobs(file parse.Node, globs []string, dialect trigger.Dialect) (*trigger.PathRule, []skill.Diagnostic) {
	var faults []skill.Diagnostic
	opts := trigger.GlobOptions{Dialect: dialect}
	if opts.CompiledSize(globs) > (skill.Limits{}).WithDefaults().CompiledBytes {
		globs = nil
		err := errors.New("its globs are too many or too complex")
		faults = append(faults, BadSettings(file, err, "skillcue leaves them out"))
	}
	rule, _ := trigger.CompileGlobs(globs, opts) // an agent passes over one that is invalid
	return rule, faults
}

// IgnoreFile compiles a file in the form of .gitignore. A missing one ignores nothing.
func IgnoreFile(file parse.Node) (*trigger.PathRule, []skill.Diagnostic) {
	data, _ := file.ReadFile()
	return SettingsGlobs(file, IgnoreLines(data), trigger.Gitignore)
}

// IgnoreLines splits a file in the form of .gitignore.
func IgnoreLines(data []byte) []string {
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' || r == '\r' })
}

var (
	starRun      = lazy.Regexp(`[^/{,]\*\*+|\*\*+[^/},]`)
	twoOrMore    = lazy.Regexp(`\*\*+`)
	plainEscapes = lazy.Regexp(`\\[\w.+-]`)
)

// ShellGlob rewrites a glob in which ** crosses folders only as a whole segment, and a
// backslash only escapes, into the extended dialect.
func ShellGlob(glob string) string {
	glob = plainEscapes().ReplaceAllStringFunc(glob, func(escape string) string { return escape[1:] })
	glob = strings.NewReplacer(`\*`, "[*]", `\?`, "[?]").Replace(glob)
	oneStar := func(run string) string { return twoOrMore().ReplaceAllString(run, "*") }
	return starRun().ReplaceAllStringFunc(glob, oneStar)
}
