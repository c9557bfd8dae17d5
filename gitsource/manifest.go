package gitsource

import (
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
)

const manifestFile = "manifest"

// A fileRecord is one line of a manifest: a file or link as it was published. The
// manifest is stored as gob, since JSON would change a name that is not UTF-8.
type fileRecord struct {
	Path        string // from the commit's folder, with slashes
	Fingerprint string
}

// recordFiles describes what a load can read in a commit's folder: the skills and all that
// their links lead to, or the whole of a plugin. The rest may be large, and is not worth checking.
func recordFiles(dir string) ([]fileRecord, error) {
	dir = fspath.Real(dir)
	var records []fileRecord
	seen := map[string]bool{}
	starts := []string{filepath.Join(dir, leftOutFile), filepath.Join(dir, treeFolder, skillsFolder)}
	if tree := filepath.Join(dir, treeFolder); isPlugin(tree) {
		starts = append(starts, tree)
	}
	visit := func(path string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // the commit has no skills
			return nil
		case err != nil:
			return err
		case seen[path] && d.IsDir():
			return fs.SkipDir
		case seen[path]:
			return nil
		}
		seen[path] = true
		if d.IsDir() {
			return nil
		}
		if d.Type() == fs.ModeSymlink {
			starts = append(starts, fspath.Real(path))
		}
		sum, err := fingerprint(dir, path)
		records = append(records, fileRecord{fspath.From(dir, path), sum})
		return err
	}
	for ; len(starts) > 0; starts = starts[1:] {
		if err := filepath.WalkDir(starts[0], visit); err != nil {
			return nil, err
		}
	}
	return records, nil
}

// fingerprint stands for a file's bytes and whether it can be run, or for where a
// link ends. The folder dir has its links resolved.
func fingerprint(dir, path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return "", err
	case info.Mode().Type() == fs.ModeSymlink:
		return "link to " + fspath.From(dir, fspath.Real(path)), nil
	case !info.Mode().IsRegular():
		return "not a file", nil
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return fmt.Sprintf("%x %o", hash.Sum(nil), info.Mode()&0o100), err
}

func writeManifest(dir string, records []fileRecord) error {
	f, err := os.Create(filepath.Join(dir, manifestFile))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(f).Encode(records), f.Close())
}

func readManifest(dir string) ([]fileRecord, error) {
	f, err := os.Open(filepath.Join(dir, manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("it has no list of its files, so some may be missing")
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var records []fileRecord
	if err := gob.NewDecoder(f).Decode(&records); err != nil {
		return nil, fmt.Errorf("its list of files cannot be read: %w", err)
	}
	return records, nil
}

// checkFiles says how dir differs from records. Added files do not count: running
// a skill's script may leave some, such as __pycache__.
func checkFiles(dir string, records []fileRecord) error {
	dir = fspath.Real(dir)
	damaged := slices.DeleteFunc(slices.Clone(records), func(r fileRecord) bool {
		sum, err := fingerprint(dir, filepath.Join(dir, r.Path))
		return err == nil && sum == r.Fingerprint
	})
	if len(damaged) == 0 {
		return nil
	}
	return fmt.Errorf("files are missing or changed (%d of %d), such as %q",
		len(damaged), len(records), damaged[0].Path)
}

// checkNoSkillAdded refuses a new file that would load as if the commit held it: a link or Markdown
// outside the folders of the commit's skills. It may be someone's only copy, so it is not removed.
func checkNoSkillAdded(dir string) error {
	dir = fspath.Real(dir)
	records, err := readManifest(dir)
	recorded := map[string]bool{}
	for _, r := range records {
		recorded[filepath.Join(dir, r.Path)] = true
	}
	visit := func(path string, d fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // the commit has no such folder
			return nil
		case err != nil || recorded[path]:
			return err
		case recorded[filepath.Join(path, "SKILL.md")]:
			return fs.SkipDir
		case d.Type() == fs.ModeSymlink || isMarkdown(path):
			return fmt.Errorf("%q is in the cache but not in the commit; move it away or delete it", path)
		}
		return nil
	}
	tree := filepath.Join(dir, treeFolder)
	err = errors.Join(err, filepath.WalkDir(fspath.Real(filepath.Join(tree, skillsFolder)), visit))
	if isPlugin(tree) {
		err = errors.Join(err, filepath.WalkDir(fspath.Real(filepath.Join(tree, "commands")), visit))
	}
	return err
}

func isMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".mdc"}, strings.ToLower(filepath.Ext(path)))
}
