package chat

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject/activity"
)

// A file is one that a call touches. With no access, it counts as read.
type file struct {
	path   string
	access activity.Access
}

// read returns what a call does, as far as its tool is known.
func (c *Chat) read(call Call) skillcue.ToolCall {
	input := []byte(call.Input)
	if !json.Valid(input) {
		input, _ = json.Marshal(call.Input) // a string always encodes
	}
	return c.skills.ToolCall(call.Tool, input)
}

// files returns the files that a call touches.
func (c *Chat) files(call Call) (files []file) {
	if c.opts.FileTool && call.Tool == c.conv.FileTool().Name {
		return nil // its path is within a skill's folder
	}
	var known skillcue.ToolCall
	if c.opts.Paths == nil {
		known = c.read(call)
	}
	for _, path := range known.Paths {
		files = append(files, file{path, known.Access})
	}
	for _, path := range c.paths(call) {
		if !slices.Contains(known.Paths, path) {
			files = append(files, file{path: path})
		}
	}
	return files
}

// paths returns the files that a call's arguments name.
func (c *Chat) paths(call Call) []string {
	if c.opts.Paths != nil {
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
