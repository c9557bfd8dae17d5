package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// parseWant compiles a step's want, which may be absent, and adds the implied "ok".
func parseWant(raw json.RawMessage) (objectPattern, error) {
	var value any = map[string]any{}
	if raw != nil {
		if err := json.Unmarshal(raw, &value); err != nil {
			return nil, fmt.Errorf("want: %w", err)
		}
	}
	p, err := compile(value)
	if err != nil {
		return nil, err
	}
	want, ok := p.(objectPattern)
	if !ok {
		return nil, errors.New("want must be an object of reply fields")
	}
	if want["ok"] == nil {
		want["ok"] = scalarPattern{true}
	}
	return want, nil
}

func compile(value any) (pattern, error) {
	switch v := value.(type) {
	case []any:
		return compileList(v)
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		if slices.ContainsFunc(keys, func(key string) bool { return strings.HasPrefix(key, "$") }) {
			all := make(allPatterns, len(keys))
			for i, key := range keys {
				var err error
				all[i], err = compileMatcher(key, v[key])
				if err != nil {
					return nil, err
				}
			}
			return all, nil
		}
		object := objectPattern{}
		for _, key := range keys {
			var err error
			object[key], err = compile(v[key])
			if err != nil {
				return nil, err
			}
		}
		return object, nil
	default:
		return scalarPattern{v}, nil
	}
}

func compileList(values []any) (listPattern, error) {
	list := make(listPattern, len(values))
	for i, v := range values {
		var err error
		list[i], err = compile(v)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func compileMatcher(name string, arg any) (pattern, error) {
	switch name {
	case "$contains":
		parts, err := stringList(name, arg)
		return containsPattern(parts), err
	case "$excludes":
		parts, err := stringList(name, arg)
		return excludesPattern(parts), err
	case "$trimmed":
		want, ok := arg.(string)
		if !ok {
			return nil, errors.New("$trimmed takes a string")
		}
		return trimmedPattern(want), nil
	case "$length":
		n, ok := wholeNumber(arg)
		if !ok {
			return nil, errors.New("$length takes a whole number")
		}
		return lengthPattern(n), nil
	case "$some":
		item, err := compile(arg)
		return somePattern{item, show(arg)}, err
	case "$unordered":
		values, ok := arg.([]any)
		if !ok {
			return nil, errors.New("$unordered takes a list")
		}
		items, err := compileList(values)
		return unorderedPattern{items, values}, err
	}
	return nil, fmt.Errorf("unknown matcher %q: an object with a $ key may hold only "+
		"$contains, $excludes, $length, $some, $trimmed and $unordered", name)
}

func stringList(matcher string, arg any) ([]string, error) {
	values, ok := arg.([]any)
	parts := make([]string, len(values))
	for i := 0; ok && i < len(values); i++ {
		parts[i], ok = values[i].(string)
	}
	if !ok {
		return nil, fmt.Errorf("%s takes a list of strings", matcher)
	}
	return parts, nil
}

func wholeNumber(value any) (int, bool) {
	n, ok := value.(float64)
	return int(n), ok && n >= 0 && n <= math.MaxInt32 && n == math.Trunc(n)
}
