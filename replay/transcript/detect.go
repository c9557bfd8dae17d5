package transcript

import (
	"bufio"
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/valyala/fastjson"
)

// How much of a file's start decides its format.
const (
	headBytes     = 1 << 20
	headLines     = 40
	headLineBytes = 4096
	headRecords   = 16
)

// refusal says why a file is not read.
type refusal struct {
	cause string
	// damaged is set if the file may well be a transcript or hold labels, so that it
	// must not be passed over quietly.
	damaged bool
	// lacksField is set if the file could be read, were its field or column named.
	lacksField bool
}

// extension returns the lower-case extension of name, without that of its compression.
func extension(name string) string {
	return filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), ".zst"))
}

// frame decides from the head of in how to cut it into records. It sets the format
// of f, unless that is JSON and yet to be recognised.
func (s *source) frame(in *bufio.Reader, head []byte, f *file, named bool) (framer, *refusal) {
	lines := firstLines(head)
	ext := extension(f.name)
	byLine := lineFramer{in: in, limit: s.opts.LineBytes}
	forced := ""
	f.format = s.forced
	if f.format != nil {
		forced = f.format.name
	}
	content := slices.DeleteFunc(filled(lines), isComment)
	jsonName := ext == ".json" || ext == ".jsonl" || ext == ".ndjson"
	tableName := ext == ".csv" || ext == ".tsv"
	isJSON := looksLikeJSON(content)

	switch {
	case len(head) < headBytes && len(bytes.TrimSpace(head)) == 0:
		return nil, &refusal{cause: "it is empty"}
	case !isJSON && isBinary(head[:min(len(head), headLineBytes)]):
		const cause = "it is binary, or UTF-16 with no byte order mark: save it as UTF-8"
		return nil, &refusal{cause: cause, damaged: jsonName || tableName}
	case !named && forced == textFormat && ext != ".txt":
		return nil, &refusal{cause: "in a folder, only .txt files are read as plain text"}
	case forced == textFormat:
		return &byLine, nil
	case forced == "" && !isJSON && (ext == ".yaml" || ext == ".yml" || !tableName && looksLikeYAML(content)):
		const cause = "it is YAML, which is not read: convert it to JSON, for example with yq -o json"
		return nil, &refusal{cause: cause, damaged: slices.ContainsFunc(yamlKeys(content), s.fields.isLabel)}
	case forced != csvFormat && (isJSON || jsonName || forced != "" && named):
		if spansLines(content) {
			return &valueFramer{in: in, limit: s.opts.LineBytes, line: 1}, nil
		}
		byLine.comments = true
		return &byLine, nil
	case forced != "" && forced != csvFormat:
		return nil, &refusal{cause: "it is not JSON"}
	}

	known := tableName || named && (forced == csvFormat || s.opts.TextField != "")
	if named || known || forced == csvFormat {
		f.table = findTable(lines, s.fields, known)
		if f.table != nil {
			if ext == ".tsv" && len(f.table.columns) == 1 {
				f.table.separator = '\t'
			}
			f.format = formatNamed(csvFormat)
			return &rowFramer{lineFramer: byLine, table: f.table}, nil
		}
	}
	if !named && !known {
		return nil, &refusal{cause: "it is plain text, which is read only if named or with --input-format text"}
	}
	if columns, likely := guessHeader(lines); known || likely {
		if !likely { // the line may be a message, which a cause must not quote
			columns = slices.DeleteFunc(columns, func(c string) bool { return strings.Count(c, " ") > 2 })
		}
		return nil, &refusal{
			cause:   s.fields.missing("column", columns) + ", or use --input-format text for one message a line",
			damaged: slices.ContainsFunc(columns, s.fields.isLabel), lacksField: true,
		}
	}
	f.format = formatNamed(textFormat)
	return &byLine, nil
}

// isBinary lets a stray NUL in good text by, and a last character that was cut.
func isBinary(start []byte) bool {
	nuls := bytes.Count(start, []byte{0})
	return nuls > 0 && (10*nuls > len(start) || len(start)-len(bytes.ToValidUTF8(start, nil)) >= utf8.UTFMax)
}

