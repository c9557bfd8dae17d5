package activity

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
)

// The parts of PowerShell's syntax. Its escape character is the backtick, which is \x60 here.
const (
	psQuoted  = `'(?:[^']|'')*'|"(?:[^"\x60]|\x60.)*"`
	psWord    = `(?:` + psQuoted + `|\x60[^\r\n]|[^\s;|&(){},>'"\x60])+`
	psIgnored = `@'\r?\n.*?(?:\n'@|$)|@"\r?\n.*?(?:\n"@|$)|<#.*?(?:#>|$)|#[^\n]*|` +
		`\x60\r?\n|[\d*]?>>?(?:&\d| *` + psWord + `)`
	psEnd = `[;|&(){}\n]|\$[\w:]+ *\+?=`
)

var (
	// psToken has a group for the end of a command, and one for an argument, which may be a list.
	psToken = lazy.Regexp(`(?s)` + psIgnored + `|(` + psEnd + `)|(` + psWord + `(?: *,\s*` + psWord + `)*)`)
	psItem  = lazy.Regexp(`(?s)` + psWord)
	psQuote = lazy.Regexp(`(?s)` + psQuoted + `|\x60.`)
	// psSign matches a command that a POSIX shell does not have, or would not be given a file for.
	psSign = lazy.Regexp(`(?i)(?:^|[;|&({=\n])\s*(?:(?:get-content|gc|select-string|sls|(?:set|push)-location)\s|` +
		`type [^;|&\n]*[./\\]|cat(?: [^;|&\n]*)? -(?:totalcount|tail|head)\s|` +
		`(?:cat|head|tail) [^;|&\n'"]*[\w.:]\\\w|` +
		`(?:\S*|['"][^'"]*)\b(?:powershell|pwsh)(?:\.exe)?['"]?\s)`)
)

// AnyShell is for a tool that runs PowerShell on Windows, and a POSIX shell elsewhere.
func AnyShell(dir, line string) Call {
	commands, _, _ := strings.Cut(line, "<<")
	if psSign().MatchString(commands) {
		return PowerShell(dir, line)
	}
	return posixShell(dir, line)
}

// PowerShell returns what a line of PowerShell that starts in dir does.
func PowerShell(dir, line string) Call { return readLine(dir, line, (*lineReader).powerShell) }

func (r *lineReader) powerShell(line string) error {
	slashed := func(path string) string { return strings.ReplaceAll(path, `\`, "/") }
	for _, args := range psCommands(line) {
		if !r.command(psTexts(args)) {
			break
		}
		var files []string
		name := strings.ToLower(psText(args[0]))
		switch strings.TrimSuffix(name[strings.LastIndexAny(name, `/\`)+1:], ".exe") {
		case "get-content", "gc", "cat", "type":
			files = psPaths(args[1:], 0)
		case "select-string", "sls":
			files = psPaths(args[1:], 1)
		case "set-location", "sl", "cd", "chdir", "push-location", "pushd":
			if to := psPaths(args[1:], 0); len(to) == 1 {
				r.enter(slashed(to[0]))
			}
		case "powershell", "pwsh":
			isCommand := func(arg string) bool { return abbreviates(psText(arg), "-command") }
			if at := slices.IndexFunc(args, isCommand); at > 0 {
				_ = r.powerShell(strings.Join(psTexts(args[at+1:]), " ")) // it finds no faults
			}
		case "apply_patch":
			r.patch(line)
		default:
			files = filesRead(psTexts(args))
			r.addFiles(&r.Writes, lists.Map(filesWritten(psTexts(args)), slashed)...)
		}
		r.addFiles(&r.Reads, lists.Map(files, slashed)...)
	}
	return nil
}

// psCommands returns the words of each command, with their quotes.
func psCommands(line string) (commands [][]string) {
	var args []string
	for _, m := range psToken().FindAllStringSubmatch(line+"\n", -1) {
		if m[2] != "" {
			args = append(args, m[2])
		} else if m[1] != "" && args != nil {
			commands = append(commands, args)
			args = nil
		}
	}
	return commands
}

// psPaths returns the paths among a cmdlet's arguments. Its first operands may be patterns.
func psPaths(args []string, patterns int) (paths []string) {
	takeValues := []string{
		"-path", "-literalpath", "-lp", "-pspath", "-pattern", "-totalcount", "-head", "-first", "-tail", "-last",
		"-readcount", "-encoding", "-delimiter", "-filter", "-include", "-exclude", "-context", "-erroraction", "-ea",
	}
	var named, operands []string
	for i := 0; i < len(args); i++ {
		if !strings.HasPrefix(args[i], "-") {
			operands = append(operands, args[i])
			continue
		}
		written, value, _ := strings.Cut(args[i], ":")
		at := slices.IndexFunc(takeValues, func(name string) bool { return abbreviates(written, name) })
		if at < 0 {
			continue
		}
		if value == "" && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch takeValues[at] {
		case "-path", "-literalpath", "-lp", "-pspath":
			named = append(named, value)
		case "-pattern":
			patterns = 0
		}
	}
	lists := slices.Concat(named, operands[min(patterns, len(operands)):])
	for _, item := range psItem().FindAllString(strings.Join(lists, ","), -1) {
		if hasVariable := item[0] != '\'' && strings.Contains(item, "$"); !hasVariable && !strings.Contains(item, "*") {
			paths = append(paths, psText(item))
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// abbreviates reports whether PowerShell could take what was written for a parameter's name.
func abbreviates(written, name string) bool {
	return len(written) > 1 && strings.HasPrefix(name, strings.ToLower(written))
}

// psText takes the quotes and escapes out of a word.
func psText(word string) string {
	return psQuote().ReplaceAllStringFunc(word, func(quoted string) string {
		if quoted[0] == '`' {
			return quoted[1:]
		}
		return strings.ReplaceAll(quoted[1:len(quoted)-1], "''", "'")
	})
}

func psTexts(words []string) (texts []string) {
	for _, word := range words {
		texts = append(texts, psText(word))
	}
	return texts
}
