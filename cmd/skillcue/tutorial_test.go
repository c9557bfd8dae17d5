package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

// codeBlock matches a fenced block, with the name of a file if one stands just above it.
var codeBlock = regexp.MustCompile("(?s)(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?\n)```\n")

func write(t testing.TB, path, content string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	if err != nil {
		t.Fatal(err)
	}
}

// TestTheTutorialWorks saves its files and runs its commands in order, from an empty folder.
func TestTheTutorialWorks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the tutorial is written for sh")
	}
	dir, home := t.TempDir(), t.TempDir()
	write(t, filepath.Join(home, ".gitconfig"), "[user]\nname = test\nemail = test@example.com\n")
	commands := 0
	for _, block := range codeBlock.FindAllStringSubmatch(read(t, tutorial), -1) {
		file, language, content := block[1], block[2], block[3]
		if file != "" {
			write(t, filepath.Join(dir, file), content)
			continue
		}
		if language != "console" {
			t.Fatalf("this block is neither a file nor a session:\n%s", content)
		}
		for _, example := range promptLine.Split(content, -1)[1:] {
			command, shown, _ := strings.Cut(example, "\n")
			cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
			cmd.Dir = dir
			cmd.Env = []string{
				"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GORACE=" + os.Getenv("GORACE"), "GIT_CONFIG_NOSYSTEM=1",
			}
			out, err := cmd.CombinedOutput()
			if err != nil || !outputPattern(shown).Match(out) {
				t.Fatalf("$ %s\nshows:\n%s\nbut ends with %v, and prints:\n%s", command, shown, err, out)
			}
			commands++
		}
	}
	if commands == 0 {
		t.Error("the tutorial has no commands")
	}
}

func TestEverySkillInTheDocsPassesStrictLint(t *testing.T) {
	name := regexp.MustCompile(`\A---\n(?:.*\n)*?name: (.*)\n`)
	projects := []string{filepath.Join(repository, "examples", "project")}
	for _, page := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(read(t, page), -1) {
			file, content := block[1], block[3]
			if block[2] != "markdown" {
				continue
			}
			if strings.HasPrefix(file, "examples/") && content != read(t, filepath.Join(repository, file)) {
				t.Errorf("%s does not show %s as it is", page, file)
			}
			declared := name.FindStringSubmatch(content)
			if declared == nil {
				t.Fatalf("%s shows a skill with no name:\n%s", page, content)
			}
			project := t.TempDir()
			write(t, filepath.Join(project, ".agents", "skills", declared[1], "SKILL.md"), content)
			projects = append(projects, project)
		}
	}
	if len(projects) == 1 {
		t.Error("the docs show no skill")
	}
	for _, project := range projects {
		out, err := exec.CommandContext(t.Context(), "skillcue", "lint", "--strict", project).CombinedOutput()
		if err != nil {
			t.Errorf("%v: %s", err, out)
		}
	}
}
