package expand

import (
	"errors"
	"strings"
)

// A Script is an inline command, ready for a POSIX shell.
type Script struct {
	Written string   // as it stands in the body
	Offset  int      // where it stands
	Text    string   // with a reference to Env for each placeholder
	Env     []string // NAME=value
	// Err, if set, is why the script must not run with these arguments.
	Err error
}

// ErrTooLarge is a body that grew past its limit.
var ErrTooLarge = errors.New("too large")

// Body fills in body. With no values, placeholders stay. Each of commands becomes
// what run returns, or stays as text if run is nil. Nothing inserted is scanned again.
func Body(body string, v *Values, commands []Command, limit int, run func(Script) (string, error)) (string, error) {
	f := filler{body: body, limit: limit}
	if v != nil {
		f.Values, f.pending = *v, Placeholders(body, *v)
	}
	return f.fill(commands, run)
}

// A Fill puts Value in the place of the bytes from Start to End.
type Fill struct {
	Start, End int
	Value      string
}

// Template is [Body] for a caller that has found the placeholders itself, and gives them in order.
func Template(body string, fills []Fill, commands []Command, limit int, run Runner) (string, error) {
	f := filler{body: body, limit: limit}
	for _, fill := range fills {
		f.pending = append(f.pending, Placeholder{Start: fill.Start, End: fill.End, value: fill.Value})
	}
	return f.fill(commands, run)
}

// A Runner returns the text for an inline command.
type Runner = func(Script) (string, error)

func (f *filler) fill(commands []Command, run Runner) (string, error) {
	for _, c := range commands {
		switch {
		case c.Start < f.at: // it starts inside a placeholder
		case c.Escaped:
			f.copyTo(c.Start)
			f.at = max(f.at, c.Start+1)
		case run != nil:
			f.copyTo(c.Start)
			output, err := run(f.script(c))
			if err != nil {
				return "", err
			}
			f.write(output)
		}
	}
	f.copyTo(len(f.body))
	if f.Raw != "" && !f.replaced {
		f.write("\n\nARGUMENTS: " + f.insert(f.Raw))
	}
	if f.overflow {
		return "", ErrTooLarge
	}
	return f.out.String(), nil
}

type filler struct {
	Values
	body     string
	at       int
	pending  []Placeholder
	replaced bool

	out      strings.Builder
	limit    int
	overflow bool
}

func (f *filler) write(s string) {
	f.overflow = f.overflow || f.out.Len()+len(s) > f.limit
	if !f.overflow {
		f.out.WriteString(s)
	}
}

// walk passes the body up to end to literal, and the placeholders that have a value to filled.
func (f *filler) walk(end int, literal func(string), filled func(Placeholder)) {
	for ; len(f.pending) > 0 && f.pending[0].End <= end && !f.overflow; f.pending = f.pending[1:] {
		p := f.pending[0]
		if p.kind == unfilled || p.Start < f.at {
			continue
		}
		literal(f.body[f.at:p.Start])
		f.at = p.End
		if p.kind == escaped {
			literal(p.value)
			continue
		}
		f.replaced = f.replaced || p.kind != variable
		filled(p)
	}
	literal(f.body[f.at:end])
	f.at = end
}

func (f *filler) copyTo(end int) {
	f.walk(end, f.write, func(p Placeholder) {
		if p.kind == variable {
			f.write(p.value)
		} else {
			f.write(f.insert(p.value))
		}
	})
}

func (f *filler) script(c Command) Script {
	sh := shell{Script: Script{Written: f.body[c.ScriptStart:c.ScriptEnd], Offset: c.Start}}
	f.at = c.ScriptStart
	f.walk(c.ScriptEnd, sh.literal, sh.reference)
	f.at = c.End
	sh.Text = sh.text.String()
	return sh.Script
}
