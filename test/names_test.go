package test

import (
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	module     = "github.com/skillcue/skillcue"
	repository = ".."
)

// folders gives the folder of each documented package that does not lie at the top under its own name.
var folders = map[string]string{
	"skillcue":   "",
	"anthropic":  "/adapters/anthropic",
	"eino":       "/adapters/eino",
	"openai":     "/adapters/openai",
	"catalog":    "/inject/catalog",
	"parse":      "/loader/parse",
	"transcript": "/replay/transcript",
}

// declarations is an importer that reads the repository's packages from source. It skips function
// bodies and all other packages, so it is quick, and needs none of the adapters' dependencies.
type declarations map[string]*types.Package

func (d declarations) Import(path string) (*types.Package, error) {
	if pkg, ok := d[path]; ok {
		return pkg, nil
	}
	folder, ours := strings.CutPrefix(path, module)
	if !ours {
		return nil, errors.ErrUnsupported
	}
	found, err := build.ImportDir(repository+folder, 0)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	var parsed []*ast.File
	for _, name := range found.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(found.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		parsed = append(parsed, file)
	}
	// The skipped imports cause type errors. The compiler reports the real ones.
	config := types.Config{Importer: d, IgnoreFuncBodies: true, Error: func(error) {}}
	d[path], _ = config.Check(path, positions, parsed, nil)
	return d[path], nil
}

// The list holds the Go names that a release's docs showed. Add to it. A name may leave it only
// with an upgrade step in CHANGELOG.md.
func TestEveryDocumentedNameExists(t *testing.T) {
	list, err := os.ReadFile("testdata/documented-names.txt")
	if err != nil || len(list) == 0 {
		t.Fatalf("no names to check: %v", err)
	}
	source := declarations{}
	for name := range strings.FieldsSeq(string(list)) {
		parts := strings.Split(name, ".")
		folder, ok := folders[parts[0]]
		if !ok {
			folder = "/" + parts[0]
		}
		pkg, err := source.Import(module + folder)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		object := pkg.Scope().Lookup(parts[1])
		if object != nil && len(parts) == 3 {
			object, _, _ = types.LookupFieldOrMethod(object.Type(), true, nil, parts[2])
		}
		if object == nil {
			t.Errorf("%s is documented, but does not exist", name)
		}
	}
}
