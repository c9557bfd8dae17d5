package activity

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/words"
)

// maxPaths bounds the look-ups on disk that one command can cause.
const maxPaths = 64

var (
	quotedText    = lazy.Regexp(`(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.`)
	simpleCommand = lazy.Regexp(`([^;|&\n>]*)[^;|&\n]*`) // the group ends at a redirection
	patchedFile   = lazy.Regexp(`(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$`)
)

// posixShell returns what a shell line that starts in dir touches: the files of a patch that
// it applies, or else those that plain commands such as cat read. It follows cd.
func posixShell(dir, line string) Call {
	call := Call{Access: Shell}
	// Operators are looked for in a copy of the same length, in which nothing is quoted.
	blank := func(quoted string) string { return strings.Repeat("_", len(quoted)) }
	bare := quotedText().ReplaceAllStringFunc(line, blank)
	bare, _, _ = strings.Cut(bare, "<<") // a here-document's lines are not commands
	for _, at := range simpleCommand().FindAllStringSubmatchIndex(bare, -1) {
		switch args := words.Split(line[at[2]:at[3]]); {
		case len(args) == 0:
		case args[0] == "apply_patch":
			return Patch(dir, strings.Join(append(args[1:], line[len(bare):]), "\n"))
		case args[0] == "cd" && len(args) == 2:
			dir = In(dir, args[1])
		default:
			for _, file := range filesRead(args) {
				call.Paths = append(call.Paths, In(dir, file))
			}
		}
	}
	call.Paths = call.Paths[:min(len(call.Paths), maxPaths)]
	return call
}

// filesRead returns the files that one command reads, if it is one that only prints them.
func filesRead(args []string) (files []string) {
	var takeValues string // the letters of the flags that the next word belongs to
	scripts := 0          // the operands before the files
	switch args[0] {
	case "cat", "nl":
	case "head", "tail":
		takeValues = "nc"
	case "grep":
		takeValues, scripts = "ABCm", 1
	case "sed":
		if !slices.Contains(args, "-n") {
			return nil
		}
		scripts = 1
	default:
		return nil
	}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case len(arg) == 2 && arg[0] == '-' && strings.Contains(takeValues, arg[1:]):
			i++
		case strings.HasPrefix(arg, "-"):
		case scripts > 0:
			scripts--
			// Anumber is that of a redirection.
		case !strings.ContainsAny(arg, "$`*<") && strings.Trim(arg, "0123456789.") != "":
			files = append(files, arg)
		}
	}
	return files
}

// Patch returns the files that a patch in the form of apply_patch changes, if it starts in dir.
func Patch(dir, patch string) Call {
	call := Call{Access: Write}
	for _, m := range patchedFile().FindAllStringSubmatch(patch, -1) {
		call.Paths = append(call.Paths, In(dir, m[1]))
	}
	return call
}
