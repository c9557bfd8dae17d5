package protocol

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"testing/fstest"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// A request holds the fields of every op. A pointer tells a missing field from an empty one.
type request struct {
	Op           string          `json:"op"`
	ID           json.RawMessage `json:"id"`
	Conversation string          `json:"conversation"`

	Text    *string         `json:"text"`
	Preview bool            `json:"preview"`
	Path    *string         `json:"path"`
	Shell   bool            `json:"shell"`
	Touch   []string        `json:"touch"`
	Calls   []toolCall      `json:"calls"`
	Skill   string          `json:"skill"`
	Name    *string         `json:"name"`
	Args    string          `json:"args"`
	By      inject.Caller   `json:"by"`
	As      *string         `json:"as"`
	Agent   string          `json:"agent"`
	State   json.RawMessage `json:"state"`
	Input   json.RawMessage `json:"input"`

	chatFields
	options
	line []byte
}

type toolCall struct {
	Tool  string          `json:"tool"`
	Input json.RawMessage `json:"input"`
}

type options struct {
	Profile           string          `json:"profile"`
	Workdir           string          `json:"workdir"`
	Home              string          `json:"home"`
	Managed           string          `json:"managed"`
	Workspaces        []string        `json:"workspaces"`
	Skills            []string        `json:"skills"`
	Plugins           []string        `json:"plugins"`
	Sources           []source        `json:"sources"`
	Trusted           *bool           `json:"trusted"`
	Bundled           bool            `json:"bundled"`
	Builtin           []builtin       `json:"builtin"`
	Model             string          `json:"model"`
	ContextTokens     int             `json:"context_tokens"`
	TurnTokens        int             `json:"turn_tokens"`
	Disabled          []string        `json:"disabled"`
	Selected          []skill.ID      `json:"selected"`
	Delivery          inject.Delivery `json:"delivery"`
	StablePrompt      bool            `json:"stable_prompt"`
	AllowCommands     bool            `json:"allow_commands"`
	AllowOutsideLinks bool            `json:"allow_outside_links"`
	Confine           *bool           `json:"confine"`
	Templates         string          `json:"templates"`
	TriggerScope      trigger.Scope   `json:"trigger_scope"`
	CacheSeconds      int32           `json:"cache_seconds"`

	Files     map[string]string `json:"files"`
	Variables map[string]string `json:"variables"`
	Tools     activity.Tools    `json:"tools"`
	Limits    map[string]int    `json:"limits"`
	Catalog   struct {
		Fraction       float64  `json:"fraction"`
		Size           int      `json:"size"`
		Reserved       int      `json:"reserved"`
		MaxDescription int      `json:"max_description"`
		NameOnly       []string `json:"name_only"`
		UserOnly       []string `json:"user_only"`
		Usage          map[string]struct {
			Count int       `json:"count"`
			Last  time.Time `json:"last"`
		} `json:"usage"`
	} `json:"catalog"`
}

type source struct {
	Path      string `json:"path"`
	ID        string `json:"id"`
	Namespace string `json:"namespace"`
}

type builtin struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Body        string `json:"body"`
}

func (o options) library(limits skill.Limits, own []skillcue.Profile) (skillcue.Options, error) {
	profile, err := skillcue.ProfileNamed(o.Profile)
	if at := slices.IndexFunc(own, func(p skillcue.Profile) bool { return p.Name == o.Profile }); at >= 0 {
		profile, err = own[at], nil
	}
	if err != nil {
		return skillcue.Options{}, err
	}
	for name, value := range o.Limits {
		if err := limits.Set(fmt.Sprint(name, "=", value)); err != nil {
			return skillcue.Options{}, err
		}
	}
	opts := skillcue.Options{
		Profile: profile, Workdir: o.Workdir, Home: o.Home, Managed: o.Managed, Disabled: o.Disabled,
		Workspaces: Folders(o.Workspaces), Sources: Folders(o.Skills), Plugins: Folders(o.Plugins),
		Model: o.Model, ContextTokens: o.ContextTokens, StablePrompt: o.StablePrompt, TriggerScope: o.TriggerScope,
		Selection:     skillcue.Selection{IDs: o.Selected, Delivery: o.Delivery},
		AllowCommands: o.AllowCommands, AllowOutsideLinks: o.AllowOutsideLinks,
		Tools: o.Tools, Variables: o.Variables, Limits: limits, CacheTTL: time.Duration(o.CacheSeconds) * time.Second,
		Catalog: skillcue.CatalogOptions{
			Fraction: o.Catalog.Fraction, Size: o.Catalog.Size, Reserved: o.Catalog.Reserved,
			MaxDescription: o.Catalog.MaxDescription, NameOnly: o.Catalog.NameOnly, UserOnly: o.Catalog.UserOnly,
			Usage: map[string]inject.Usage{},
		},
	}
	opts.Bundled, opts.TurnTokens = o.Bundled, o.TurnTokens
	if o.Files != nil {
		opts.Files, err = inMemory(o.Workdir, o.Files)
		if err != nil {
			return skillcue.Options{}, err
		}
	}
	opts.Untrusted = o.Trusted != nil && !*o.Trusted
	opts.Unconfined = o.Confine != nil && !*o.Confine
	for _, s := range o.Sources {
		opts.Sources = append(opts.Sources, skillcue.Source{Path: s.Path, ID: s.ID, Namespace: s.Namespace})
	}
	for name, usage := range o.Catalog.Usage {
		opts.Catalog.Usage[name] = inject.Usage(usage)
	}
	opts.Builtin = mapped(o.Builtin, func(b builtin) skill.Skill {
		return skill.Skill{Name: b.Name, Title: b.Title, Description: b.Description, Body: b.Body}
	})
	if o.Templates != "" {
		opts.Templates = os.DirFS(o.Templates)
	}
	return opts, nil
}

// inMemory takes texts by their paths, which are absolute or start at workdir.
func inMemory(workdir string, texts map[string]string) (fstest.MapFS, error) {
	files := fstest.MapFS{}
	for _, given := range slices.Sorted(maps.Keys(texts)) {
		name := filepath.ToSlash(filepath.Clean(given))
		if filepath.IsAbs(given) {
			name, _ = fspath.Rel(workdir, given)
		}
		if !fs.ValidPath(name) || name == "." {
			return nil, fmt.Errorf("files: %q is not the path of a file in the working folder %q", given, workdir)
		}
		for at := name; at != "."; at = path.Dir(at) {
			if files[at] != nil {
				return nil, fmt.Errorf("files: %q clashes with the file %q", given, at)
			}
		}
		files[name] = &fstest.MapFile{Data: []byte(texts[given])}
	}
	return files, nil
}

// Folders returns a source for each folder on disk.
func Folders(paths []string) []skillcue.Source {
	return mapped(paths, func(path string) skillcue.Source { return skillcue.Source{Path: path} })
}
