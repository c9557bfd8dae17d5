package test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"testing"
)

// The first clause of an if or a switch may declare variables, and do nothing else.
// gocritic's initClause finds a call there, but no linter finds an assignment.
func TestConditionsHideNoEffect(t *testing.T) {
	files := token.NewFileSet()
	check := func(node ast.Node) bool {
		var first ast.Stmt
		switch node := node.(type) {
		case *ast.IfStmt:
			first = node.Init
		case *ast.SwitchStmt:
			first = node.Init
		}
		if assign, ok := first.(*ast.AssignStmt); first != nil && (!ok || assign.Tok != token.DEFINE) {
			t.Errorf("%s: put this statement on a line of its own", files.Position(first.Pos()))
		}
		return true
	}
	err := filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err == nil {
			ast.Inspect(file, check)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
