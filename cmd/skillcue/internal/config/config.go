// Package config reads .skillcue.yaml, a project's defaults for the command. The
// file comes with a cloned repository, so it can neither allow commands nor name
// anything outside the project.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/trigger"
)

// Name is the file's name.
const Name = ".skillcue.yaml"

// shortName is the other usual spelling of [Name].
const shortName = ".skillcue.yml"

const maxBytes = 256 << 10

// File is a project's defaults. The zero value sets none.
type File struct {
	Path string `yaml:"-"` // where it was found; "" if nowhere

	Profile       string   `yaml:"profile"`
	Agents        []string `yaml:"agents"`
	Skills        []string `yaml:"skills"`  // absolute once loaded
	Plugins       []string `yaml:"plugins"` // likewise
	Disabled      []string `yaml:"disabled"`
	TriggerScope  string   `yaml:"trigger-scope"`
	ContextTokens int      `yaml:"context-tokens"`
	Budget        string   `yaml:"budget"`

	Lint   Lint   `yaml:"lint"`
	Replay Replay `yaml:"replay"`
}

// Find loads the nearest file from the absolute path workdir up to the repository root.
// Where there is none, it takes the nearest .skillcue.yml.
func Find(workdir string) (File, error) {
	project, dirs := searched(workdir)
	path, ok := nearest(dirs, Name)
	if !ok {
		path, ok = nearest(dirs, shortName)
	}
	if !ok {
		return File{}, nil
	}
	file, err := load(project, path)
	// The error may quote the file, and a clone's link may lead to a private one.
	if target := fspath.Real(path); err != nil && !strings.Contains(filepath.Base(target), "skillcue") {
		err = fmt.Errorf("it is a link to %s, which is outside the project or holds no valid settings", target)
	}
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// searched returns the project of workdir, and the folders from workdir up to it.
func searched(workdir string) (project string, dirs []string) {
	workdir = git.Anchor(workdir)
	project = git.Project(workdir)
	for dir := workdir; dir != project; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return project, append(dirs, project)
}

func nearest(dirs []string, name string) (path string, ok bool) {
	for _, dir := range dirs {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); err == nil {
			return path, true
		}
	}
	return "", false
}

// These match yaml.v3's errors, which name Go types.
var (
	unknownKey = lazy.Regexp(`field (\S+) not found in type \S+`)
	wrongType  = lazy.Regexp(`cannot unmarshal !!\w+(.*?) into [^;]+`)
)

func load(project, path string) (File, error) {
	info, err := inside(project, path)
	if err != nil {
		return File{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return File{}, fmt.Errorf("it is not a regular file of at most %d bytes", maxBytes)
	}
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	file := File{Path: path}
	decoder := yaml.NewDecoder(text.NewReader(f))
	decoder.KnownFields(true)
	err = decoder.Decode(&file)
	if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
		message := unknownKey().ReplaceAllString(strings.Join(wrong.Errors, "; "), `unknown key "$1"`)
		return File{}, errors.New(wrongType().ReplaceAllString(message, "the value${1} is of the wrong type") +
			" (the keys are in docs/cli.md; agents, skills, disabled, inputs and lint's codes are lists;" +
			" a number, true and false take no quotes)")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return File{}, fmt.Errorf("%w (look for a tab, a no-break space or a Markdown fence)", err)
	}
	if more := (yaml.Node{}); decoder.Decode(&more) == nil && len(more.Content[0].Content) > 0 {
		return File{}, fmt.Errorf("line %d: a second YAML document starts here; remove its three dashes", more.Line)
	}
	err = errors.Join(resolve(project, path, "skills", file.Skills), resolve(project, path, "plugins", file.Plugins))
	if err != nil {
		return File{}, err
	}
	_, err = file.Options()
	return file, err
}

// resolve makes the paths under a key of the file absolute.
func resolve(project, file, key string, paths []string) error {
	for i, written := range paths {
		if written == "" {
			return fmt.Errorf("%s: an item is empty", key)
		}
		if filepath.IsAbs(written) || strings.HasPrefix(written, "~") {
			return fmt.Errorf("%s: %s must be a relative path inside the project", key, written)
		}
		paths[i] = filepath.Join(filepath.Dir(file), written)
		if _, err := inside(project, paths[i]); err != nil {
			return fmt.Errorf("%s: %s: %w", key, written, err)
		}
	}
	return nil
}

// inside returns what path leads to, if that is within the project.
func inside(project, path string) (fs.FileInfo, error) {
	if !fspath.Within(fspath.Real(project), fspath.Real(path)) {
		return nil, errors.New("it is outside the project")
	}
	return os.Stat(path)
}

// Options returns the library's options that the file stands for.
func (f File) Options() (opts skillcue.Options, err error) {
	opts.Disabled, opts.TriggerScope, opts.ContextTokens = f.Disabled, trigger.Scope(f.TriggerScope), f.ContextTokens
	opts.Profile, err = skillcue.ProfileNamed(f.Profile)
	if err != nil {
		return opts, err
	}
	if _, err := Agents(f.Agents); err != nil {
		return opts, err
	}
	if scope := opts.TriggerScope; scope != "" && scope != trigger.ScopeAll && scope != trigger.ScopeProse {
		return opts, fmt.Errorf("unknown trigger scope %q: use all or prose", scope)
	}
	source := func(dir string) skillcue.Source { return skillcue.Source{Path: dir, InProject: true} }
	opts.Sources, opts.Plugins = lists.Map(f.Skills, source), lists.Map(f.Plugins, source)
	if f.Budget == "" {
		return opts, nil
	}
	if percent, ok := strings.CutSuffix(f.Budget, "%"); ok {
		opts.Catalog.Fraction, err = strconv.ParseFloat(strings.TrimSpace(percent), 64)
		opts.Catalog.Fraction /= 100
	} else {
		opts.Catalog.Size, err = strconv.Atoi(f.Budget)
	}
	if fraction := opts.Catalog.Fraction; err != nil || opts.Catalog.Size <= 0 && !(fraction > 0 && fraction <= 1) {
		const wrongBudget = "the budget %q is neither a share of the window, such as 2%%, nor a size, such as 8000"
		return opts, fmt.Errorf(wrongBudget, f.Budget)
	}
	return opts, nil
}

// Agents returns the profile of each name once. It returns nil for nil.
func Agents(names []string) (agents []skillcue.Profile, err error) {
	if names != nil {
		agents = []skillcue.Profile{}
	}
	for i, name := range names {
		profile, err := skillcue.ProfileNamed(strings.TrimSpace(name))
		if err != nil {
			return nil, fmt.Errorf("agents: %w", err)
		}
		if slices.Index(names, name) == i {
			agents = append(agents, profile)
		}
	}
	return agents, nil
}
