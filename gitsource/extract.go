package gitsource

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unicode"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
)

const maxLinkBytes = 4096

// A writer puts a commit's files below root.
type writer struct {
	root    *os.Root
	links   []link
	leftOut []skill.Diagnostic
}

type link struct{ path, target string }

// extract writes the whole commit to dir, since skills may link to any part of it,
// and returns what it left out of the skills folder.
func extract(ctx context.Context, r remote, commit, dir string, opts Options) ([]skill.Diagnostic, error) {
	entries, err := r.list(ctx, commit, opts)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w := writer{root: root}
	entries = slices.DeleteFunc(entries, w.refuse)
	if err := r.read(ctx, entries, w.write); err != nil {
		return nil, err
	}
	if err := w.makeLinks(); err != nil {
		return nil, err
	}
	if isPlugin(dir) {
		return w.leftOut, nil
	}
	folders := []string{skillsFolder}
	if target, err := root.Readlink(skillsFolder); err == nil {
		folders = append(folders, path.Clean(filepath.ToSlash(target)))
	}
	return slices.DeleteFunc(w.leftOut, func(d skill.Diagnostic) bool {
		// A refused name such as skills/../x belongs to the folder in which it was found.
		foundAt, _, _ := strings.Cut("./"+d.Path+"/", "/../")
		return !slices.ContainsFunc(folders, func(f string) bool { return fspath.Within(f, foundAt) })
	}), nil
}

func (w *writer) leaveOut(path string, code skill.Code, message, remedy string) {
	w.leftOut = append(w.leftOut, skill.Diagnostic{
		Path: path, Code: code, Severity: skill.Warning, Message: message, Remedy: remedy,
	})
}

// refuse reports, and notes, that e is not to be written.
func (w *writer) refuse(e entry) bool {
	if e.mode == modeSubmodule {
		w.leaveOut(e.path, skill.CodeNotRead, "a submodule is not fetched",
			"commit its files, or fetch its repository as well")
		return true
	}
	if _, err := filepath.Localize(e.path); err != nil || slices.ContainsFunc(strings.Split(e.path, "/"), isGitFolder) {
		w.leaveOut(e.path, skill.CodeUnreadable, "the name is not safe to write on this system", "rename it")
		return true
	}
	return false
}

// isGitFolder knows the spellings that a file system may take for .git. Such a
// folder would configure any git that is later run in the checkout.
func isGitFolder(name string) bool {
	name = strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // HFS+ ignores these
			return -1
		}
		return r
	}, strings.TrimRight(name, ". "))
	return strings.EqualFold(name, ".git") || strings.EqualFold(name, "git~1")
}

// write puts links off until every file and folder exists, so nothing is written through one.
func (w *writer) write(e entry, content io.Reader) error {
	err := w.root.MkdirAll(path.Dir(e.path), 0o755)
	switch {
	case err != nil:
	case e.mode == modeLink:
		var target []byte
		target, err = io.ReadAll(io.LimitReader(content, maxLinkBytes))
		w.links = append(w.links, link{e.path, string(target)})
	default:
		err = w.writeFile(e, content)
	}
	// Names that differ only in case are one name on many disks.
	if errors.Is(err, fs.ErrExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG) {
		why := "on this disk the name is too long, or clashes with another"
		w.leaveOut(e.path, skill.CodeUnreadable, why, "rename it")
		return nil
	}
	return err
}

func (w *writer) writeFile(e entry, content io.Reader) error {
	perm := fs.FileMode(0o644)
	if e.mode == modeExecutable {
		perm = 0o755
	}
	f, err := w.root.OpenFile(e.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}

// makeLinks judges the links once all exist, because where one leads depends on the
// others: a target that looks harmless can climb out through a second link.
func (w *writer) makeLinks() error {
	var made, bad []link
	for _, l := range w.links {
		if err := w.root.Symlink(filepath.FromSlash(l.target), l.path); err != nil {
			why := fmt.Sprintf("the link cannot be made: %v", errors.Unwrap(err))
			w.leaveOut(l.path, skill.CodeUnreadable, why, "commit a copy in its place")
			continue
		}
		made = append(made, l)
	}
	for _, l := range made {
		_, err := w.root.Stat(l.path)
		if err == nil {
			continue
		}
		code, where := skill.CodeOutsideProject, "out of the repository"
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP) {
			code, where = skill.CodeUnreadable, "nowhere"
		}
		why := fmt.Sprintf("the link to %.200q leads %s, and was left out", l.target, where)
		w.leaveOut(l.path, code, why, "link to a file in the repository, by a relative path")
		bad = append(bad, l)
	}
	for _, l := range bad {
		if err := w.root.Remove(l.path); err != nil {
			return err
		}
	}
	return nil
}
