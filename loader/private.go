package loader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// This file tells the user's private files from those that came with a project.

// Why a file is private.
var (
	errIgnored   = errors.New("git ignores it")
	errHidden    = errors.New("it is hidden, and git does not track it")
	errGitFailed = errors.New("git cannot say if it is ignored")
)

// whyPrivate says why the file at a real path is no part of the folder top, or returns nil.
// In named, which is the end of that path, a hidden name counts.
func (g *gitAnswers) whyPrivate(ctx context.Context, top, file, named string) error {
	err := g.checkShared(ctx, top, file)
	switch {
	case errors.Is(err, errNoRepository):
		return g.checkWithoutGit(top, file, named)
	case err == nil && hasHiddenSegment(named) && g.isUntracked(ctx, file):
		return errHidden // a repository writes its own .gitignore, and may leave .env out of it
	}
	return err
}

// checkShared returns nil if git would commit a real path. It asks the nearest repository,
// then the one around that about the nearest, and so on up to the project.
func (g *gitAnswers) checkShared(ctx context.Context, project, path string) error {
	if g.files.Mounted() != nil {
		return errNoRepository
	}
	for {
		root := git.Project(filepath.Dir(path))
		if !git.IsRoot(root) {
			return errNoRepository
		}
		ignored, err := g.ignores(ctx, root, fspath.From(root, path))
		switch {
		case errors.Is(err, errNoRepository):
			return err
		case err != nil:
			return fmt.Errorf("%w (%w)", errGitFailed, err)
		case ignored:
			return errIgnored
		case root == project || !fspath.Within(project, root):
			return nil
		}
		path = root
	}
}

// checkWithoutGit is whyPrivate where there is no repository, as in an unpacked archive.
// It reads each .gitignore between top and the path.
func (g *gitAnswers) checkWithoutGit(top, path, named string) error {
	if hasHiddenSegment(named) {
		return errHidden
	}
	limits, opts := skill.Limits{}.WithDefaults(), trigger.GlobOptions{Dialect: trigger.Gitignore}
	for dir := path; dir != top && fspath.Within(top, dir); {
		dir = filepath.Dir(dir)
		data, err := node{path: filepath.Join(dir, ".gitignore"), files: g.files.Mounted()}.readFile(limits.FileBytes)
		if absent(err) {
			continue
		}
		globs := reading.IgnoreLines(bytes.TrimPrefix(data, []byte(reading.BOM)))
		if err != nil || opts.CompiledSize(globs) > limits.CompiledBytes {
			return fmt.Errorf("%w (the .gitignore of %s cannot be read, or is too large)", errGitFailed, dir)
		}
		rule, _ := trigger.CompileGlobs(globs, opts) // git also passes over a line that is invalid
		if _, ok := rule.Match(fspath.From(dir, path)); ok {
			return errIgnored
		}
	}
	return nil
}

// belowKnownPlace drops the start of a slash-separated path, up to a folder such as .claude/rules.
func belowKnownPlace(rel string) string {
	for _, place := range knownPlaces() {
		if _, inner, ok := strings.Cut("/"+rel, "/"+place.Path+"/"); ok {
			return inner
		}
	}
	return rel
}

func hasHiddenSegment(rel string) bool { return strings.Contains("/"+rel, "/.") }

// gitSegments counts the folders called .git in a path. Some systems ignore case.
func gitSegments(path string) int {
	count := 0
	for segment := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if strings.EqualFold(segment, ".git") {
			count++
		}
	}
	return count
}

// isMarkdown reports whether a file is written to be read, which .cursorrules is too.
func isMarkdown(path string) bool {
	if slices.Contains([]string{".md", ".mdc", ".mdx", ".markdown"}, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	_, isInstructions := legacy.InstructionName(filepath.Base(path))
	return isInstructions
}
