package activity

import (
	"errors"
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/skillcue/skillcue/internal/lists"
)

// posixShell returns what a line of a POSIX shell that starts in dir does. It expands nothing.
func posixShell(dir, line string) Call { return readLine(dir, line, (*lineReader).posix) }

// posix reads a line, or the script of an inner shell.
func (r *lineReader) posix(script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if syntaxErr, ok := errors.AsType[syntax.ParseError](err); ok && strings.HasPrefix(syntaxErr.Text, "nesting is") {
		r.refused = true // the parser's own limit has no other sign
	}
	if err == nil && !r.refused {
		r.walk(script, file)
	}
	return err
}

// walk reads the statements of one shell, whose cd does not outlast it.
func (r *lineReader) walk(script string, shell syntax.Node) {
	dir := r.dir
	syntax.Walk(shell, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			r.statement(script, node)
		case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
			if node != shell {
				r.walk(script, node)
				return false
			}
		}
		return !r.refused
	})
	r.dir = dir
}

// statement reads the redirections of a statement, and its command if that is a simple one.
func (r *lineReader) statement(script string, stmt *syntax.Stmt) {
	textOf := func(word *syntax.Word) string {
		if word == nil || r.refused {
			return ""
		}
		text := unquote(script, word.Parts, false)
		r.spend(text)
		return text
	}
	var args, inputs []string
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		args = lists.Map(cmd.Args, textOf)
	case *syntax.DeclClause:
		args = []string{cmd.Variant.Value}
		for _, arg := range cmd.Args {
			name := ""
			if arg.Name != nil {
				name = arg.Name.Value
			}
			if !arg.Naked {
				name += "="
			}
			args = append(args, name+textOf(arg.Value))
		}
	}
	for _, redirect := range stmt.Redirs {
		switch redirect.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			r.addFiles(&r.Writes, textOf(redirect.Word))
		case syntax.RdrIn:
			inputs = append(inputs, textOf(redirect.Word))
		}
	}
	if len(args) == 0 || !r.command(args) {
		return
	}
	switch path.Base(args[0]) {
	case "cd":
		if len(args) == 2 {
			r.enter(args[1])
		}
	case "sh", "bash", "zsh", "dash", "ksh":
		_ = r.posix(scriptOf(args[1:])) // the outer line runs, whatever the inner shell makes of its script
	case "apply_patch":
		r.patch(script) // the patch may come through a pipe or a here-document
		r.patch(strings.Join(args[1:], "\n"))
	default:
		r.addFiles(&r.Reads, filesRead(append(args, inputs...))...)
		r.addFiles(&r.Writes, filesWritten(args)...)
	}
}

// scriptOf returns the script that a shell's arguments give it with -c, or "".
func scriptOf(args []string) string {
	hasScript := false
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case strings.HasPrefix(arg, "--"):
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			hasScript = hasScript || strings.Contains(arg, "c")
			i += strings.Count(strings.ToLower(arg), "o") // as in -o pipefail
		case hasScript:
			return arg
		default:
			return ""
		}
	}
	return ""
}

// unquote returns a word without its quotes and escapes. An expansion stays as it was written.
func unquote(script string, parts []syntax.WordPart, isQuoted bool) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i, text := 0, part.Value; i < len(text); i++ {
				if text[i] == '\\' && i+1 < len(text) && (!isQuoted || strings.Contains("$`\"\\", text[i+1:i+2])) {
					i++
				}
				word.WriteByte(text[i])
			}
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(unquote(script, part.Parts, true))
		default:
			end := min(part.End().Offset(), uint(len(script)))
			word.WriteString(script[min(part.Pos().Offset(), end):end])
		}
	}
	return word.String()
}
