package test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// The first clause of an if or a switch may declare variables, and do nothing else.
// gocritic's initClause finds a call there, but no linter finds an assignment.
func TestConditionsHideNoEffect(t *testing.T) {
	inspectAll(t, func(node ast.Node, _ token.Position) string {
		var first ast.Stmt
		switch node := node.(type) {
		case *ast.IfStmt:
			first = node.Init
		case *ast.SwitchStmt:
			first = node.Init
		}
		if assign, ok := first.(*ast.AssignStmt); first != nil && (!ok || assign.Tok != token.DEFINE) {
			return "put the first statement on a line of its own"
		}
		return ""
	})
}

// A context carries only cancellation, and a method that is looked for has a declared interface.
// Tests may do otherwise, as hosts do.
func TestValuesTravelInTheOpen(t *testing.T) {
	inspectAll(t, func(node ast.Node, at token.Position) string {
		if strings.HasSuffix(at.Filename, "_test.go") {
			return ""
		}
		switch node := node.(type) {
		case *ast.SelectorExpr:
			if types.ExprString(node) == "context.WithValue" {
				return "pass this value as an argument or an option"
			}
		case *ast.TypeAssertExpr:
			if _, isUnnamed := node.Type.(*ast.InterfaceType); isUnnamed {
				return "declare this method in an interface"
			}
		}
		return ""
	})
}

// inspectAll fails the test for each node of the repository's Go files to which fault objects.
func inspectAll(t *testing.T, fault func(ast.Node, token.Position) string) {
	files := token.NewFileSet()
	check := func(node ast.Node) bool {
		if node == nil {
			return false
		}
		at := files.Position(node.Pos())
		if message := fault(node, at); message != "" {
			t.Errorf("%s: %s", at, message)
		}
		return true
	}
	for _, name := range filesEndingIn(t, ".go") {
		ast.Inspect(must(parser.ParseFile(files, name, read(t, name), parser.SkipObjectResolution))(t), check)
	}
}
