package test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

type files map[string]string

// tree writes files under a new folder, whose links are resolved.
func tree(tb testing.TB, content files) string {
	tb.Helper()
	root := must(filepath.EvalSymlinks(tb.TempDir()))(tb)
	write(tb, root, content)
	return root
}

func write(tb testing.TB, root string, content files) {
	tb.Helper()
	for name, data := range content {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err := errors.Join(err, os.WriteFile(path, []byte(data), 0o644)); err != nil {
			tb.Fatal(err)
		}
	}
}

// open loads a project that is its own repository, with an empty home.
func open(tb testing.TB, content files, opts skillcue.Options) *skillcue.Skills {
	tb.Helper()
	opts.Workdir, opts.Home = tree(tb, content), tb.TempDir()
	return must(skillcue.Open(tb.Context(), opts))(tb)
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

func names(skills []*skillcue.Skill) []string {
	var out []string
	for _, s := range skills {
		out = append(out, s.Name)
	}
	return out
}

func fired(r skillcue.Result) []string {
	var out []string
	for _, f := range r.Fired {
		out = append(out, f.Name)
	}
	return out
}

func codeOf(err error) inject.ErrorCode {
	if refusal, ok := errors.AsType[*skillcue.Error](err); ok {
		return refusal.Code
	}
	return ""
}

func find(diagnostics []skillcue.Diagnostic, code skill.Code) (skillcue.Diagnostic, bool) {
	if at := slices.IndexFunc(diagnostics, func(d skillcue.Diagnostic) bool { return d.Code == code }); at >= 0 {
		return diagnostics[at], true
	}
	return skillcue.Diagnostic{}, false
}

func equal[T comparable](tb testing.TB, what string, got []T, want ...T) {
	tb.Helper()
	if !slices.Equal(got, want) {
		tb.Errorf("%s: got %v, want %v", what, got, want)
	}
}

const dockerSkill = "---\ntriggers: [docker]\n---\nPin the base image."
