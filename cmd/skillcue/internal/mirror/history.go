package mirror

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
)

// Complete gives a mirror of [AtCommit] the rest of that commit's files, and its history. It borrows
// the project's objects but not its settings, and runs no filter.
func (m *Mirror) Complete(ctx context.Context, commit string) error {
	out, err := git.Run(ctx, m.project,
		"rev-parse", "--show-object-format", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return err
	}
	format, dir, _ := strings.Cut(strings.TrimSuffix(string(out), "\n"), "\n")
	const settings = "[core]\nrepositoryformatversion=1\nsymlinks=%t\n[extensions]\nobjectformat=%s\n"
	files := map[string]string{
		"HEAD": commit + "\n", "config": fmt.Sprintf(settings, git.ChecksOutLinks(ctx, m.project), format),
		"objects/info/alternates": filepath.Join(dir, "objects") + "\n", "info/attributes": "* -filter\n",
	}
	if shallow, absence := os.ReadFile(filepath.Join(dir, "shallow")); absence == nil {
		files["shallow"] = string(shallow)
	}
	for name, text := range files {
		err = errors.Join(err, m.write(".git/"+name, text))
	}
	if err == nil {
		_, err = git.Run(ctx, m.Root, "read-tree", "--reset", "-u", "--no-recurse-submodules", commit)
	}
	return err
}

// Renames maps the old path of each file that the project has moved or copied since a complete mirror's
// commit to its new one, whether or not that is staged.
func (m *Mirror) Renames(ctx context.Context) (map[string]string, error) {
	run := func(args string) ([]byte, error) {
		inProject := []string{"--git-dir=" + filepath.Join(m.Root, ".git"), "--work-tree=."}
		return git.Run(ctx, m.project, append(inProject, strings.Fields(args)...)...)
	}
	_, _ = run("add --intent-to-add --ignore-errors --ignore-removal .") // a file that it refuses counts as new
	out, err := run("diff-index -B -M -z --name-status --diff-filter=RC --ignore-submodules HEAD")
	if err == nil {
		_, err = git.Run(ctx, m.Root, "read-tree", "--reset", "HEAD") // forgets the new files
	}
	renames := map[string]string{}
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 3; fields = fields[3:] {
		renames[filepath.Join(m.project, fields[1])] = filepath.Join(m.project, fields[2])
	}
	return renames, err
}
