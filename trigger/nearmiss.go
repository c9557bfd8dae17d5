package trigger

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Miss is the one way in which a keyword or glob failed to match.
type Miss string

// How a keyword can miss.
const (
	MissPlural     Miss = "plural"      // "issues" for "issue", or the reverse
	MissInsideWord Miss = "inside-word" // "github" for "git"
	MissSpacing    Miss = "spacing"     // "pull-request" or "pullrequest" for "pull request"
)

// How a glob can miss.
const (
	MissCase   Miss = "case"   // upper for lower case, or the reverse
	MissAnchor Miss = "anchor" // a leading / or ./, a trailing /, a bare folder name, a missing **/
	MissBraces Miss = "braces" // braces, in a dialect that takes them literally
)

// NearMiss is text that almost is a keyword. Its span covers the whole word or
// phrase as the message has it.
type NearMiss struct {
	KeywordMatch
	Kind Miss
}

// These keep chance resemblances out.
const (
	minInside = 3  // characters of a keyword that is reported inside a word
	minSplit  = 5  // bytes of a one-word keyword that is reported when written apart
	maxAffix  = 40 // bytes by which a word may outrun the keyword; more is a hash or a blob
)

// maxNear is the longest keyword, in bytes, whose near misses are looked for. With
// its plural it must fit the ring of a [table].
const maxNear = 120

// NearMisses finds near misses of keywords in one pass over a message. It leaves
// out keywords of more than 120 bytes, and text outside a rule's scope. Plurals
// are English.
//
// It is safe for concurrent use.
type NearMisses struct {
	forms    *table[form]
	keywords int
	searches sync.Pool // of *nearSearch
}

// form is a keyword, or its plural or singular. It is searched for without its gaps.
type form struct {
	keywordRef
	id    int32 // numbers the keywords of all rules
	prose bool
	text  string
	// lead is the number of gap bytes that text starts with.
	lead int
	// inflected marks a plural or singular; plural is set on the keyword itself.
	inflected bool
	plural    string
}

type nearSearch struct {
	lowered
	reported sparseMap[[]Miss]
}

// gaps are the bytes that can part the words of a phrase.
const gaps = " \t\r\n-_"

func withoutGaps(s string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(gaps, r) {
			return -1
		}
		return r
	}, s)
}

// NewNearMisses indexes rules. Later changes to them do not affect it.
func NewNearMisses(rules []KeywordRule) *NearMisses {
	n := &NearMisses{}
	var entries []entry[form]
	for r, rule := range rules {
		for k, keyword := range rule.Keywords {
			word := Lower(keyword)
			if len(word) > maxNear {
				continue
			}
			f := form{
				keywordRef: keywordRef{int32(r), int32(k)},
				id:         int32(n.keywords),
				prose:      rule.Scope == ScopeProse,
				text:       word,
				lead:       len(word) - len(strings.TrimLeft(word, gaps)),
			}
			n.keywords++
			others := singulars(word)
			if len(others) == 0 {
				f.plural = plural(word)
				others = []string{f.plural}
			}
			entries = append(entries, entry[form]{withoutGaps(word), f})
			for _, other := range others {
				f.text, f.inflected = other, true
				entries = append(entries, entry[form]{withoutGaps(other), f})
			}
		}
	}
	n.forms = newTable(entries)
	return n
}

// Find appends the near misses in message to dst, ordered by rule, keyword and
// kind: for each of these at most one, the earliest. It does so whether or not
// the rule also fires.
func (n *NearMisses) Find(dst []NearMiss, message string) []NearMiss {
	s, ok := n.searches.Get().(*nearSearch)
	if !ok {
		s = &nearSearch{}
	}
	s.reset(message)
	s.reported.reset(n.keywords)
	first := len(dst)
	n.forms.scan(s.text, func(forms []form, start, end int) {
		for i := range forms {
			f := &forms[i]
			kind, at := f.classify(s.text, start, end)
			if kind == "" {
				continue
			}
			reported := s.reported.add(f.id)
			if slices.Contains(*reported, kind) {
				continue
			}
			if span := s.span(at.Start, at.End); !f.prose || s.place(span) == InProse {
				*reported = append(*reported, kind)
				dst = append(dst, NearMiss{KeywordMatch{int(f.rule), int(f.keyword), span}, kind})
			}
		}
	})
	s.release()
	n.searches.Put(s)
	slices.SortFunc(dst[first:], func(a, b NearMiss) int {
		return cmp.Or(a.Rule-b.Rule, a.Keyword-b.Keyword, cmp.Compare(a.Kind, b.Kind))
	})
	return dst
}

// classify says how text[start:end], which equals f but for gaps, misses the
// keyword, and widens it to whole words. The kind is "" for a match or for noise.
func (f *form) classify(text []byte, start, end int) (Miss, Span) {
	from := start - f.lead
	exact := from >= 0 && from+len(f.text) <= len(text) && string(text[from:from+len(f.text)]) == f.text
	if exact {
		start, end = from, from+len(f.text)
	}
	whole := (start == 0 || !isWord(text[start-1])) && (end == len(text) || !isWord(text[end]))
	switch {
	case whole && exact && f.inflected:
		return MissPlural, Span{start, end}
	case whole && !exact:
		found := text[start:end]
		byChance := len(f.text) < minSplit && !strings.ContainsAny(f.text, gaps)
		if byChance || bytes.Count(found, []byte("\n")) > 1 || len(found) > len(f.text)+maxAffix {
			break
		}
		return MissSpacing, Span{start, end}
	case !whole && exact && !f.inflected && utf8.RuneCountInString(f.text) >= minInside:
		word := Span{start, end}
		for word.Start > 0 && isWord(text[word.Start-1]) && start-word.Start <= maxAffix {
			word.Start--
		}
		for word.End < len(text) && isWord(text[word.End]) && word.End-end <= maxAffix {
			word.End++
		}
		if word.End-word.Start <= len(f.text)+maxAffix && string(text[word.Start:word.End]) != f.plural {
			return MissInsideWord, word
		}
	}
	return "", Span{}
}

// lastLetters counts the letters a to z that end s.
func lastLetters(s string) int {
	return len(s) - len(strings.TrimRightFunc(s, func(r rune) bool { return 'a' <= r && r <= 'z' }))
}

func hasAnySuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

// plural returns the regular plural of s, or "" if it does not end in a word.
func plural(s string) string {
	switch {
	case lastLetters(s) < 2:
		return ""
	case hasAnySuffix(s, "s", "x", "z", "ch", "sh"):
		return s + "es"
	case strings.HasSuffix(s, "y") && !hasAnySuffix(s, "ay", "ey", "oy", "uy"):
		return s[:len(s)-1] + "ies"
	}
	return s + "s"
}

// singulars returns what s may be the regular plural of. Spelling cannot tell
// "caches" from "branches", so there may be two.
func singulars(s string) []string {
	stem, ok := strings.CutSuffix(s, "s")
	if !ok || lastLetters(stem) < 3 || strings.HasSuffix(stem, "s") {
		return nil
	}
	out := []string{stem}
	for _, other := range []string{strings.TrimSuffix(stem, "e"), strings.TrimSuffix(stem, "ie") + "y"} {
		if other != stem && plural(other) == s {
			out = append(out, other)
		}
	}
	return out
}
