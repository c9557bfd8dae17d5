package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The released_*_test.go files hold the command to what its release accepted and printed.
// They only run the command, so its code may move. Add to their fixtures; never take away.
const releasedFixtures = "testdata/released"

// fixtureLines returns the lines of a fixture that are neither blank nor comments.
func fixtureLines(t *testing.T, name string) []string {
	t.Helper()
	text := read(t, filepath.Join(releasedFixtures, name))
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return strings.TrimSpace(line) == "" || strings.HasPrefix(line, "#")
	})
	if len(lines) == 0 {
		t.Fatalf("%s is empty", name)
	}
	return lines
}

// commandIn returns a call of skillcue that has dir as its working folder and its home.
func commandIn(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "skillcue", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "HOME="+dir, "USERPROFILE="+dir, "PWD="+dir)
	return cmd
}

// A flagType is known from outside by the values that a flag takes and refuses.
type flagType struct {
	accepts []string
	refuses string
	repeats bool
}

var flagTypes = map[string]flagType{
	"bool":        {accepts: []string{"true", "false"}, refuses: "7"},
	"int":         {accepts: []string{"7"}, refuses: "0.5"},
	"float64":     {accepts: []string{"0.5"}, refuses: "word"},
	"duration":    {accepts: []string{"7s"}, refuses: "7"},
	"string":      {accepts: []string{`a"b`}},
	"stringArray": {accepts: []string{`a"b`}, repeats: true},
	"stringSlice": {accepts: []string{"a,b"}, refuses: `a"b`, repeats: true}, // it is read as CSV
}

type releasedFlag struct {
	name, shorthand, typeName string
	flagType
}

// releasedFlags returns the flags of each command.
func releasedFlags(t *testing.T) map[string][]releasedFlag {
	commands := map[string][]releasedFlag{}
	for _, line := range fixtureLines(t, "flags.txt") {
		definition, users, found := strings.Cut(line, ": ")
		names, typeName, _ := strings.Cut(definition, " ")
		kind, known := flagTypes[typeName]
		if !known {
			kind.accepts = strings.Split(typeName, "|")
		}
		if !found || !known && len(kind.accepts) < 2 {
			t.Fatalf("flags.txt: cannot read %q", line)
		}
		name, shorthand, _ := strings.Cut(names, ",")
		for command := range strings.SplitSeq(users, ", ") {
			commands[command] = append(commands[command], releasedFlag{name, shorthand, typeName, kind})
		}
	}
	return commands
}

func TestReleasedFlagsKeepTheirNamesAndTypes(t *testing.T) {
	for command, flags := range releasedFlags(t) {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			dir, words := t.TempDir(), strings.Fields(command)
			// With --help, the flags are parsed and nothing runs.
			parse := func(args ...string) (string, error) {
				out, err := commandIn(t, dir, slices.Concat(words, []string{"--help"}, args)...).CombinedOutput()
				return string(out), err
			}
			var valid []string
			for _, flag := range flags {
				for _, value := range flag.accepts {
					valid = append(valid, flag.name+"="+value)
				}
				if flag.shorthand != "" {
					valid = append(valid, flag.shorthand+"="+flag.accepts[0])
				}
				if flag.refuses == "" {
					continue
				}
				out, err := parse(flag.name + "=" + flag.refuses)
				if err == nil || !strings.Contains(out, "invalid argument") {
					t.Errorf("%s is no longer a %s flag: it does not refuse the value %s",
						flag.name, flag.typeName, flag.refuses)
				}
			}
			// An unknown subcommand would show the usage of its parent.
			usage := "\n  " + strings.Join(append([]string{"skillcue"}, words...), " ") + " "
			if out, err := parse(valid...); err != nil || !strings.Contains(out, usage) {
				t.Errorf("the command or one of its flags has changed: %v\n%s", err, out)
			}

			// Completion offers a flag that is already set only if it can be repeated.
			// It never offers a hidden or deprecated flag.
			offered := func(args ...string) string {
				line := slices.Concat([]string{"__completeNoDesc"}, words, args, []string{"--"})
				out, err := commandIn(t, dir, line...).Output()
				if err != nil || !strings.Contains(string(out), "--help\n") {
					t.Fatalf("completion offers no flags: %v\n%s", err, out)
				}
				return string(out)
			}
			var repeating []string
			for _, flag := range flags {
				if flag.repeats {
					repeating = append(repeating, flag.name+"=a")
				}
			}
			first, again := offered(), offered(repeating...)
			for _, flag := range flags {
				if flag.repeats && strings.Contains(first, flag.name+"\n") && !strings.Contains(again, flag.name+"\n") {
					t.Errorf("%s can no longer be repeated", flag.name)
				}
			}
		})
	}
}
