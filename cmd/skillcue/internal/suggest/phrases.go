package suggest

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/terms"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/trigger"
)

// A phrase is a run of words that might be a keyword or an exception.
type phrase struct {
	text    string // in lower case
	words   int
	fillers int    // the words among them that say nothing of a subject
	stem    string // of its words together
	isName  bool   // it has a capital letter within a sentence, as the name of a band or a town has
	// isRagged is set if it starts or ends where no author would cut, as "pay my" and "and catchy" do.
	isRagged bool
	// isLoose is set if it starts with an article or ends in a preposition, which an author seldom wants.
	isLoose bool
}

const (
	mostWords      = 3
	mostIdeographs = 4
	joiners        = " '-._/" // one of these may stand between two words
	// mostLearnt is how many bytes of a message give phrases. The matcher sees all of it.
	mostLearnt = 2000
)

// phrasesOf yields the runs of up to three words of a text that only a space or one sign parts.
func phrasesOf(message string) iter.Seq[phrase] {
	return func(yield func(phrase) bool) {
		var window [][2]int
		for start, end := range terms.Spans(message) {
			if first, _ := utf8.DecodeRuneInString(message[start:]); terms.IsIdeograph(first) {
				window = nil
				if !yieldIdeographs(message[start:end], yield) {
					return
				}
				continue
			}
			isJoined := len(window) > 0 && start-window[len(window)-1][1] == 1
			if !isJoined || !strings.ContainsRune(joiners, rune(message[start-1])) {
				window = nil
			}
			window = append(window[max(len(window)+1-mostWords, 0):], [2]int{start, end})
			for from := range window {
				if p, ok := phraseAt(message, window[from:]); ok && !yield(p) {
					return
				}
			}
		}
	}
}

func phraseAt(message string, words [][2]int) (p phrase, ok bool) {
	start, end := words[0][0], words[len(words)-1][1]
	p = phrase{text: trigger.Lower(message[start:end]), words: len(words)}
	before := strings.TrimRight(message[:start], " \t\"'(")
	startsSentence := before == "" || strings.ContainsAny(before[len(before)-1:], ".?!:\n")
	for i, span := range words {
		word := message[span[0]:span[1]]
		lower := strings.ToLower(word)
		isFiller := terms.IsFiller(lower)
		if isFiller {
			p.fillers++
		}
		first, size := utf8.DecodeRuneInString(word)
		isCapitalised := unicode.IsUpper(first) && word[size:] == lower[min(size, len(lower)):]
		p.isName = p.isName || isCapitalised && !isFiller && (i > 0 || !startsSentence)
		p.stem += terms.Stem(lower) + " "
	}
	all := slices.Collect(terms.Runs(p.text))
	last := all[len(all)-1]
	p.isRagged = len(all) > 1 && (slices.Contains(cutWords, last) || slices.Contains(trailingWords, all[0]))
	p.isLoose = len(all) > 1 && (slices.Contains(articles, all[0]) || slices.Contains(prepositions, last))
	startsInWord := start > 1 && strings.ContainsRune("'&", rune(message[start-1])) && message[start-2] != ' '
	isCut := startsInWord || strings.HasPrefix(message[end:], "'t")
	// A name such as ENG-42 needs a pattern.
	isNumbered := len(message) > end+1 && message[end] == '-' && unicode.IsDigit(rune(message[end+1]))
	return p, len(p.text) > 1 && !isCut && !isNumbered && strings.ContainsFunc(p.text, unicode.IsLetter)
}

var (
	articles     = strings.Fields("a an the")
	prepositions = strings.Fields("of in on at by for from to with into")
	// cutWords need a word after them.
	cutWords = strings.Fields("a an the and or my your our i is are was be can will should that if as s m re ve ll d")
	// trailingWords belong to the word before them.
	trailingWords = strings.Fields("and or but me of that it")
)

// yieldIdeographs takes every run of two to four, since such scripts do not mark their words.
func yieldIdeographs(run string, yield func(phrase) bool) bool {
	runes := []rune(run)
	for start := range runes {
		for end := start + 2; end <= min(start+mostIdeographs, len(runes)); end++ {
			text := string(runes[start:end])
			p := phrase{text: text, words: (end - start) / 2, stem: text}
			if len(terms.Of(text)) == 0 {
				p.fillers = p.words
			}
			p.isRagged = strings.ContainsRune(particles, runes[start]) || strings.ContainsRune(particles, runes[end-1])
			if !yield(p) {
				return false
			}
		}
	}
	return true
}

// particles stand between words, and so neither start nor end one.
const particles = "不的了吗嗎呢吧我你和个個是在这這那一のをはがにでとも"

var ticket = lazy.Regexp(`(?i)\b([a-z]{2,10})-\d+\b`)

// patternFor returns one pattern for several forms of a phrase, such as migrations? for two.
func patternFor(forms []string) string {
	forms = slices.Sorted(slices.Values(forms))
	common := forms[0]
	for !strings.HasPrefix(forms[len(forms)-1], common) {
		common = text.HeadBytes(common, len(common)-1)
	}
	var endings []string
	for _, form := range forms {
		if form != common {
			endings = append(endings, regexp.QuoteMeta(form[len(common):]))
		}
	}
	group := "(?:" + strings.Join(endings, "|") + ")"
	if len(endings) == 1 && len(endings[0]) == 1 {
		group = endings[0]
	}
	if len(endings) < len(forms) {
		group += "?"
	}
	return regexp.QuoteMeta(common) + group
}
