package ui

import (
	"io"
	"os"
	"sync"
)

// Output is a file that remembers its first write error, for one check at the end.
//
// Write hides that error, and drops all that follows. So a command whose reader has
// gone still writes its files and judges its checks.
type Output struct {
	file *os.File

	mu  sync.Mutex
	err error
}

// NewOutput returns an Output that writes to file.
func NewOutput(file *os.File) *Output { return &Output{file: file} }

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.err == nil && len(p) > 0 {
		_, o.err = o.file.Write(p)
	}
	return len(p), nil
}

// Err returns the first write error.
func (o *Output) Err() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.err
}

// Strict returns w such that a write reports its error, even if w is an [Output].
// It is for a server, which must stop when it cannot answer, and for the hook, which
// must not record a skill as delivered.
func Strict(w io.Writer) io.Writer {
	if o, ok := w.(*Output); ok {
		return strictOutput{o}
	}
	return w
}

type strictOutput struct{ *Output }

func (o strictOutput) Write(p []byte) (int, error) {
	n, _ := o.Output.Write(p)
	if err := o.Err(); err != nil {
		return 0, err
	}
	return n, nil
}

// fileOf returns the file that w writes to, if it is one.
func fileOf(w io.Writer) (*os.File, bool) {
	if o, ok := w.(*Output); ok {
		return o.file, true
	}
	f, ok := w.(*os.File)
	return f, ok
}
