package trigger

// exceptions finds one rule's Except phrases. Each value is a phrase as declared.
type exceptions struct {
	*dictionary[string]
	longest  int
	accented bool
}

func newExceptions(phrases []string, accented bool) *exceptions {
	e := &exceptions{accented: accented}
	entries := make([]entry[string], len(phrases))
	for i, phrase := range phrases {
		entries[i] = entry[string]{Lower(phrase), phrase}
		e.longest = max(e.longest, len(entries[i].text))
	}
	e.dictionary = newDictionary(entries)
	return e
}

// exceptScan reads one message for a rule's phrases, just ahead of its keywords.
type exceptScan struct {
	cursor cursor
	// window holds the phrases read that may yet cover a keyword. None lies within
	// another, so both their starts and their ends ascend.
	window []phraseAt
}

type phraseAt struct {
	start, end int
	phrase     string
}

// covering returns the phrase that covers text[start:end], or "". From one call
// to the next, end must not decrease.
func (s *exceptScan) covering(e *exceptions, text []byte, start, end int) string {
	for {
		for len(s.window) > 0 && s.window[0].end < end {
			if len(s.window) == 1 {
				s.window = s.window[:0] // keeps its capacity
			} else {
				s.window = s.window[1:]
			}
		}
		if s.cursor.end >= start+e.longest {
			break
		}
		t := e.next(&s.cursor, text)
		if t == 0 {
			break
		}
		for t != 0 && e.accented && touchesAccent(text, s.cursor.end-e.terms[t].length, s.cursor.end) {
			t = e.terms[t].shorter
		}
		if t == 0 {
			continue
		}
		found := phraseAt{s.cursor.end - e.terms[t].length, s.cursor.end, e.terms[t].values[0]}
		for len(s.window) > 0 && s.window[len(s.window)-1].start >= found.start {
			s.window = s.window[:len(s.window)-1]
		}
		s.window = append(s.window, found)
	}
	if len(s.window) > 0 && s.window[0].start <= start {
		return s.window[0].phrase
	}
	return ""
}
