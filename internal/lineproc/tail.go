package lineproc

import (
	"strings"

	"github.com/skillcue/skillcue/internal/text"
)

const tailBytes = 2 << 10

// A tail keeps the last tailBytes written to it.
type tail struct {
	data []byte
	cut  bool
}

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	if extra := len(t.data) - tailBytes; extra > 0 {
		t.data, t.cut = append(t.data[:0], t.data[extra:]...), true
	}
	return len(p), nil
}

// String returns the tail as one line that is safe to print.
func (t *tail) String() string {
	s := strings.TrimSpace(text.Printable(strings.ToValidUTF8(string(t.data), "")))
	if t.cut {
		return "…" + s
	}
	return s
}
