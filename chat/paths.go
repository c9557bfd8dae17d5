package chat

import (
	"encoding/json"
	"maps"
	"slices"
)

// paths returns the files that a call names.
func (c *Chat) paths(call Call) []string {
	switch {
	case c.opts.FileTool && call.Tool == c.conv.FileTool().Name:
		return nil // its path is within a skill's folder
	case c.opts.Paths != nil:
		return c.opts.Paths(call.Tool, []byte(call.Input))
	}
	names := c.opts.PathArgs
	if names == nil {
		names = []string{
			"path", "paths", "file", "files", "file_path", "file_paths", "filePath", "filename", "notebook_path",
		}
	}
	var input any
	if json.Unmarshal([]byte(call.Input), &input) != nil {
		return nil // the tool has told the model so
	}
	return appendPaths(nil, input, names, false)
}

// appendPaths finds the strings and lists of strings under the given names, at any depth.
func appendPaths(paths []string, value any, names []string, named bool) []string {
	switch value := value.(type) {
	case string:
		if named && value != "" {
			paths = append(paths, value)
		}
	case []any:
		for _, item := range value {
			paths = appendPaths(paths, item, names, named)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			paths = appendPaths(paths, value[name], names, slices.Contains(names, name))
		}
	}
	return paths
}
