package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// runners are the keys under which something is started, with their names in a message.
var runners = map[string]string{
	"hooks": "hook", "mcpServers": "MCP server", "mcp_tools": "MCP server", "lspServers": "language server",
	"monitors": "monitor",
}

// runnerFiles are the files that need no mention in a manifest, each with the key that it stands for.
var runnerFiles = map[string]string{
	"hooks/hooks.json": "hooks", "hooks.json": "hooks", ".mcp.json": "mcpServers", "mcp.json": "mcpServers",
	".lsp.json": "lspServers", "monitors/monitors.json": "monitors",
}

var manifests = append(plugin.AnyManifest(), plugin.MarketplaceFile, "gemini-extension.json")

// plugins yields the folder of each plugin that is being linted, with files that no link leads out of.
func (p *Pass) plugins(yield func(string, fs.FS) bool) {
	var dirs []string
	for _, s := range p.Skills {
		if s.PluginDir != "" && p.files[s.Source] {
			dirs = append(dirs, s.PluginDir)
		}
	}
	isPlugin := slices.ContainsFunc(manifests, func(name string) bool {
		_, err := os.Lstat(filepath.Join(p.unit.dir, name))
		return err == nil && (name != "plugin.json" || p.unit.kind != wholeProject) // other programs use that name
	})
	if isPlugin && p.unit.scope[p.unit.dir] {
		dirs = append(dirs, p.unit.dir)
	}
	for _, dir := range slices.Compact(slices.Sorted(slices.Values(dirs))) {
		root, err := os.OpenRoot(dir)
		if err != nil { // the loader reports it
			continue
		}
		wantsMore := yield(dir, root.FS())
		_ = root.Close() // it was only read
		if !wantsMore {
			return
		}
	}
}

func checkRuns(ctx context.Context, p *Pass) error {
	for _, s := range p.Skills {
		if !p.Wants(s) || !p.vets(s) {
			continue
		}
		search := runSearch{p, s.Files, filepath.Dir(s.Source), map[string]bool{}}
		search.open(".mcp.json", "mcpServers")
		if s.Line("hooks", "mcp_tools") > 0 {
			f := p.ownText(s)
			f.text = f.text[:frontmatter.Split(f.text, 0, frontmatter.Padded, frontmatter.Padded).BodyAt]
			search.decode(f, "", yaml.Unmarshal)
		}
	}
	for dir, files := range p.plugins {
		search := runSearch{p, files, dir, map[string]bool{}}
		for name, key := range runnerFiles {
			search.open(name, key)
		}
		for _, name := range manifests {
			search.open(name, "")
		}
	}
	return ctx.Err()
}

// A runSearch reports what the settings of one plugin or skill start.
type runSearch struct {
	*Pass
	folder fs.FS
	dir    string
	opened map[string]bool
}

// open searches a JSON file, which stands for a key of runners, or with "" is a manifest.
func (r runSearch) open(name, key string) {
	if r.folder == nil || r.opened[name] {
		return
	}
	r.opened[name] = true
	if f := readText(r.folder, r.dir, name); !errors.Is(f.fault, fs.ErrNotExist) {
		r.decode(f, key, reading.JSON)
	}
}

func (r runSearch) decode(f textFile, key string, decode func([]byte, any) error) {
	var settings any
	if err := cmp.Or(f.fault, decode([]byte(f.text), &settings)); err != nil {
		d := r.findingIn(f, 0).Saying("what this file runs is not known: %v", reading.Cause(err))
		d.Severity = skill.Warning
		r.run.add(d)
	}
	if !r.unit.everything || r.dir != r.unit.dir { // a plugin's authors know what it runs
		r.walk(f, settings, key, "")
	}
}

// walk searches a decoded value under a key of runners, and under the name of an event or a server.
func (r runSearch) walk(f textFile, value any, key, name string) {
	switch value := value.(type) {
	case string:
		if key != "" && name == "" && path.Ext(value) == ".json" {
			r.open(path.Clean(value), key)
		} else if key == "mcpServers" && name == "" {
			r.say(f, key, name, "installs", value)
		}
	case []any:
		for _, item := range value {
			r.walk(f, item, key, name)
		}
	case map[string]any:
		for field, verb := range map[string]string{
			"command": "runs", "bash": "runs", "headersHelper": "runs", "url": "connects to", "httpUrl": "connects to",
			"prompt": "asks a model",
		} {
			if what, isText := value[field].(string); isText && key != "" {
				args, _ := value["args"].([]any)
				r.say(f, key, name, verb, strings.TrimSpace(fmt.Sprintln(append([]any{what}, args...)...)))
			}
		}
		for field, item := range value {
			if runners[field] != "" {
				r.walk(f, item, field, name)
			} else if key == "" {
				r.walk(f, item, "", "")
			} else {
				r.walk(f, item, key, cmp.Or(name, field))
			}
		}
	}
}

func (r runSearch) say(f textFile, key, name, verb, what string) {
	r.files[f.path] = true
	d := r.findingIn(f, max(strings.Index(f.text, `"`+name+`"`), strings.Index(f.text, " "+name+":"), 0))
	r.run.add(d.Saying("the %s %q %s %.400q", runners[key], cmp.Or(name, key), verb, skill.About(what)))
}
