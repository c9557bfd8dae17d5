package reading

import (
	"errors"
	"io/fs"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// YAMLLimits returns the limits on the front matter of f.
func YAMLLimits(f *parse.File) frontmatter.Limits {
	limits := f.Origin.Limits
	return frontmatter.Limits{Bytes: limits.FrontMatterBytes, Nesting: limits.Nesting, Memo: f.Origin.Cache.Lasting()}
}

// FailIfOverLimit reports whether err is front matter past a limit, and then fails f.
func FailIfOverLimit(f *parse.File, err error) bool {
	limits := f.Origin.Limits
	switch {
	case errors.Is(err, frontmatter.ErrTooLarge):
		f.Fail(parse.ThisFile, skill.CodeOverLimit, 1, skill.Raise("front-matter-bytes"),
			"the front matter, with its aliases expanded, is over the limit of %d bytes", limits.FrontMatterBytes)
	case errors.Is(err, frontmatter.ErrTooDeep):
		f.Fail(parse.ThisFile, skill.CodeOverLimit, 1, skill.Raise("nesting"),
			"the front matter is nested deeper than the limit of %d", limits.Nesting)
	default:
		return false
	}
	return true
}

// SyntaxLine returns the line of the file that a YAML error in block points at.
func SyntaxLine(block frontmatter.Block, err error) int {
	if syntax, ok := errors.AsType[*frontmatter.SyntaxError](err); ok {
		return block.Line + syntax.Line - 1
	}
	return block.Line
}

// YAMLRemedy says how to mend front matter that gave err.
func YAMLRemedy(err error) string {
	switch syntax, ok := errors.AsType[*frontmatter.SyntaxError](err); {
	case ok && syntax.BadIndent:
		return "indent that line"
	case ok && syntax.BadEscape:
		return "inside double quotes, write the character itself, and a backslash twice"
	}
	return QuoteRemedy
}

// ErrTooLarge is the error of a [parse.Node] for a file past Limits.FileBytes.
var ErrTooLarge = errors.New("it is over the limit on one file")

// WarnOfImport says why the import @written, at a line of f, was not read.
func WarnOfImport(f *parse.File, line int, written string, err error) {
	outside, isOutside := errors.AsType[*parse.OutsideError](err)
	switch {
	case isOutside:
		f.Warn(skill.CodeOutsideProject, line, OutsideRemedy,
			"the import @%s leads %s", skill.About(written), outside.Where)
	case errors.Is(err, ErrTooLarge):
		f.Warn(skill.CodeOverLimit, line, skill.Raise("file-bytes"),
			"the import @%s is over the limit of %d bytes", skill.About(written), f.Origin.Limits.FileBytes)
	default:
		f.Warn(skill.CodeUnreadable, line, "", "the import @%s cannot be read: %v", skill.About(written), Cause(err))
	}
}

// Cause drops the operation and the path from a file error, for a message that names the path itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
