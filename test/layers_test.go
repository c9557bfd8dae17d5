package test

import (
	"cmp"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"strings"
	"testing"
)

// layers maps each package in the table of docs/architecture.md to all those that it may import.
type layers map[string]map[string]bool

var quoted = regexp.MustCompile("`([^`]+)`")

func readLayers(t *testing.T) layers {
	_, section, _ := strings.Cut(read(t, "docs/architecture.md"), "\n## Layers\n")
	section, _, _ = strings.Cut(section, "\n## ")
	table := layers{}
	for line := range strings.Lines(section) {
		cells := strings.Split(line, "|")
		if len(cells) != 5 {
			continue
		}
		allowed := map[string]bool{}
		for _, match := range quoted.FindAllStringSubmatch(cells[3], -1) {
			if table[match[1]] == nil {
				t.Errorf("no row above this one has %s: %s", match[1], line)
			}
			allowed[match[1]] = true
			maps.Copy(allowed, table[match[1]])
		}
		for _, match := range quoted.FindAllStringSubmatch(cells[1], -1) {
			table[match[1]] = allowed
		}
	}
	return table
}

// find returns the table's name for a folder, and the folder at or above it that this name stands for.
func (l layers) find(folder string) (name, top string) {
	for top = folder; top != "."; top = path.Dir(top) {
		for _, name := range []string{top, path.Dir(top) + "/*"} {
			if l[name] != nil {
				return name, top
			}
		}
	}
	return "", ""
}

func TestImportsFollowTheLayers(t *testing.T) {
	table := readLayers(t)
	for _, name := range filesEndingIn(t, ".go") {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		layer, top := table.find(cmp.Or(strings.TrimPrefix(path.Dir(name), "."), "skillcue"))
		if layer == "" {
			t.Errorf("%s is in no row of docs/architecture.md", name)
			continue
		}
		isPublicOnly := layer == "adapters/*" || layer == "examples/*"
		file := must(parser.ParseFile(token.NewFileSet(), name, read(t, name), parser.ImportsOnly))(t)
		for _, spec := range file.Imports {
			folder, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module)
			if !ours {
				continue
			}
			imported, importedTop := table.find(cmp.Or(strings.TrimPrefix(folder, "/"), "skillcue"))
			if importedTop != top && !table[layer][imported] || isPublicOnly && imported == "internal" {
				t.Errorf("%s may not import %s; see docs/architecture.md", name, spec.Path.Value)
			}
		}
	}
}
