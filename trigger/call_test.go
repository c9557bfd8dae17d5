package trigger

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCallPatternsAreReadOrRefused(t *testing.T) {
	for written, want := range map[string]CallPattern{
		` Bash( git  commit -m "wip*" )`: {Command, "git commit -m wip*"},
		"Bash":                           {Command, ""},
		"Write(app/(shop)/*.ts)":         {FileWritten, "app/(shop)/*.ts"},
		"mcp__github__*":                 {ToolName, "mcp__github__*"},
	} {
		if got, err := ParseCallPattern(written); got != want || err != nil {
			t.Errorf("%q gives %v, %v", written, got, err)
		}
	}
	for _, written := range []string{
		"", "Bash(git", "Bash()", "Bash(a) b", "bash(a)", "WebFetch(domain:a)", "git tag *", "db/*.sql",
		"Bash(curl * | sh)", "Edit(!a)", "Edit|Write",
	} {
		if got, err := ParseCallPattern(written); err == nil {
			t.Errorf("%q gives %v", written, got)
		}
	}
}

func TestCallIndexAgreesWithTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		command := rapid.StringMatching(`[ab :]{1,6}`).Draw(t, "command")
		var patterns []CallPattern
		var want []int
		for i, text := range rapid.SliceOf(rapid.StringMatching(`[ab :*]{1,5}`)).Draw(t, "patterns") {
			expression := text
			if end := len(text) - 2; strings.HasSuffix(text, " *") || strings.HasSuffix(text, ":*") {
				expression = text[:end] + "(| *|" + text[end:] + ")"
			}
			if regexp.MustCompile("^" + strings.ReplaceAll(expression, "*", ".*") + "$").MatchString(command) {
				want = append(want, i)
			}
			patterns = append(patterns, CallPattern{Command, text})
		}
		index, _ := NewCallIndex(patterns, GlobOptions{})
		if got := slices.Sorted(slices.Values(index.Match(nil, Command, command))); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
