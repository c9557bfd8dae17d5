package conformance

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"unicode/utf8"
)

const (
	rootMark       = "@ROOT@"
	defaultProfile = "universal"
	originDecided  = "decided"
)

// A Level says how firmly a standard asks for what a case holds.
type Level string

// The levels.
const (
	Must   Level = "must"   // a requirement
	Should Level = "should" // advice: a failure is reported, but does not fail the run
)

// A Case is a tree of files, and requests with the replies that they should get.
// Cases come from [Cases] and [ReadCases]. Running one does not change it, so
// goroutines may share it.
type Case struct {
	ID      string // may be empty in a broken case
	Profile string // may be empty in a broken case
	Origin  string // "recorded: PROGRAM VERSION", "documented: SOURCE" or "decided"
	Report  string // link to the bug report behind the case; optional
	Level   Level  // optional
	Why     string // what goes wrong for users if the case fails; optional
	File    string // the name given to ReadCases
	Line    int    // from 1
	Err     error  // why the case is broken, or nil

	files   []file
	git     []string
	steps   []step // the opening request comes first
	workdir string
}

// A step is a request and its want or, if request is nil, files to write.
type step struct {
	op      string
	request []byte
	want    objectPattern
	files   []file
}

// fields is a JSON object whose values pass to the implementation as they were written.
type fields map[string]json.RawMessage

// parse fills in c from one line, as far as the line allows. The case opens
// profile, if that is not empty and the case names none.
func (c *Case) parse(line []byte, profile string) error {
	if !utf8.Valid(line) {
		return errors.New("the line is not UTF-8")
	}
	var raw struct {
		ID     string          `json:"id"`
		Origin string          `json:"origin"`
		Report string          `json:"report"`
		Level  any             `json:"level"` // older files may use these two keys for values of any type
		Why    any             `json:"why"`
		Files  json.RawMessage `json:"files"`
		Git    []string        `json:"git"`
		Open   fields          `json:"open"`
		Steps  []fields        `json:"steps"`
	}
	err := json.Unmarshal(line, &raw)
	c.ID, c.Origin, c.Report, c.git = raw.ID, raw.Origin, raw.Report, raw.Git
	c.Why, _ = raw.Why.(string)
	for _, level := range []Level{Must, Should} {
		if raw.Level == string(level) {
			c.Level = level
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be or hold a JSON %s", cmp.Or(wrong.Field, "a case"), wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("the line is not JSON (a case takes exactly one line): %w", err)
	}
	// A profile that is no string is left for the implementation to refuse.
	c.Profile = cmp.Or(raw.Open.text("profile"), profile, defaultProfile)
	if strings.TrimSpace(c.ID) == "" {
		return errors.New("the case has no id")
	}
	if len(raw.Steps) == 0 {
		return errors.New("the case has no steps")
	}
	if raw.Files != nil {
		c.files, err = parseFiles(raw.Files)
		if err != nil {
			return err
		}
	}
	for _, name := range c.git {
		if !inRoot(name) {
			return fmt.Errorf("git folder %q is outside the case's root", name)
		}
	}
	opening := fields{
		"op":      json.RawMessage(`"open"`),
		"workdir": json.RawMessage(`"` + rootMark + `/repo"`),
		"home":    json.RawMessage(`"` + rootMark + `/home"`),
	}
	if profile != "" {
		opening["profile"], _ = json.Marshal(profile) // a string always encodes
	}
	if c.Profile != defaultProfile {
		opening["confine"] = json.RawMessage("false") // such a case records what the agent itself reads
	}
	maps.Copy(opening, raw.Open)
	c.workdir = opening.text("workdir")
	for i, f := range append([]fields{opening}, raw.Steps...) {
		s, err := parseStep(f)
		if err != nil {
			return fmt.Errorf("step %d: %w", i, err)
		}
		c.steps = append(c.steps, s)
	}
	return nil
}

func parseStep(f fields) (s step, err error) {
	s.op = f.text("op")
	switch s.op {
	case "":
		return s, errors.New("no op")
	case "write":
		if f["want"] != nil {
			return s, errors.New("a write has no reply, so its want would never be checked")
		}
		s.files, err = parseFiles(f["files"])
		return s, err
	}
	s.want, err = parseWant(f["want"])
	if err != nil {
		return s, err
	}
	delete(f, "want")
	s.request, err = json.Marshal(f)
	return s, err
}

// text returns the value of key if it is a string, and otherwise "".
func (f fields) text(key string) string {
	var s string
	_ = json.Unmarshal(f[key], &s)
	return s
}
