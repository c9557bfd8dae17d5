package reading

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// Settings decodes an agent's settings file. It returns the zero value for a file that
// is missing. For one that cannot be used it also returns a diagnostic, whose message
// ends with the consequence.
func Settings[T any](file parse.Node, decode func([]byte, any) error, consequence string) (T, []skill.Diagnostic) {
	var settings, none T
	if _, err := file.Stat(); err != nil {
		return none, nil
	}
	data, err := file.ReadFile()
	if err == nil {
		err = decode(data, &settings)
	}
	if err != nil {
		return none, []skill.Diagnostic{BadSettings(file, err, consequence)}
	}
	return settings, nil
}

// BadSettings reports a settings file or a manifest that cannot be used.
func BadSettings(file parse.Node, err error, consequence string) skill.Diagnostic {
	return skill.Diagnostic{
		Path: file.Path(), Line: faultLine(err), Code: skill.CodeInvalidSettings, Severity: skill.Error,
		Message: fmt.Sprintf("the file cannot be used (%v), so %s", Cause(err), consequence), Remedy: "repair the file",
	}
}

// Folders returns the names of a folder's entries that are, or link to, folders. They are sorted.
func Folders(dir parse.Node) []string {
	var names []string
	children, _ := dir.ReadDir() // a folder that is missing has none
	for _, child := range children {
		if IsFolder(dir.Join(child.Name())) {
			names = append(names, child.Name())
		}
	}
	return names
}

// IsFolder follows links.
func IsFolder(n parse.Node) bool {
	info, err := n.Stat()
	return err == nil && info.IsDir()
}

// Exists follows links.
func Exists(n parse.Node) bool {
	_, err := n.Stat()
	return err == nil
}

// Ordered is a JSON object with its members in order.
type Ordered[T any] []member[T]

// A member is a key of an object and its value.
type member[T any] struct {
	Key   string
	Value T
}

// UnmarshalJSON takes an object or null.
func (o *Ordered[T]) UnmarshalJSON(data []byte) error {
	var values map[string]T
	if err := json.Unmarshal(data, &values); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, _ = decoder.Token() // data is valid, so the decoder cannot fail
	for decoder.More() {
		token, _ := decoder.Token()
		key, _ := token.(string)
		_ = decoder.Decode(new(json.RawMessage))
		o.Set(key, values[key])
	}
	return nil
}

// Set changes the value of a key where it stands, or adds it at the end.
func (o *Ordered[T]) Set(key string, value T) {
	if at := slices.IndexFunc(*o, func(m member[T]) bool { return m.Key == key }); at >= 0 {
		(*o)[at].Value = value
		return
	}
	*o = append(*o, member[T]{key, value})
}

// JSON is [json.Unmarshal] for a file, which may start with a byte order mark.
func JSON(data []byte, into any) error {
	data = bytes.TrimPrefix(data, []byte(BOM))
	err := json.Unmarshal(data, into)
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok || syntax.Offset == 0 {
		return err
	}
	read := string(data[:syntax.Offset]) // it ends with the character at fault
	fault := &syntaxFault{line: text.Line(read, len(read)-1), reason: err.Error()}
	switch {
	case trailingComma().MatchString(read):
		fault.reason = "a comma stands before a closing bracket"
	case strings.HasSuffix(read, "/"):
		fault.reason = "JSON has no comments"
	}
	return fault
}

var trailingComma = lazy.Regexp(`,\s*[\]}]\z`)

type syntaxFault struct {
	line   int
	reason string
}

func (f *syntaxFault) Error() string                { return f.reason }
func (f *syntaxFault) Position() (line, column int) { return f.line, 0 }

// faultLine returns the line of a syntax error in JSON or TOML, or 0.
func faultLine(err error) int {
	type positioned interface {
		error
		Position() (line, column int)
	}
	line := 0
	if fault, ok := errors.AsType[positioned](err); ok {
		line, _ = fault.Position()
	}
	return line
}

var stringOrLastComma = lazy.Regexp(`"(?:[^"\\]|\\.)*"|,\s*[}\]]`)

// JSONC is [JSON] for an agent that allows comments and trailing commas.
func JSONC(data []byte, into any) error {
	src := stringOrLastComma().ReplaceAllStringFunc(BlankComments(string(data)), func(token string) string {
		if token[0] == ',' {
			return " " + token[1:]
		}
		return token
	})
	return JSON([]byte(cmp.Or(src, "{}")), into)
}

var stringOrComment = lazy.Regexp(`"(?:[^"\\]|\\.)*"|//.*|(?s:/\*.*?\*/)`)

// JSONWithComments is [JSON] for an agent that allows comments, but no trailing comma.
func JSONWithComments(data []byte, into any) error {
	return JSON([]byte(BlankComments(string(data))), into)
}

// BlankComments turns the comments of a JSON text into spaces, so that all else keeps its offset and its line.
func BlankComments(src string) string {
	return stringOrComment().ReplaceAllStringFunc(src, func(token string) string {
		if token[0] == '"' {
			return token
		}
		blank := []byte(token)
		for i, c := range blank {
			if c != '\n' && c != '\r' {
				blank[i] = ' '
			}
		}
		return string(blank)
	})
}
