package transcript

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/valyala/fastjson"
)

const separators = ",;\t|"

// table is the header of a CSV file.
type table struct {
	separator byte
	columns   []string
	line      int
}

// findTable looks in the first lines for a header that names the text column.
// Only titles may stand above it, so that a cell in the data cannot pass for one.
// Nor may prose, unless the file is known to be CSV: a lone column has to come
// first, and several need a row of the same width below.
func findTable(lines [][]byte, fields fieldSet, known bool) *table {
	above := 0 // the most cells that a line above fills
	for i, line := range lines {
		t := splitHeader(line)
		t.line = i + 1
		width := len(slices.DeleteFunc(slices.Clone(t.columns), func(c string) bool { return c == "" }))
		alone := len(lines) == 1 && !bytes.Contains(line, []byte(" "))
		if slices.ContainsFunc(t.columns, fields.isText) && above < max(width, 3) &&
			(known || alone || above == 0 && len(t.columns) == 1 || len(t.columns) > 1 && t.fits(lines[i+1:])) {
			return &t
		}
		if above == 0 && width > 0 {
			if _, likely := guessHeader(lines); likely {
				return nil
			}
		}
		above = max(above, width)
	}
	return nil
}

// splitHeader splits a line at the separator that gives the most cells.
func splitHeader(line []byte) (t table) {
	var rows rowParser
	for _, separator := range []byte(separators) {
		if cells, _ := rows.parse(line, separator); len(cells) > len(t.columns) {
			t = table{separator: separator, columns: cells}
		}
	}
	return t
}

// fits reports whether the first row of lines is as wide as the header.
func (t *table) fits(lines [][]byte) bool {
	cells, err := new(rowParser).parse(bytes.Join(lines, []byte("\n")), t.separator)
	return len(cells) == len(t.columns) || errors.Is(err, csv.ErrQuote)
}

var columnName = lazy.Regexp(`^[\pL_][\pL\pN_.-]*$`)

// guessHeader returns the cells of the first line, and whether they look like a
// header. It serves to explain a table that has no text column.
func guessHeader(lines [][]byte) (columns []string, likely bool) {
	lines = filled(lines)
	if len(lines) == 0 {
		return nil, false
	}
	t := splitHeader(lines[0])
	return t.columns, len(t.columns) > 1 && t.fits(lines[1:]) &&
		!bytes.Contains(lines[0], []byte{t.separator, ' '}) &&
		!slices.ContainsFunc(t.columns, func(c string) bool { return !columnName().MatchString(c) })
}

// rowFramer makes a record of each row below the header. A row ends with the first
// line that leaves no quote open. Most writers of TSV quote nothing, so there a line with
// all its cells is a row, whatever its quotes.
type rowFramer struct {
	lineFramer
	table *table
}

func (f *rowFramer) next(b *batch) error {
	if f.line < f.table.line {
		return f.read(func([]byte) {})
	}
	p := b.begin(f.line+1, f.limit)
	// mayOpen holds at the start of a cell, and after a closing quote, where another
	// quote makes a doubled one.
	quoted, mayOpen := false, true
	write := func(piece []byte) {
		p.write(piece)
		for _, c := range piece {
			switch {
			case quoted:
				quoted = c != '"'
			case c == '"':
				quoted = mayOpen
			case c != ' ' || f.table.separator == '\t':
				mayOpen = c == f.table.separator
			}
		}
	}
	err := f.read(write)
	if f.table.separator == '\t' && bytes.Count(p.bytes(), []byte("\t")) >= len(f.table.columns)-1 {
		quoted = false
	}
	for quoted && err == nil {
		p.write([]byte("\n"))
		err = f.read(write)
	}
	switch {
	case failed(err) || p.size == 0:
		p.drop()
	case quoted:
		p.drop()
		p.size, p.fault = 0, "a quote in this row is never closed, so the rest of the file cannot be read"
		p.commit()
	default:
		p.commit()
	}
	return err
}

// rowParser splits rows into cells, reusing its buffer.
type rowParser struct {
	source bytes.Reader
	buffer *bufio.Reader
}

func (p *rowParser) parse(row []byte, separator byte) ([]string, error) {
	if p.buffer == nil {
		p.buffer = bufio.NewReader(&p.source)
	}
	for lazy := false; ; lazy = true {
		p.source.Reset(row)
		p.buffer.Reset(&p.source)
		r := csv.NewReader(p.buffer)
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = rune(separator), lazy, separator != '\t'
		// A quote inside a plain cell, as in 5" disk, can only mean itself.
		if cells, err := r.Read(); lazy || !errors.Is(err, csv.ErrBareQuote) {
			return cells, err
		}
	}
}

// decodeRow reads a CSV row as the JSON object that it stands for.
func decodeRow(d *decoder, row []byte) {
	t := d.file.table
	cells, err := d.rows.parse(row, t.separator)
	whole, isTabbedLine := strings.Split(string(row), "\t"), t.separator == '\t' && !bytes.Contains(row, []byte("\n"))
	if isTabbedLine && (err != nil || len(cells) < min(len(whole), len(t.columns))) {
		cells, err = whole, nil
	}
	if errors.As(err, new(*csv.ParseError)) {
		d.bad(`a quote is out of place: inside quotes, write it as ""` + d.extent(row))
		return
	}
	used := len(cells)
	for used > 0 && strings.TrimSpace(cells[used-1]) == "" {
		used--
	}
	switch {
	case used == 0 || slices.Equal(cells, t.columns): // blank, or the header of a joined file
		return
	case used > len(t.columns):
		d.bad(fmt.Sprintf("%d cells, where the header has %d: put quotes around a cell that holds %q",
			used, len(t.columns), t.separator))
		return
	}
	d.arena.Reset()
	object := d.arena.NewObject()
	for i, cell := range lists.Head(cells, len(t.columns)) {
		if f := d.fields.find([]byte(t.columns[i])).field; f != noField {
			object.Set(t.columns[i], d.cellValue(f, cell))
		}
	}
	if r := d.fields.pick(object); r[textField] != nil {
		d.message(r, "")
	} else {
		d.bad(fmt.Sprintf("the row ends before its message, with %d of %d cells", len(cells), len(t.columns)))
	}
}

func (d *decoder) cellValue(f field, cell string) *fastjson.Value {
	if f != textField {
		cell = strings.TrimSpace(cell)
	}
	if f != expectField && f != expectedField && f != allowField {
		return d.arena.NewString(cell)
	}
	list := d.arena.NewArray()
	for i, name := range strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",;|\n[]\"'", r) }) {
		list.SetArrayItem(i, d.arena.NewString(name))
	}
	return list
}
