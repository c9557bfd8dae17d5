package skill

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"
)

// ReadFile returns a bundled file by its slash-separated path in the skill's
// folder, such as "references/api.md" or ".mcp.json". It refuses a file of more
// than limit bytes, and anything in a .git folder.
func (s *Skill) ReadFile(name string, limit int) ([]byte, error) {
	if s.Files == nil {
		return nil, fmt.Errorf("skill %q has no folder of its own: %w", s.Name, fs.ErrNotExist)
	}
	name = path.Clean(name)
	if !fs.ValidPath(name) {
		return nil, fmt.Errorf("%q is outside the folder of skill %q: %w", name, s.Name, fs.ErrInvalid)
	}
	// A skill that was installed by cloning may have credentials in its remote's URL.
	if slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git") {
		return nil, fmt.Errorf("%q is part of a git repository, not of skill %q: %w", name, s.Name, fs.ErrPermission)
	}
	f, err := s.Files.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, min(int64(limit), math.MaxInt64-1)+1))
	if err == nil && len(data) > limit {
		return nil, fmt.Errorf("%s is over the limit of %d bytes", name, limit)
	}
	return data, err
}

// Resources lists the files under the skill's scripts, references and assets folders.
func (s *Skill) Resources() ([]string, error) {
	if s.Files == nil {
		return nil, nil
	}
	var names []string
	for _, dir := range []string{"scripts", "references", "assets"} {
		err := fs.WalkDir(s.Files, dir, func(name string, d fs.DirEntry, err error) error {
			if err == nil && !d.IsDir() {
				names = append(names, name)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return names, nil
}