// firstLines returns the first lines of head, trimmed. A long one loses its middle.
func firstLines(head []byte) [][]byte {
	var lines [][]byte
	for line := range bytes.Lines(head) {
		line = bytes.TrimRight(line, " \r\n")
		if len(line) > headLineBytes {
			line = slices.Concat(line[:headLineBytes/2], line[len(line)-headLineBytes/2:])
		}
		lines = append(lines, line)
		if len(lines) == headLines {
			break
		}
	}
	return lines
}

// filled returns the lines that are not blank, trimmed.
func filled(lines [][]byte) [][]byte {
	return slices.DeleteFunc(lists.Map(lines, bytes.TrimSpace), func(line []byte) bool { return len(line) == 0 })
}

var (
	objectStart = lazy.Regexp(`^\{\s*(["'}]|\w+\s*:\s*["']|$)`)
	arrayStart  = lazy.Regexp(`^\[\s*([{"]|\]$|$)`)
)

var yamlCase = lazy.Regexp(`^(?:- +)?(?:text|query|prompt|expect|should_?[tT]rigger):\s`)

// looksLikeYAML takes a list of cases, and leaves prose that has a colon here and there.
func looksLikeYAML(lines [][]byte) bool {
	keys := len(lists.Keep(lines, yamlCase().Match))
	return keys >= 2 && 4*keys >= len(lines)
}

func yamlKeys(lines [][]byte) (keys []string) {
	for _, line := range lines {
		if key, _, found := bytes.Cut(line, []byte(":")); found {
			keys = append(keys, string(bytes.TrimLeft(key, "- ")))
		}
	}
	return keys
}

// looksLikeJSON goes by the first line or, since that may be damaged, by most lines.
func looksLikeJSON(lines [][]byte) bool {
	if len(lines) == 0 {
		return false
	}
	objects := len(lists.Keep(lines, objectStart().Match))
	return objectStart().Match(lines[0]) || arrayStart().Match(lines[0]) || 2*objects >= len(lines)
}

// spansLines tells an array or an indented object from JSON Lines, whose first line
// may be cut anywhere.
func spansLines(lines [][]byte) bool {
	if len(lines) == 0 {
		return false
	}
	first := lines[0]
	if len(lines) == 1 {
		return arrayStart().Match(first)
	}
	second := lines[1]
	whole := func(line []byte) bool { return line[0] == '{' && line[len(line)-1] == '}' }
	if whole(second) && whole(lines[len(lines)-1]) && !bytes.Equal(first, []byte("[")) {
		return false
	}
	return arrayStart().Match(first) || first[0] == '{' && bytes.ContainsAny(first[len(first)-1:], "{[,")
}

// recognise finds the JSON format of the first batch of a file.
func (s *source) recognise(b *batch, named bool) (*format, *refusal) {
	var fields []string
	var fault string
	parsed, table := false, formats()
	defer s.parser.shrink()
	for _, r := range b.records {
		v, cause := s.parser.record(b, r)
		if v == nil {
			fault = cmp.Or(fault, describe(&Event{File: b.file.name, Line: r.line, Cause: cause}))
			continue
		}
		for _, f := range table {
			if f.recognise != nil && f.recognise(v, s.fields) {
				return f, nil
			}
		}
		if r.array > 0 && named && is(v, fastjson.TypeString) { // a bare list of messages
			return formatNamed("json"), nil
		}
		parsed = true
		if list := anyList(v); list != nil {
			fields = addKeys(fields, list)
		}
		fields = addKeys(fields, v)
	}
	switch {
	case parsed:
		return nil, &refusal{
			cause:   s.fields.missing("field", fields),
			damaged: slices.ContainsFunc(fields, s.fields.isLabel), lacksField: true,
		}
	case fault != "":
		cause := "it starts with nothing that can be read as JSON (" + fault + ")"
		return nil, &refusal{cause: cause, damaged: extension(b.file.name) != ".json"}
	}
	return nil, &refusal{cause: "it has no records"}
}
