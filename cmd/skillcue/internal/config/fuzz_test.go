package config_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/internal/fspath"
)

// A .skillcue.yaml is refused, or names nothing outside its project.
func FuzzFind(f *testing.F) {
	f.Add([]byte("profile: codex\nagents: [codex]\nskills: [.]\nplugins: [a/..]\nbudget: 2%\ncontext-tokens: 9\n"))
	f.Add([]byte("skills: [..]\n"))
	f.Add([]byte("lint:\n  disable: [body-long]\n  files: {'a/**': [all]}\n" +
		"replay:\n  inputs: [.]\n  min-recall: 0.5\n  max-token-growth: 10%\n"))
	project := f.TempDir()
	f.Fuzz(func(t *testing.T, content []byte) {
		if err := os.WriteFile(filepath.Join(project, config.Name), content, 0o644); err != nil {
			t.Fatal(err)
		}
		file, err := config.Find(project)
		if err != nil {
			return
		}
		for _, path := range slices.Concat(file.Skills, file.Plugins) {
			if !fspath.Within(project, path) {
				t.Errorf("%s is outside the project", path)
			}
		}
		if _, err := file.Options(); err != nil {
			t.Errorf("a file that was accepted gives no options: %v", err)
		}
	})
}
