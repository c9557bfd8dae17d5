package trigger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Dialect is a way to read globs.
type Dialect int

const (
	// Plain is OpenHands' dialect. A glob must match the whole path, and one with
	// no / gets **/ in front. **/ is nothing or anything that ends in /, ** is
	// anything, * is anything but /, and ? is one character but /. All else is literal.
	Plain Dialect = iota
	// Extended is Plain, and: braces expand; [abc] is a class or itself; a leading
	// / or ./ anchors; a trailing / means all below; !glob takes back what earlier
	// globs matched. A backslash makes a following bracket, brace, parenthesis,
	// comma, ! or space literal, and is otherwise a /.
	Extended
	// Gitignore is Claude Code's dialect. Braces expand and a trailing /** is
	// removed. The result is a line of a .gitignore file that ignores case: it
	// matches all below a folder that it matches, and a !glob cannot take back a
	// file whose folder stays matched.
	Gitignore
)

const defaultGlobLimit = 1024

// GlobOptions are the dialect and limits of [CompileGlobs].
type GlobOptions struct {
	Dialect Dialect
	// MaxBytes limits the length of one glob, and MaxExpansions the patterns that
	// it stands for: its braces multiply them, and a ** in the middle of a name
	// doubles them. For each, 0 means 1,024.
	MaxBytes, MaxExpansions int
	// Reader, if set, rewrites each glob into the dialect.
	Reader GlobReader
}

// A GlobReader gives globs the meaning that some agent gives them.
type GlobReader interface {
	// ReadGlob returns the glob in the dialect, or "" if it matches nothing. An inverted
	// one stands for every path that it does not match.
	ReadGlob(written string) (glob string, inverted bool)
}

// GlobError says why a glob was refused.
type GlobError struct {
	Glob   string
	Reason string
	// OverBytes and OverExpansions say which limit of [GlobOptions] it passed, if any.
	OverBytes, OverExpansions bool
}

func (e *GlobError) Error() string { return fmt.Sprintf("glob %.80q: %s", e.Glob, e.Reason) }

// PathRule is one skill's globs. It is safe for concurrent use.
//
// Its methods take a path that is relative, separated by slashes, and free of
// empty and "." segments. The empty path matches nothing.
type PathRule struct {
	globs    []string
	opts     GlobOptions
	patterns []pattern // in the order of globs
	inverted []invertedGlob

	loosen sync.Once
	loose  []looseRule
}

// CompileGlobs compiles a rule. A glob that is refused is reported and matches
// nothing; the others work, and keep their indexes.
func CompileGlobs(globs []string, opts GlobOptions) (*PathRule, []*GlobError) {
	opts.MaxBytes = cmp.Or(opts.MaxBytes, defaultGlobLimit)
	opts.MaxExpansions = cmp.Or(opts.MaxExpansions, defaultGlobLimit)
	r := &PathRule{globs: slices.Clone(globs), opts: opts}
	var errs []*GlobError
	for i, glob := range globs {
		if err := r.add(i, glob); err != nil {
			errs = append(errs, err)
		}
	}
	return r, errs
}

// add appends the patterns of a glob, or none of them.
func (r *PathRule) add(index int, glob string) *GlobError {
	if limit := r.opts.MaxBytes; len(glob) > limit {
		return &GlobError{Glob: glob, Reason: fmt.Sprintf("it is longer than %d bytes", limit), OverBytes: true}
	}
	if !utf8.ValidString(glob) {
		return &GlobError{Glob: glob, Reason: "it is not valid UTF-8"}
	}
	inverted := false
	if r.opts.Reader != nil {
		glob, inverted = r.opts.Reader.ReadGlob(glob)
		if glob == "" {
			return nil
		}
	}
	p := parser{glob: glob, dialect: r.opts.Dialect, limit: r.opts.MaxExpansions}
	p.parse()
	if p.err != nil {
		return p.err
	}
	if inverted {
		r.inverted = append(r.inverted, invertedGlob{index, &PathRule{opts: r.opts, patterns: p.patterns}})
		return nil
	}
	for _, pat := range p.patterns {
		pat.glob = index
		r.patterns = append(r.patterns, pat)
	}
	return nil
}

// Match returns the index of the first declared glob that matches path and was
// not taken back.
func (r *PathRule) Match(path string) (glob int, ok bool) {
	v := r.decide(path)
	return max(v.matched, 0), v.matched >= 0
}

// TakenBack returns the index of the !glob without which the rule would match path.
func (r *PathRule) TakenBack(path string) (glob int, ok bool) {
	if v := r.decide(path); v.matched < 0 && v.takenBack >= 0 {
		return v.takenBack, true
	}
	return 0, false
}

// An invertedGlob matches every path that except does not.
type invertedGlob struct {
	index  int
	except *PathRule
}

// verdict holds indexes of globs, or -1.
type verdict struct{ matched, takenBack int }

// usualDepth is the number of segments that is matched without allocating.
const usualDepth = 16

func (r *PathRule) decide(path string) verdict {
	result := verdict{-1, -1}
	if path == "" {
		return result
	}
	if r.opts.Dialect == Gitignore {
		path = strings.ToLower(path)
	}
	names := make([]string, 0, usualDepth)
	for name := range strings.SplitSeq(path, "/") {
		names = append(names, name)
	}
	// There is a verdict on the whole path and, for Gitignore, on each folder above.
	first := len(names)
	if r.opts.Dialect == Gitignore {
		first = 1
	}
	verdicts := make([]verdict, 0, usualDepth)
	for range len(names) - first + 1 {
		verdicts = append(verdicts, result)
	}
	reach := slices.Grow(make([]bool, 0, usualDepth+1), len(names)+1)[:len(names)+1]
	for i := range r.patterns {
		p := &r.patterns[i]
		if !p.match(names, reach) {
			continue
		}
		for depth, matches := range reach[first:] {
			switch v := &verdicts[depth]; {
			case matches && p.negated && v.matched >= 0:
				*v = verdict{-1, p.glob}
			case matches && !p.negated && v.matched < 0:
				v.matched = p.glob
			}
		}
	}
	for _, v := range verdicts {
		if v.matched >= 0 && (result.matched < 0 || v.matched < result.matched) {
			result.matched = v.matched
		}
		result.takenBack = max(result.takenBack, v.takenBack)
	}
	for _, g := range r.inverted {
		if (result.matched < 0 || g.index < result.matched) && g.except.decide(path).matched < 0 {
			result.matched = g.index
		}
	}
	return result
}

// pattern is one reading of a glob, with no choice left but what its stars take.
type pattern struct {
	glob     int
	segments []*segment // nil stands for any number of segments, or none
	negated  bool
	// folderOnly keeps the pattern from matching the last segment of a path.
	folderOnly bool
}

// match sets reach[n] to whether p matches names[:n]. It may instead return false
// if there is no such n. It tries each of its segments on each name at most once.
func (p *pattern) match(names []string, reach []bool) bool {
	clear(reach)
	reach[0] = true
	for _, seg := range p.segments {
		if seg == nil {
			for n := range names {
				reach[n+1] = reach[n+1] || reach[n]
			}
			continue
		}
		alive := false
		for n := len(names); n > 0; n-- {
			reach[n] = reach[n-1] && seg.match(names[n-1])
			alive = alive || reach[n]
		}
		reach[0] = false
		if !alive {
			return false
		}
	}
	if p.folderOnly {
		reach[len(names)] = false
	}
	return true
}
