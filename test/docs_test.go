package test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var goBlock = regexp.MustCompile("(?s)```go\n(.*?)```")

// The lines of each Go block in the docs stand, in their order, in one test or in one example whose
// output is checked. So the block compiles and runs. The function may have more lines, such as
// checks of errors.
func TestTheDocsGoBlocksAreTested(t *testing.T) {
	var functions [][]string
	for _, name := range filesEndingIn(t, "_test.go") {
		functions = append(functions, testedFunctions(t, name)...)
	}
	// The tests of package conformance build this program and run it.
	functions = append(functions, codeLines(read(t, "conformance/testdata/yaml/main.go")))
	blocks := 0
	for _, page := range filesEndingIn(t, ".md") {
		if page != "README.md" && !strings.HasPrefix(page, "docs/") {
			continue
		}
		for _, block := range goBlock.FindAllStringSubmatch(read(t, page), -1) {
			blocks++
			shown := codeLines(block[1])
			if !slices.ContainsFunc(functions, func(lines []string) bool { return hasInOrder(lines, shown) }) {
				t.Errorf("%s: no test or example runs these lines:\n%s", page, block[1])
			}
		}
	}
	if blocks == 0 {
		t.Error("the docs have no Go block")
	}
}

// testedFunctions returns the lines of each function in a file that go test runs.
func testedFunctions(t *testing.T, name string) (functions [][]string) {
	source := read(t, name)
	file := must(parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution))(t)
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok || function.Recv != nil {
			continue
		}
		text := source[function.Pos()-file.FileStart : function.End()-file.FileStart]
		isChecked := strings.HasPrefix(function.Name.Name, "Example") && strings.Contains(text, "// Output:")
		if isChecked || strings.HasPrefix(function.Name.Name, "Test") {
			functions = append(functions, codeLines(text))
		}
	}
	return functions
}

// codeLines leaves out blank lines, and the spaces by which gofmt indents and aligns.
func codeLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

func hasInOrder(lines, wanted []string) bool {
	for _, line := range lines {
		if len(wanted) > 0 && line == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// filesEndingIn returns paths from the top of the repository. It skips hidden folders and npm's packages.
func filesEndingIn(t *testing.T, suffix string) (names []string) {
	t.Helper()
	err := fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		switch base := path.Base(name); {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (base[0] == '.' || base == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(name, suffix):
			names = append(names, name)
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("no file ends in %s: %v", suffix, err)
	}
	return names
}

// read takes a path from the top of the repository.
func read(t *testing.T, name string) string {
	t.Helper()
	return strings.ReplaceAll(string(must(os.ReadFile(path.Join(repository, name)))(t)), "\r\n", "\n")
}
