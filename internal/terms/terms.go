// Package terms cuts a text into the units by which two texts are compared.
package terms

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"
)

// A Term is a word or, in a script without spaces, a pair of characters.
type Term struct {
	Word string // in lower case
	Stem string // what its forms have in common
}

// IsIdeograph reports whether r belongs to a script that puts no spaces between words.
func IsIdeograph(r rune) bool {
	return r > unicode.MaxLatin1 && (unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == 'ー')
}

// Of returns the terms of a text, without the words that only hold a sentence together.
func Of(text string) (terms []Term) {
	for run := range Runs(strings.ToLower(norm.NFKC.String(text))) {
		first, _ := utf8.DecodeRuneInString(run)
		if IsIdeograph(first) {
			terms = appendPairs(terms, []rune(run))
		} else if !IsFiller(run) {
			terms = append(terms, Term{run, Stem(run)})
		}
	}
	return terms
}

// Runs yields each word, and each unbroken run of ideographs.
func Runs(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, end := range Spans(text) {
			if !yield(text[start:end]) {
				return
			}
		}
	}
}

// Spans yields the bounds of what [Runs] yields.
func Spans(text string) iter.Seq2[int, int] {
	const gap, word, ideographs = 0, 1, 2
	return func(yield func(int, int) bool) {
		start, last := 0, gap
		for at, r := range text + " " {
			class, isSuffix := gap, last == word && (r == '+' || r == '#') // as in C++
			if IsIdeograph(r) {
				class = ideographs
			} else if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || isSuffix {
				class = word
			}
			if class == last {
				continue
			}
			if last != gap && !yield(start, at) {
				return
			}
			start, last = at, class
		}
	}
}

// appendPairs leaves out pairs of hiragana, which in Japanese are mostly grammar.
func appendPairs(terms []Term, run []rune) []Term {
	if len(run) == 1 {
		return append(terms, Term{string(run), string(run)})
	}
	for i := range len(run) - 1 {
		pair := string(run[i : i+2])
		if !IsFiller(pair) && (!unicode.Is(unicode.Hiragana, run[i]) || !unicode.Is(unicode.Hiragana, run[i+1])) {
			terms = append(terms, Term{pair, pair})
		}
	}
	return terms
}

// Stem returns the stem of an English word in lower case. Any other word stays.
func Stem(word string) string {
	const longest = 32
	if len(word) > longest || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word
	}
	return english.Stem(word, true)
}

// IsFiller reports whether a word in lower case says nothing of a subject.
func IsFiller(word string) bool { return english.IsStopWord(word) || fillers()[word] }

var fillers = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`could would may might must shall please thanks hi hello hey also
		need want like let us d ll m re ve get give tell know make use used using help provide
		帮我 幫我 一下 一个 一個 这个 這個 那个 那個 我们 我們 可以 什么 什麼 怎么 怎麼 如何 请问 請問 是否 需要 我想 我要 使用 进行 進行`) {
		set[word] = true
	}
	return set
})
