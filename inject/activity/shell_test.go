package activity

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestSimpleCommands(t *testing.T) {
	for line, want := range map[string]string{
		`A=1 git  "tag" 'v 1' >log 2>&1`:           "git tag v 1",
		`\git t\ag "a\"b\c" $'d'`:                  `git tag a"b\c d`,
		"git \\\n tag v1\r\nls\r\n":                "git tag v1|ls",
		`a && b || c | d; ! e & time f`:            "a|b|c|d|e|f",
		`for x in $(a); do if b; then c; fi; done`: "a|b|c",
		"echo \"$(a 1)\" `b` <(c) $HOME":           "echo $(a 1) `b` <(c) $HOME|a 1|b|c",
		`V=$(a); export B="1 2" C`:                 "a|export B=1 2 C",
		`/bin/bash -o pipefail -lc 'a; b' c`:       "/bin/bash -o pipefail -lc a; b c|a|b",
		`bash run.sh -c a`:                         "bash run.sh -c a",
		`sh -c "'"; a`:                             "sh -c '|a",
		"cat <<'E'\na $(b)\nE\nc # d":              "cat|c",
		"cat <<E\na $(b)\nE":                       "cat|b",
		`a; b 'c`:                                  "",
	} {
		if got := strings.Join(posixShell("", line).Commands, "|"); got != want {
			t.Errorf("%q has the commands %q, want %q", line, got, want)
		}
	}
}

func TestFilesOfALine(t *testing.T) {
	for line, want := range map[string][2]string{
		"cat > a <<E\nx\nE\ncat b":                {"b", "a"},
		`(cd x; cat a); cat b >> c 2>/dev/null`:   {"x/a b", "c"},
		`cat < a | tee -a b; cp c d; git mv e f`:  {"a", "b d e f"},
		`sed -i s/x/y/ a; rm -f db/*.sql $T/b`:    {"", "a db/*.sql"},
		`bash -c 'cd x && touch a'; grep '' -n b`: {"b", "x/a"},
		"cat a; apply_patch '*** Delete File: b'": {"a", "b"},
	} {
		call := posixShell("", line)
		if got := [2]string{strings.Join(call.Reads, " "), strings.Join(call.Writes, " ")}; got != want {
			t.Errorf("%q reads and writes %q, want %q", line, got, want)
		}
	}
}

func TestDeepLinesAreRefusedAndLongOnesRead(t *testing.T) {
	nest := func(opening, closing string, n int) string {
		return strings.Repeat(opening, n) + "a" + strings.Repeat(closing, n)
	}
	for _, line := range []string{
		nest("( ", " )", 20_000), nest("echo $(", ")", 200_000), nest(`sh -c "$(`, `)"`, 40),
		nest("< $(", ")", 3000),
		"echo $((" + nest("1+", "", 100_000) + "))", nest("a", "", maxLineBytes), nest("pwsh -c ", "", 1000),
	} {
		if call := AnyShell("", line); !errors.Is(call.Fault, ErrOverLimit) || call.Commands != nil {
			t.Errorf("%.30q has the fault %v and %d commands", line, call.Fault, len(call.Commands))
		}
	}
	for _, line := range []string{nest("b && ", "", 9000), nest("cd b; ", "", 50_000), nest("echo $(", ")", 30)} {
		if call := posixShell("", line); !slices.Contains(call.Commands, "a") {
			t.Errorf("%.30q has the fault %v", line, call.Fault)
		}
	}
}

func TestJSONInput(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"input": "a"}`: "a", `"{\"input\": \"a\"}"`: "a", `"a"`: "a", `{"input": ["a", "b'"]}`: `'a' 'b'\'''`,
		`{"input": 1}`: "", `null`: "", ``: "",
	} {
		if got := JSONInput([]byte(arguments))("input"); got != want {
			t.Errorf("%s gives %q, want %q", arguments, got, want)
		}
	}
}
