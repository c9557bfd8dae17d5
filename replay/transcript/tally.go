package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// tally is what one input has yielded, kept to explain a lack of messages.
type tally struct {
	messages, bad, passed int
	firstBad, firstPassed string
	lacksField            bool // that is why firstPassed was passed
	formats               []string
}

func (t *tally) count(e *Event) {
	switch e.Kind {
	case Message:
		t.messages++
	case Bad:
		t.bad++
		if t.bad == 1 {
			t.firstBad = describe(e)
		}
	case Passed:
		// A file that lacks only the right field says more than a licence does.
		t.passed++
		if t.passed == 1 || e.lacksField && !t.lacksField {
			t.firstPassed, t.lacksField = describe(e), e.lacksField
		}
	case End:
		if !slices.Contains(t.formats, e.Format) {
			t.formats = append(t.formats, e.Format)
		}
	}
}

func (t *tally) check(input string) error {
	if t.messages > 0 {
		return nil
	}
	var why []string
	if t.formats != nil {
		why = append(why, "read as "+strings.Join(t.formats, " and ")+", it has nothing that a person typed")
	}
	if t.bad > 0 {
		why = append(why, fmt.Sprintf("bad lines: %d, the first at %s", t.bad, t.firstBad))
	}
	if t.passed > 0 {
		why = append(why, fmt.Sprintf("files passed over: %d, such as %s", t.passed, t.firstPassed))
	}
	return fmt.Errorf("%w in %s: %s", ErrNoMessages, input, cmp.Or(strings.Join(why, "; "), "the folder has no files"))
}
