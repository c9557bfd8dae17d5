package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rogpeppe/go-internal/testscript"
)

// jsonFields is a set of "PATH KEY:TYPE", such as ".skills[] name:string".
type jsonFields map[string]bool

// add records the fields of a decoded value. The elements of a list share one path.
func (f jsonFields) add(path, key string, value any) {
	switch v := value.(type) {
	case map[string]any:
		f[path+" "+key+":object"] = true
		for name, member := range v {
			f.add(strings.TrimSuffix(path, ".")+"."+key, name, member)
		}
	case []any:
		f[path+" "+key+":list"] = true
		for _, element := range v {
			f.add(path, key+"[]", element)
		}
	case string:
		f[path+" "+key+":string"] = true
	case float64:
		f[path+" "+key+":number"] = true
	case bool:
		f[path+" "+key+":bool"] = true
	}
}

// addDocument records the fields of a whole JSON object, under the path root.
func (f jsonFields) addDocument(root string, document map[string]any) {
	for key, value := range document {
		f.add(root, key, value)
	}
}

// check reports the released fields that f lacks. Each line is a path, then its fields.
func (f jsonFields) check(released []string) error {
	var lost []string
	for _, line := range released {
		words := strings.Fields(line)
		if len(words) < 2 {
			return fmt.Errorf("the fixture line %q names no field", line)
		}
		for _, field := range words[1:] {
			if !f[words[0]+" "+field] {
				lost = append(lost, words[0]+" "+field)
			}
		}
	}
	if len(lost) > 0 {
		return fmt.Errorf("these released fields are missing or have another type:\n%s", strings.Join(lost, "\n"))
	}
	return nil
}

// keepsFields is "keeps OUTPUT FIELDS": the JSON objects in OUTPUT have all that FIELDS lists.
func keepsFields(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: keeps OUTPUT FIELDS")
	}
	fields := jsonFields{}
	for decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(args[0]))); decoder.More(); {
		var document map[string]any
		ts.Check(decoder.Decode(&document))
		fields.addDocument(".", document)
	}
	ts.Check(fields.check(strings.Split(strings.TrimSpace(ts.ReadFile(args[1])), "\n")))
}

func TestReleasedOutputsKeepTheirFields(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join(releasedFixtures, "scripts"),
		Setup: giveOwnHome,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exit": expectExit, "keeps": keepsFields},
	})
}

// withOneWrongType returns, by path, a copy of object for each value in it, in which that value has another type.
func withOneWrongType(object map[string]any) map[string]map[string]any {
	copies := map[string]map[string]any{}
	replace := func(path, key string, value any) {
		copies[path] = maps.Clone(object)
		copies[path][key] = value
	}
	for key, value := range object {
		switch v := value.(type) {
		case bool:
			replace(key, key, "word")
		case map[string]any:
			for path, inner := range withOneWrongType(v) {
				replace(key+"."+path, key, inner)
			}
		case []any:
			replace(key, key, []any{true})
			first, _ := v[0].(map[string]any)
			for path, inner := range withOneWrongType(first) {
				replace(key+"[]."+path, key, []any{inner})
			}
		default:
			replace(key, key, true)
		}
	}
	return copies
}

// The server ignores a field that it does not know. So a request field is still read
// only if a value of the wrong type in it gets the request refused.
func TestReleasedProtocolKeepsItsOpsAndFields(t *testing.T) {
	dir := t.TempDir()
	project, err := txtar.ParseFile(filepath.Join(releasedFixtures, "project.txt"))
	if err != nil {
		t.Fatal(err)
	}
	if err := txtar.Write(project, dir); err != nil {
		t.Fatal(err)
	}
	type exchange struct {
		request    map[string]any
		wrongField string
	}
	var exchanges []exchange
	for _, line := range fixtureLines(t, "requests.txt") {
		var request map[string]any
		rooted := strings.ReplaceAll(line, "@ROOT@", filepath.ToSlash(dir))
		if err := json.Unmarshal([]byte(rooted), &request); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		wrong := withOneWrongType(request)
		delete(wrong, "id") // it may have any type
		for _, path := range slices.Sorted(maps.Keys(wrong)) {
			exchanges = append(exchanges, exchange{wrong[path], path})
		}
		exchanges = append(exchanges, exchange{request: request})
	}
	var input strings.Builder
	for _, e := range exchanges {
		if err := json.NewEncoder(&input).Encode(e.request); err != nil {
			t.Fatal(err)
		}
	}
	cmd := commandIn(t, dir, "serve")
	cmd.Stdin = strings.NewReader(input.String())
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}

	fields, replies := jsonFields{}, json.NewDecoder(strings.NewReader(string(out)))
	for _, e := range exchanges {
		var reply map[string]any
		if err := replies.Decode(&reply); err != nil {
			t.Fatalf("the reply to %v: %v", e.request, err)
		}
		if e.wrongField == "" {
			if reply["ok"] != true {
				t.Errorf("%v is refused: %v", e.request, reply)
			}
			fields.addDocument(fmt.Sprint(e.request["op"]), reply)
			continue
		}
		if reply["ok"] != false {
			t.Errorf("%v no longer reads the field %s, or reads another type", e.request["op"], e.wrongField)
		}
		fields.addDocument("failure", reply)
	}
	if err := fields.check(fixtureLines(t, "replies.txt")); err != nil {
		t.Error(err)
	}
}
