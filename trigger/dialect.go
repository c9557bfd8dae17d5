package trigger

import (
	"slices"
	"strings"
)

// parser turns one glob into patterns.
type parser struct {
	glob    string
	dialect Dialect
	limit   int

	patterns []pattern
	// shared lets the expansions of a glob use the same compiled segments.
	shared map[string]*segment
	err    *GlobError
}

func (p *parser) parse() {
	if p.dialect == Plain {
		p.stars(p.glob, strings.Contains(p.glob, "/"), false)
		return
	}
	glob := p.glob
	if p.dialect == Extended {
		glob = windowsSlashes(glob)
	}
	globs := expand(glob, p.limit)
	if globs == nil {
		p.err = overExpansions(p.glob, p.limit)
		return
	}
	if p.dialect == Extended && len(globs) == 1 && globs[0] != glob {
		globs = append(globs, glob) // a template's folder, such as {{name}}
	}
	if len(globs) > 1 {
		p.shared = map[string]*segment{}
	}
	for _, glob := range globs {
		if p.dialect == Gitignore {
			p.gitignore(glob)
		} else {
			p.extended(glob)
		}
	}
}

// windowsSlashes turns each backslash that escapes nothing into a slash.
func windowsSlashes(glob string) string {
	if !strings.Contains(glob, `\`) {
		return glob
	}
	out := []byte(glob)
	for i, c := range out {
		if c == '\\' && (i+1 == len(out) || strings.IndexByte("[]{}(),! ", out[i+1]) < 0) {
			out[i] = '/'
		}
	}
	return string(out)
}

func (p *parser) extended(glob string) {
	glob, negated := strings.CutPrefix(glob, "!")
	anchored := strings.Contains(glob, "/")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	p.stars(trimAnchor(glob), anchored, negated)
}

// trimAnchor removes each leading / and ./ from glob.
func trimAnchor(glob string) string {
	for strings.HasPrefix(glob, "/") || strings.HasPrefix(glob, "./") {
		_, glob, _ = strings.Cut(glob, "/")
	}
	return glob
}

// stars adds the patterns of a glob in which ** may stand anywhere.
func (p *parser) stars(glob string, anchored, negated bool) {
	done := make([]*segment, 0, strings.Count(glob, "/")+3)
	if !anchored {
		done = append(done, nil)
	}
	p.split(done, "", glob, negated)
}

// split reads rest, after the whole segments done and the start of another, name.
// A ** within a name either stays in that name or crosses folders, and each choice
// is a pattern of its own.
func (p *parser) split(done []*segment, name, rest string, negated bool) {
	for p.err == nil {
		n := 0
		for n < len(rest) && rest[n] != '/' && !strings.HasPrefix(rest[n:], "**") {
			n += tokenLength(rest[n:], p.dialect)
		}
		name, rest = name+rest[:n], rest[n:]
		switch {
		case rest == "":
			p.add(pattern{segments: append(done, p.segment(name)), negated: negated})
			return
		case rest[0] == '/':
			done, name, rest = append(done, p.segment(name)), "", rest[1:]
		case strings.HasPrefix(rest, "**/"):
			rest = rest[3:]
			if name != "" {
				p.split(slices.Clone(done), name, rest, negated)
				done = append(done, p.segment(starred(name)))
			}
			done, name = append(done, nil), ""
		case name == "" || name == "*":
			done, name, rest = append(done, nil), "*", rest[2:]
		case rest == "**":
			p.add(pattern{segments: append(done, p.segment(starred(name)), nil), negated: negated})
			return
		default:
			rest = rest[2:]
			p.split(slices.Clone(done), starred(name), rest, negated)
			done, name = append(done, p.segment(starred(name)), nil), "*"
		}
	}
}

func starred(name string) string { return strings.TrimSuffix(name, "*") + "*" }

func (p *parser) gitignore(glob string) {
	glob = strings.ToLower(strings.TrimSuffix(glob, "/**"))
	for strings.HasSuffix(glob, " ") && !strings.HasSuffix(glob, `\ `) {
		glob = glob[:len(glob)-1]
	}
	if strings.HasPrefix(glob, "#") {
		return
	}
	var pat pattern
	glob, pat.negated = strings.CutPrefix(glob, "!")
	glob, pat.folderOnly = strings.CutSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		pat.segments = append(pat.segments, nil)
	}
	names := strings.Split(strings.TrimPrefix(glob, "/"), "/")
	for i, name := range names {
		if name == "**" {
			pat.segments = append(pat.segments, nil)
		}
		if name != "**" || i == len(names)-1 {
			pat.segments = append(pat.segments, p.segment(name))
		}
	}
	p.add(pat)
}

func (p *parser) add(pat pattern) {
	if len(p.patterns) >= p.limit {
		p.err = overExpansions(p.glob, p.limit)
		return
	}
	p.patterns = append(p.patterns, pat)
}

func (p *parser) segment(source string) *segment {
	if seg := p.shared[source]; seg != nil {
		return seg
	}
	seg, reason := newSegment(source, p.dialect)
	if reason != "" {
		p.err = &GlobError{Glob: p.glob, Reason: reason}
	}
	if p.shared == nil && len(p.patterns) > 0 {
		p.shared = map[string]*segment{}
	}
	if p.shared != nil {
		p.shared[source] = seg
	}
	return seg
}
