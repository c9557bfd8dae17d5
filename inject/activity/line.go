package activity

import (
	"errors"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
)

// This file says what simple commands do to files, in any shell.

const (
	maxLineBytes = 4 << 20
	maxDirBytes  = 1024
	maxPaths     = 64 // bounds the look-ups on disk that the touches of one line can cause
)

// ErrOverLimit is the Fault of a shell line that was refused.
var ErrOverLimit = errors.New("it is over 4 MiB, or nests too deeply")

// A lineReader collects what the commands of one shell line do.
type lineReader struct {
	Call
	dir     string // as cd has left it
	patched []string

	// room is the text that may yet be made. An inner command is also a part of each word around
	// it, so without a bound the work would grow faster than the line.
	room    int
	refused bool
}

// readLine reads a line that starts in dir, by the syntax of one shell.
func readLine(dir, line string, read func(*lineReader, string) error) Call {
	r := &lineReader{dir: dir, room: 16*len(line) + 1<<16, refused: len(line) > maxLineBytes}
	var fault error
	if !r.refused {
		fault = read(r, line)
	}
	if r.refused {
		fault = ErrOverLimit
	}
	if fault != nil {
		return Call{Access: Shell, Line: line, Fault: fault}
	}
	isKnown := func(file string) bool { return !strings.ContainsAny(file, "`*") }
	r.Access, r.Line, r.Paths = Shell, line, lists.Head(lists.Keep(r.Reads, isKnown), maxPaths)
	if r.patched != nil {
		r.Access, r.Paths = Write, r.patched
	}
	return r.Call
}

// spend takes room for a text, and reports whether reading goes on.
func (r *lineReader) spend(text string) bool {
	r.room -= len(text)
	r.refused = r.refused || r.room < 0
	return !r.refused
}

// command notes a simple command, and reports whether reading goes on.
func (r *lineReader) command(args []string) bool {
	text := strings.Join(args, " ")
	r.Commands = append(r.Commands, text)
	return r.spend(text)
}

func (r *lineReader) enter(dir string) {
	if len(r.dir) < maxDirBytes {
		r.dir = In(r.dir, dir)
	}
}

// addFiles leaves out devices, and the files whose folder only the shell knows.
func (r *lineReader) addFiles(list *[]string, files ...string) {
	for _, file := range files {
		isFile := file != "" && !strings.ContainsAny(file[:1], "$`~<>") && !strings.HasPrefix(file, "/dev/")
		if isFile && r.spend(r.dir) {
			*list = append(*list, In(r.dir, file))
		}
	}
}

// patch notes the files of the first patch that the line is seen to apply.
func (r *lineReader) patch(text string) {
	if r.patched == nil && r.spend(text) {
		r.patched = Patch(r.dir, text).Paths
		r.Writes = append(r.Writes, r.patched...)
	}
}

// operands returns the arguments that are no flags. The next word belongs to a flag whose letter is in takeValues.
func operands(args []string, takeValues string) (found []string) {
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case len(arg) == 2 && arg[0] == '-' && strings.Contains(takeValues, arg[1:]):
			i++
		case !strings.HasPrefix(arg, "-"):
			found = append(found, arg)
		}
	}
	return found
}

// afterScript drops the first operand, which is a pattern or a script.
func afterScript(operands []string) []string { return operands[min(len(operands), 1):] }

// filesRead returns the files that one command reads, if it is one that only prints them.
func filesRead(args []string) []string {
	switch name := args[0]; {
	case name == "cat" || name == "nl":
		return operands(args, "")
	case name == "head" || name == "tail":
		return operands(args, "nc")
	case name == "grep":
		return afterScript(operands(args, "ABCm"))
	case name == "sed" && slices.Contains(args, "-n"):
		return afterScript(operands(args, ""))
	}
	return nil
}

// filesWritten returns the files that one command creates, changes, moves or deletes, if it is a plain one.
func filesWritten(args []string) []string {
	if len(args) > 1 && args[0] == "git" {
		args = args[1:] // for git mv and git rm
	}
	isInPlace := func(arg string) bool { return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--in-place") }
	switch name := args[0]; {
	case name == "touch" || name == "tee" || name == "rm" || name == "mv":
		return operands(args, "")
	case name == "cp":
		files := operands(args, "")
		return files[max(len(files)-1, 0):]
	case name == "sed" && slices.ContainsFunc(args, isInPlace):
		return afterScript(operands(args, ""))
	}
	return nil
}

var patchedFile = lazy.Regexp(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$`)

// Patch returns the files that a patch in the form of apply_patch changes, if it starts in dir.
func Patch(dir, patch string) Call {
	call := Call{Access: Write}
	for _, m := range patchedFile().FindAllStringSubmatch(patch, -1) {
		call.Paths = append(call.Paths, In(dir, m[1]))
	}
	call.Writes = slices.Clone(call.Paths)
	return call
}
