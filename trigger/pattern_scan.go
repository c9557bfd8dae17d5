package trigger

import (
	"regexp/syntax"
	"unicode/utf8"
)

// A patternScan finds all occurrences of one pattern, and reads each character once.
//
// They are those of repeated searches with package regexp. But such a search may read to the
// end of the text before it settles for a short match, as deploy(.*production)? does, and so
// repeating it takes quadratic time. Here the next search starts as soon as there is a match,
// beside the threads that may yet replace that match with a preferred one. The searches share
// their states, so a character costs at most one step for each instruction: where two reach one
// state, it either fails for both, or gives the earlier search a match that voids the later.
type patternScan struct {
	program  *syntax.Prog // it must not match empty text
	accented bool
	text     []byte

	at            int  // the offset in text
	before, after rune // the characters around it, or noRune
	afterSize     int

	threads []thread // most preferred first, so their starts ascend
	spare   []thread
	visited []int  // for each instruction, 1 + the last offset at which a thread reached it
	found   []Span // in order; a thread that starts before the end of one may yet void it
}

// A thread is a match in progress, which waits for a character.
type thread struct {
	instruction uint32
	start       int
}

// noRune stands beyond both ends of a text, as in package syntax.
const noRune = -1

func newPatternScan(program *syntax.Prog, accented bool, text []byte) *patternScan {
	s := &patternScan{program: program, accented: accented, text: text, after: noRune}
	s.visited = make([]int, len(program.Inst))
	s.read()
	return s
}

// next returns the next occurrence, as a range of the text.
func (s *patternScan) next() (Span, bool) {
	for s.after != noRune && !s.hasFinalMatch() {
		s.step()
	}
	if len(s.found) == 0 {
		return Span{}, false
	}
	first := s.found[0]
	s.found = s.found[1:]
	return first, true
}

func (s *patternScan) hasFinalMatch() bool {
	return len(s.found) > 0 && (len(s.threads) == 0 || s.threads[0].start >= s.found[0].End)
}

// step takes all threads over one character.
func (s *patternScan) step() {
	if !s.inWord(s.before) {
		s.follow(uint32(s.program.Start), s.at)
	}
	s.read()
	waiting := s.threads
	s.threads, s.spare = s.spare[:0], waiting
	for _, t := range waiting {
		inst := &s.program.Inst[t.instruction]
		if inst.MatchRune(s.before) && s.follow(inst.Out, t.start) {
			break // the other threads are less preferred
		}
	}
}

func (s *patternScan) read() {
	s.at += s.afterSize
	s.before = s.after
	s.after, s.afterSize = utf8.DecodeRune(s.text[s.at:])
	if s.afterSize == 0 {
		s.after = noRune
	}
}

// follow adds the threads that an instruction leads to. It stops at a match, and reports one.
func (s *patternScan) follow(instruction uint32, start int) (matched bool) {
	if s.visited[instruction] == s.at+1 {
		return false
	}
	s.visited[instruction] = s.at + 1
	switch inst := &s.program.Inst[instruction]; inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		return s.follow(inst.Out, start) || s.follow(inst.Arg, start)
	case syntax.InstNop, syntax.InstCapture:
		return s.follow(inst.Out, start)
	case syntax.InstEmptyWidth:
		return inst.MatchEmptyWidth(s.before, s.after) && s.follow(inst.Out, start)
	case syntax.InstMatch:
		if s.inWord(s.after) {
			return false
		}
		for len(s.found) > 0 && s.found[len(s.found)-1].End > start {
			s.found = s.found[:len(s.found)-1]
		}
		s.found = append(s.found, Span{start, s.at})
		return true
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
		s.threads = append(s.threads, thread{instruction, start})
	case syntax.InstFail:
	}
	return false
}

// inWord reports whether r is in the class of the keyword rule.
func (s *patternScan) inWord(r rune) bool {
	return 0 <= r && r < utf8.RuneSelf && isWord(byte(r)) || s.accented && isAccented(r)
}
