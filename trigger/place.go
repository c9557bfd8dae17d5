package trigger

import (
	"sort"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
)

// places holds one message's code and URLs, which it finds when first asked.
type places struct {
	found bool
	code  []markdown.Region
	urls  []Span
}

func (p *places) at(message string, offset int) Place {
	if !p.found {
		*p = places{true, markdown.ChatCode(message), findURLs(message)}
	}
	i := sort.Search(len(p.code), func(i int) bool { return p.code[i].End > offset })
	if i < len(p.code) && p.code[i].Start <= offset {
		return InCode
	}
	i = sort.Search(len(p.urls), func(i int) bool { return p.urls[i].End > offset })
	if i < len(p.urls) && p.urls[i].Start <= offset {
		return InURL
	}
	return InProse
}

// findURLs returns, in order, what starts with "SCHEME://" or "www.".
func findURLs(s string) []Span {
	var urls []Span
	done := 0
	for i := 0; i < len(s); i++ {
		start := i
		switch {
		case s[i] == ':' && strings.HasPrefix(s[i:], "://"):
			for start > done && (isWord(lowerASCII(s[start-1])) || s[start-1] == '+') {
				start--
			}
		case s[i] == '.' && i-done >= 3 && strings.EqualFold(s[i-3:i], "www"):
			if i == 3 || !isWord(lowerASCII(s[i-4])) {
				start -= 3
			}
		}
		if start < i {
			done = i + urlLength(s[i:])
			urls = append(urls, Span{start, done})
			i = done - 1
		}
	}
	return urls
}

// urlLength returns how much of s continues a URL. Chinese, Japanese and Korean
// run on from a URL with no space, so their letters belong to it only where they
// start a part of it, as in /wiki/部署.
func urlLength(s string) int {
	partStart, groupEnd := false, 0
	for i, r := range s {
		switch {
		case i < groupEnd:
		case r == '(' || r == '[':
			groupEnd = i + groupLength(s[i:])
			if groupEnd == i {
				return i
			}
		case text.IsSpace(r), strings.ContainsRune(")]{}<>\"'`", r):
			return i
		case r > unicode.MaxASCII && (unicode.IsPunct(r) || unicode.IsSymbol(r)):
			return i
		case r > unicode.MaxASCII && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			if !partStart {
				return i
			}
		case r <= unicode.MaxASCII:
			partStart = strings.ContainsRune("/=#-_", r)
		}
	}
	return len(s)
}

// groupLength returns the length of the brackets that start s, as in /wiki/Go_(game)
// or ?ids[0]=1. It is 0 if they do not soon close, or hold more than one ASCII word.
func groupLength(s string) int {
	closer := ")]"[strings.IndexByte("([", s[0])]
	for i := 1; i < min(len(s), 128) && ' ' < s[i] && s[i] <= unicode.MaxASCII; i++ {
		if s[i] == closer {
			return i + 1
		}
	}
	return 0
}
