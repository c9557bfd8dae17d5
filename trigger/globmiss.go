package trigger

import (
	"slices"
	"strings"
)

// looseRule is a rule's globs with one kind of slip forgiven.
type looseRule struct {
	kind Miss
	rule *PathRule
}

// NearMiss returns a glob that would match path but for one kind of slip. It
// reports none for a path that the rule matches or takes back.
func (r *PathRule) NearMiss(path string) (glob int, kind Miss, ok bool) {
	if v := r.decide(path); v.matched >= 0 || v.takenBack >= 0 {
		return 0, "", false
	}
	r.loosen.Do(func() {
		r.loose = []looseRule{
			r.rewrite(MissCase, func(glob string) []string { return []string{strings.ToLower(glob)} }),
			r.rewrite(MissBraces, r.expanded),
			r.rewrite(MissAnchor, r.unanchored),
		}
	})
	for _, loose := range r.loose {
		tried := path
		if loose.kind == MissCase {
			tried = strings.ToLower(path)
		}
		if glob, ok := loose.rule.Match(tried); ok {
			return glob, loose.kind, true
		}
	}
	return 0, "", false
}

// rewrite compiles r with each glob replaced by its variants.
func (r *PathRule) rewrite(kind Miss, variants func(glob string) []string) looseRule {
	loose := &PathRule{opts: r.opts}
	for i, glob := range r.globs {
		if len(glob) > r.opts.MaxBytes {
			continue
		}
		for _, variant := range variants(glob) {
			_ = loose.add(i, variant) // one that is refused is no near miss
		}
	}
	return looseRule{kind, loose}
}

func (r *PathRule) expanded(glob string) []string {
	if r.opts.Dialect != Plain {
		return nil
	}
	globs, _ := ExpandBraces(glob, r.opts.MaxExpansions) // too many are no near miss
	return globs
}

// unanchored returns globs for a file or folder like glob at any depth.
func (r *PathRule) unanchored(glob string) []string {
	if r.opts.Dialect != Plain && strings.HasPrefix(glob, "!") {
		return []string{glob}
	}
	core := strings.TrimRight(trimAnchor(glob), "/")
	switch {
	case strings.Trim(core, "*/") == "": // would match everything
		return []string{core}
	case strings.HasSuffix(core, "*") && !strings.HasSuffix(glob, "/"): // src/* names files, not a folder
		return []string{"**/" + core}
	}
	return []string{"**/" + core, "**/" + core + "/**"}
}

// NeverMatches reports whether glob can match no path that a project is likely to
// hold, and if so why. For a !glob it judges what follows the !. It does not
// judge a glob that is past the default limits.
func NeverMatches(glob string, d Dialect) (reason string, never bool) {
	rule, errs := CompileGlobs([]string{glob}, GlobOptions{Dialect: d})
	switch {
	case len(errs) > 0 && (errs[0].OverBytes || errs[0].OverExpansions):
		return "", false
	case len(errs) > 0:
		return errs[0].Reason, true
	case strings.TrimSpace(glob) == "":
		return "it is empty", true
	case len(rule.patterns) == 0:
		return "a leading # makes it a comment", true
	case d == Plain && strings.HasPrefix(glob, "!"):
		return "a leading ! is part of the name here, and takes nothing back", true
	case d == Plain && strings.Contains(glob, `\`):
		return "a backslash is part of the name here; folders are separated by /", true
	case d == Plain && len(rule.expanded(glob)) > 1:
		return "braces are part of the name here, and do not expand", true
	}
	for _, p := range rule.patterns {
		reason = p.impossible(d)
		if reason == "" {
			return "", false
		}
	}
	return reason, true
}

// impossible names a segment of p that no path has, or returns "".
func (p *pattern) impossible(d Dialect) string {
	find := func(source string) int {
		return slices.IndexFunc(p.segments, func(s *segment) bool { return s != nil && s.source == source })
	}
	switch empty := find(""); {
	case empty == len(p.segments)-1:
		return "no path ends in / or is empty"
	case empty == 0:
		return "paths are relative, so none starts with /"
	case empty > 0:
		return "no path holds //"
	case find(".") >= 0:
		return "paths are matched without ./"
	case find("..") >= 0 && d != Plain:
		return "paths outside the project never match, so none holds .."
	}
	return ""
}
