package expand

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/words"
)

// A shell builds a script in which each value is a reference to the environment.
// It follows the quoting only to write the reference in the right form: where it
// is wrong, a value is split into words, but is still never read as shell text.
type shell struct {
	Script
	text strings.Builder
	open []byte // the quotes and brackets that are open, innermost last

	next      byte   // the kind of here-document that starts with the next line
	delimiter string // its last line
}

// Beside the quotes and the bracket themselves.
const (
	arithmetic     = '+'
	comment        = '#'
	document       = '<' // a here-document
	quotedDocument = '>' // one in which the shell expands nothing
)

var hereDocument = lazy.Regexp(`^<<-?[ \t]*(['"\\]?)(\w+)['"]?`)

func (sh *shell) inside() byte {
	if len(sh.open) == 0 {
		return 0
	}
	return sh.open[len(sh.open)-1]
}

func (sh *shell) literal(s string) {
	before := sh.text.Len()
	sh.text.WriteString(s)
	for i := 0; i < len(s); i++ {
		c, in, soFar := s[i], sh.inside(), sh.text.String()[:before+i]
		unquoted := in == 0 || in == '('
		switch {
		case c == '\n' && (in == document || in == quotedDocument):
			if strings.TrimLeft(soFar[strings.LastIndexByte(soFar, '\n')+1:], "\t") == sh.delimiter {
				sh.open = sh.open[:len(sh.open)-1]
			}
		case c == '\n' && (in == comment || unquoted):
			if in == comment {
				sh.open = sh.open[:len(sh.open)-1]
			}
			if sh.next != 0 {
				sh.open, sh.next = append(sh.open, sh.next), 0
			}
		case in == comment || in == quotedDocument:
		case unquoted && c == '#' && (soFar == "" || strings.IndexByte(" \t\n;", soFar[len(soFar)-1]) >= 0):
			sh.open = append(sh.open, comment)
		case unquoted && c == '<' && !strings.HasSuffix(soFar, "<") && hereDocument().MatchString(s[i:]):
			m := hereDocument().FindStringSubmatch(s[i:])
			sh.next, sh.delimiter = document, m[2]
			if m[1] != "" {
				sh.next = quotedDocument
			}
			i += len(m[0]) - 1
		case c == in && (c == '\'' || c == '"'), c == ')' && (in == '(' || in == arithmetic):
			sh.open = sh.open[:len(sh.open)-1]
		case in == '\'':
		case c == '\\':
			i++
		case strings.HasPrefix(s[i:], "$(("), unquoted && strings.HasPrefix(s[i:], "(("):
			sh.open = append(sh.open, arithmetic, arithmetic)
			i += strings.Index(s[i:], "((") + 1
		case strings.HasPrefix(s[i:], "$("):
			sh.open = append(sh.open, '(')
			i++
		case (unquoted || in == arithmetic) && (c == '\'' || c == '"' || c == '('):
			sh.open = append(sh.open, c)
		}
	}
}

func (sh *shell) bind(value string) string {
	name := fmt.Sprint("SKILLCUE_VALUE_", len(sh.Env))
	sh.Env = append(sh.Env, name+"="+value)
	return "${" + name + "}"
}

func (sh *shell) reference(p Placeholder) {
	// Bash evaluates what a variable holds in arithmetic and in [[ ]] comparisons,
	// and runs the commands in an array subscript there.
	_, subscript, _ := strings.Cut(p.value, "[")
	if _, err := strconv.Atoi(p.value); err != nil && strings.IndexByte(string(sh.open), arithmetic) >= 0 {
		sh.Err = fmt.Errorf("the argument %q stands in arithmetic, and is not a whole number", p.value)
	} else if strings.ContainsAny(subscript, "$`") && evaluates(sh.Written) {
		sh.Err = fmt.Errorf("the shell might evaluate the argument %q", p.value)
	}
	switch in := sh.inside(); {
	case in == '\'':
		sh.text.WriteString(`'"` + sh.bind(p.value) + `"'`)
	case in == quotedDocument:
		sh.Err = errors.New("no argument can enter a quoted here-document as data; take the quotes off its delimiter")
	case in == '"' || in == arithmetic || in == document:
		sh.text.WriteString(sh.bind(p.value))
	case p.kind == allArguments:
		var quoted []string
		for _, word := range words.Split(p.value) {
			quoted = append(quoted, `"`+sh.bind(word)+`"`)
		}
		sh.text.WriteString(strings.Join(quoted, " "))
	case p.value != "":
		sh.text.WriteString(`"` + sh.bind(p.value) + `"`)
	}
}

func evaluates(script string) bool {
	return strings.Contains(script, "[") || strings.Contains(script, "((") || strings.Contains(script, "let ")
}
