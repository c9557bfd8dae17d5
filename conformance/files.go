package conformance

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// maxRepeatBytes keeps a slip in a count from filling the memory or the disk.
const maxRepeatBytes = 256 << 20

type fileKind int

const (
	regular fileKind = iota
	rooted           // a regular file in whose text the root's mark is expanded
	symlink
	folder
	removed
)

// A file is one entry of a case's files.
type file struct {
	name  string // clean, with slashes, below the root
	kind  fileKind
	text  string // the content, or a link's target
	unit  string // follows text, count times
	count int
}

// parseFiles keeps the order of the entries: one may remove a folder, or make a
// link, that the next writes into.
func parseFiles(raw json.RawMessage) ([]file, error) {
	dec := json.NewDecoder(bytes.NewReader(raw))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return nil, errors.New("files must be an object")
	}
	var files []file
	for dec.More() {
		key, err := dec.Token()
		if err != nil {
			return nil, err
		}
		var value any
		if err := dec.Decode(&value); err != nil {
			return nil, err
		}
		name, _ := key.(string)
		f := file{name: path.Clean(name)}
		if !inRoot(name) || f.name == "." {
			return nil, fmt.Errorf("file %q is outside the case's root", name)
		}
		if err := f.parse(value); err != nil {
			return nil, fmt.Errorf("file %q: %w", name, err)
		}
		files = append(files, f)
	}
	return files, nil
}

// texts returns the text of each regular file by its path, without the part that repeats.
func texts(files []file) map[string]string {
	byPath := map[string]string{}
	for _, f := range files {
		if f.kind == regular || f.kind == rooted {
			byPath[f.name] = f.text
		}
	}
	return byPath
}

// inRoot judges the name alone. Links, and names that only Windows reads as
// leaving, are caught on writing.
func inRoot(name string) bool {
	return !path.IsAbs(name) && !slices.Contains(strings.Split(name, "/"), "..")
}

func (f *file) parse(value any) error {
	switch v := value.(type) {
	case nil:
		f.kind = removed
		return nil
	case string:
		f.text = v
		return nil
	case map[string]any:
		if len(v) != 1 {
			break
		}
		if encoded, ok := v["base64"].(string); ok {
			data, err := base64.StdEncoding.DecodeString(encoded)
			f.text = string(data)
			return err
		}
		if content, ok := v["rooted"].(string); ok {
			f.kind, f.text = rooted, content
			return nil
		}
		if target, ok := v["symlink"].(string); ok {
			f.kind, f.text = symlink, target
			return nil
		}
		if v["dir"] == true {
			f.kind = folder
			return nil
		}
		if args, ok := v["repeat"].([]any); ok && len(args) == 3 {
			return f.parseRepeat(args)
		}
	}
	return errors.New(`want text, null, {"base64": TEXT}, {"rooted": TEXT}, {"symlink": TARGET}, ` +
		`{"dir": true} or {"repeat": [HEAD, UNIT, COUNT]}`)
}

func (f *file) parseRepeat(args []any) error {
	head, okHead := args[0].(string)
	unit, okUnit := args[1].(string)
	count, okCount := wholeNumber(args[2])
	if !okHead || !okUnit || !okCount {
		return errors.New("repeat takes two strings and a count")
	}
	if unit != "" && count > maxRepeatBytes/len(unit) {
		return fmt.Errorf("repeat passes the limit of %d MiB", maxRepeatBytes>>20)
	}
	f.text, f.unit, f.count = head, unit, count
	return nil
}
