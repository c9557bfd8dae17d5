package conformance

import (
	"bufio"
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/skillcue/skillcue/internal/lineproc"
	"github.com/skillcue/skillcue/internal/text"
)

//go:embed cases/*.jsonl
var embedded embed.FS

// Cases returns the embedded suite, with the cases of every profile.
func Cases() ([]Case, error) {
	names, err := fs.Glob(embedded, "cases/*.jsonl")
	if err != nil {
		return nil, err
	}
	var all []Case
	for _, name := range names {
		data, err := embedded.ReadFile(name)
		if err != nil {
			return nil, err
		}
		cases, err := ReadCases(name, bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	markDuplicates(all)
	return all, nil
}

// ReadCases reads a case file, which messages will call name. A line that is not a
// sound case gives a [Case] with Err set; an error means that r could not be read.
func ReadCases(name string, r io.Reader) ([]Case, error) { return readCases(name, r, "") }

func readCases(name string, r io.Reader, profile string) ([]Case, error) {
	var cases []Case
	err := eachLine(r, func(number int, line []byte) {
		c := Case{File: name, Line: number}
		c.Err = c.parse(line, profile)
		cases = append(cases, c)
	})
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", name, err)
	}
	markDuplicates(cases)
	return cases, nil
}

// ReadKnownFailures reads a list for [Runner.KnownFailures]: one case id a line.
// A # at the start of a line, or after white space, begins a comment.
func ReadKnownFailures(r io.Reader) ([]string, error) {
	var ids []string
	err := eachLine(r, func(_ int, line []byte) {
		id := " " + string(line) // so that a comment at the start is one after a space
		for _, comment := range []string{" #", "\t#"} {
			id, _, _ = strings.Cut(id, comment)
		}
		id = strings.TrimSpace(id)
		if id != "" {
			ids = append(ids, id)
		}
	})
	if err != nil {
		return nil, fmt.Errorf("reading known failures: %w", err)
	}
	return ids, nil
}

// eachLine visits the lines that are not blank.
func eachLine(r io.Reader, visit func(number int, line []byte)) error {
	lines := bufio.NewScanner(text.NewReader(r))
	lines.Buffer(nil, lineproc.DefaultMaxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			visit(number, line)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d passes the limit of %d MiB", number, lineproc.DefaultMaxLine>>20)
	}
	return lines.Err()
}

// markDuplicates breaks each case whose id an earlier case has.
func markDuplicates(cases []Case) {
	first := map[string]*Case{}
	for i := range cases {
		c := &cases[i]
		if other := first[c.ID]; other == nil {
			first[c.ID] = c
		} else if c.Err == nil {
			c.Err = fmt.Errorf("the id is already used at %s:%d", other.File, other.Line)
		}
	}
}
