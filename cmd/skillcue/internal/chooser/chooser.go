// Package chooser asks a model at an OpenAI-compatible endpoint which skills it would invoke.
package chooser

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/singleflight"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/atomicfile"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/replay"
)

// An Endpoint is a model to ask. Goroutines may share it.
type Endpoint struct {
	URL      string // with or without /chat/completions
	Model    string
	Key      string   // optional
	Fields   []string // more fields of the request, each NAME=VALUE; a value that is not JSON is a string
	CacheDir string   // where answers are kept; none if empty

	flights singleflight.Group
}

// Check reports a wrong address or field.
func (e *Endpoint) Check() error {
	_, addressErr := e.address()
	_, fieldErr := e.request("", "")
	return errors.Join(addressErr, fieldErr)
}

// skillTool is offered as an agent would offer it, so the model decides as it does at work.
const skillTool = `[{"type": "function", "function": {
	"name": "invoke_skill", "description": "Load the instructions of one of the available skills.",
	"parameters": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}}}]`

const instructions = "You are a coding agent. " +
	"Before you answer, invoke each skill that applies to the user's message, if any does.\n\nAvailable skills:\n"

// cacheVersion is part of each answer's key. Version 1 kept some failures as "no skill chosen".
const cacheVersion = 2

// Choose is a [replay.Chooser]. An equal question to the same model is asked once, in this run or any other.
// Its error holds no key.
func (e *Endpoint) Choose(ctx context.Context, q replay.Question) ([]string, error) {
	var system strings.Builder
	system.WriteString(instructions)
	for _, skill := range q.Catalog {
		fmt.Fprintf(&system, "- %s: %s\n", skill.Name, strings.Join(strings.Fields(skill.Description), " "))
	}
	address, addressErr := e.address()
	body, err := e.request(system.String(), q.Message)
	if err := errors.Join(addressErr, err); err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d\n%s\n%s", cacheVersion, address, body)))
	shared, err, _ := e.flights.Do(key, func() (any, error) {
		return e.cached(key, func() ([]string, error) {
			reply, err := e.post(ctx, address.String(), body)
			if err != nil {
				return nil, err
			}
			return chosenIn(reply, q.Catalog, fewestTokens(system.String()+q.Message))
		})
	})
	if err != nil {
		// Cut last: a key that was cut in two would not be found.
		return nil, fmt.Errorf("%.400s", e.withoutKeys(err.Error(), address))
	}
	names, _ := shared.([]string)
	return names, nil
}

func (e *Endpoint) address() (*url.URL, error) {
	address, err := url.Parse(e.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("--chooser-url takes an address such as http://localhost:11434/v1")
	}
	const operation = "/chat/completions"
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), operation) + operation
	return address, nil
}

func (e *Endpoint) request(system, user string) ([]byte, error) {
	fields := map[string]any{
		"model":    e.Model,
		"messages": []map[string]string{{"role": "system", "content": system}, {"role": "user", "content": user}},
		"tools":    json.RawMessage(skillTool),
	}
	for _, field := range e.Fields {
		switch name, value, hasValue := strings.Cut(field, "="); {
		case name == "" || !hasValue:
			return nil, errors.New("--chooser-field takes NAME=VALUE, such as reasoning_effort=none")
		case slices.Contains([]string{"model", "messages", "tools", "stream"}, name):
			return nil, fmt.Errorf("--chooser-field cannot set %s, which replay decides", name)
		case json.Valid([]byte(value)):
			fields[name] = json.RawMessage(value)
		default:
			fields[name] = value
		}
	}
	return json.Marshal(fields)
}

// cached keeps only the names, and never a failure.
func (e *Endpoint) cached(key string, ask func() ([]string, error)) (names []string, err error) {
	if e.CacheDir == "" {
		return ask()
	}
	file := filepath.Join(e.CacheDir, key[:2], key)
	if data, err := os.ReadFile(file); err == nil && json.Unmarshal(data, &names) == nil {
		return names, nil
	}
	names, err = ask()
	if err != nil {
		return nil, err
	}
	// An answer that cannot be kept is still an answer.
	data, _ := json.Marshal(names)
	_ = os.MkdirAll(filepath.Dir(file), 0o700)
	_ = atomicfile.Replace(file, data, 0o600)
	return names, nil
}

var secretName = lazy.Regexp(`(?i)key|token|secret|sig|code|auth`)

// withoutKeys hides the key and the secrets of the address, also as JSON or a URL spells them.
func (e *Endpoint) withoutKeys(s string, address *url.URL) string {
	password, _ := address.User.Password()
	keys := []string{e.Key, password}
	for name, values := range address.Query() {
		if secretName().MatchString(name) {
			keys = append(keys, values...)
		}
	}
	for _, key := range slices.DeleteFunc(keys, func(key string) bool { return key == "" }) {
		quoted, _ := json.Marshal(key)
		inJSON := strings.Trim(string(quoted), `"`)
		s = strings.NewReplacer(key, "KEY", url.QueryEscape(key), "KEY", inJSON, "KEY").Replace(s)
	}
	return s
}
