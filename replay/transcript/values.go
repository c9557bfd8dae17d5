package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// valueFramer makes a record of each element of a top-level array, and of each
// other top-level value. It only finds their ends: unlike a JSON decoder it leaves
// parsing to the workers, holds nothing past the limit, and goes on after damage.
type valueFramer struct {
	in      *bufio.Reader
	limit   int
	line    int
	arrays  int
	inArray bool
}

func (f *valueFramer) lineNumber() int { return f.line }

func (f *valueFramer) next(b *batch) error {
	c, err := f.in.ReadByte()
	switch {
	case errors.Is(err, io.EOF) && f.inArray:
		b.records = append(b.records, record{line: f.line, fault: "the file ends before the ] that closes its array"})
	case err != nil:
	case c == '\n':
		f.line++
	case c == ' ' || c == '\t' || c == '\r' || c == ',':
	case c == '[' && !f.inArray:
		f.inArray = true
		f.arrays++
	case c == ']' && f.inArray:
		f.inArray = false
	default:
		_ = f.in.UnreadByte() // cannot fail after ReadByte
		return f.value(b)
	}
	return err
}

func (f *valueFramer) value(b *batch) error {
	p := b.begin(f.line, f.limit)
	if f.inArray {
		p.array = f.arrays
	}
	var s scanner
	var err error
	for done := false; !done; {
		_, err = f.in.Peek(1)
		if err != nil {
			break
		}
		window, _ := f.in.Peek(f.in.Buffered())
		var n int
		n, done = s.scan(window)
		p.write(window[:n])
		f.line += bytes.Count(window[:n], []byte("\n"))
		_, _ = f.in.Discard(n)
	}
	if failed(err) || isComment(p.bytes()) {
		p.drop()
	} else {
		p.commit()
	}
	return err
}

// scanner finds the end of one JSON value, given in pieces. What starts with
// neither a bracket nor a quote runs to the end of its line or array element.
type scanner struct {
	first             byte
	depth, values     int
	inString, escaped bool
}

// scan returns how many bytes of data belong to the value, and whether it ends there.
func (s *scanner) scan(data []byte) (int, bool) {
	i := 0
	if s.first == 0 && len(data) > 0 {
		s.first = max(data[0], 1)
		if s.bare() {
			i++
		}
	}
	if s.bare() {
		stops := ",]\n"
		if s.first == '/' || s.first == '#' || s.first == '`' {
			stops = "\n"
		}
		if n := bytes.IndexAny(data[i:], stops); n >= 0 {
			return i + n, true
		}
		return len(data), false
	}
	for ; i < len(data); i++ {
		switch c := data[i]; {
		case s.escaped:
			s.escaped = false
		case s.inString:
			s.escaped = c == '\\'
			s.inString = c != '"' && c != '\n' // a lost quote spoils only its line
		case c == '"':
			s.inString = true
		case c == '{' || c == '[':
			s.depth++
			s.values++
		case c == '}' || c == ']':
			s.depth--
		case c == ',':
			s.values++
		}
		if s.depth == 0 && !s.inString {
			return i + 1, true
		}
	}
	return len(data), false
}

func (s *scanner) bare() bool { return s.first != '{' && s.first != '[' && s.first != '"' }

// elementLines returns, for the nth member of a valid JSON object, whose value is
// an array, how many lines below the object's start each element starts.
func elementLines(object []byte, nth int) []int {
	at, line := 0, 0
	advance := func(n int) {
		line += bytes.Count(object[at:at+n], []byte("\n"))
		at += n
	}
	skip := func(set string) { advance(len(object) - at - len(bytes.TrimLeft(object[at:], set))) }
	const between = " \t\r\n,:"
	value := func() {
		n, _ := new(scanner).scan(object[at:])
		advance(n)
		skip(between)
	}
	skip(between + "{")
	for range 2*nth + 1 {
		value()
	}
	advance(1)
	skip(between)
	var lines []int
	for at < len(object) && object[at] != ']' {
		lines = append(lines, line)
		value()
	}
	return lines
}
