package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// lineFramer makes a record of each line that is not blank.
type lineFramer struct {
	in       *bufio.Reader
	limit    int
	comments bool // pass over comment lines
	line     int  // lines read
}

func (f *lineFramer) lineNumber() int { return f.line }

func (f *lineFramer) next(b *batch) error {
	p := b.begin(f.line+1, f.limit)
	err := f.read(p.write)
	line := bytes.TrimSpace(p.bytes())
	if failed(err) || p.size <= p.limit && (len(line) == 0 || f.comments && isComment(line)) {
		p.drop()
	} else {
		p.commit()
	}
	return err
}

// read hands the next line, without its ending, to write in pieces.
func (f *lineFramer) read(write func([]byte)) error {
	f.line++
	for {
		piece, err := f.in.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			write(bytes.TrimRight(piece, "\r\n"))
			return err
		}
		if piece[len(piece)-1] == '\r' && f.in.UnreadByte() == nil {
			piece = piece[:len(piece)-1] // it may be half of the ending
		}
		write(piece)
	}
}

func failed(err error) bool { return err != nil && !errors.Is(err, io.EOF) }

// isComment also takes the Markdown fence that pasted JSON comes in.
func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("#")) ||
		bytes.HasPrefix(line, []byte("```"))
}

// crReader reads a file whose lines end in CR alone.
type crReader struct{ io.Reader }

func (r crReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}
