package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
)

// A settingsFormat is how an agent's settings file declares the hook.
type settingsFormat struct {
	entries []entry
	// grouped is set where an event's entries are groups, each with its handlers under "hooks".
	grouped bool
	// commandKey is the key of a handler's command line.
	commandKey string
	// hooksOnly is set where the file holds no other settings, and so goes with its last hook.
	hooksOnly bool
	empty     string // the text of a file that holds nothing yet
}

// An entry is the JSON to add to the list of an event.
type entry struct{ event, json string }

// A subscription is an event, and for a tool's event the matcher of the tools.
type subscription struct{ event, matcher string }

// grouped is the format of Claude Code. The command has no path, since the settings are
// shared with everyone who clones the project.
func grouped(command string, subscriptions ...subscription) settingsFormat {
	format := settingsFormat{grouped: true, commandKey: "command", empty: "{}\n"}
	for _, s := range subscriptions {
		group := `"hooks":[{"type":"command","command":"` + command + `"}]`
		if s.matcher != "" {
			group = `"matcher":"` + s.matcher + `",` + group
		}
		format.entries = append(format.entries, entry{s.event, "{" + group + "}"})
	}
	return format
}

func (f settingsFormat) inOwnFile() settingsFormat {
	f.hooksOnly = true
	return f
}

// flat is the format of Copilot.
func flat(command string, events ...string) settingsFormat {
	format := settingsFormat{commandKey: "bash", hooksOnly: true, empty: "{\n  \"version\": 1\n}\n"}
	for _, event := range events {
		handler := `{"type":"command","bash":"` + command + `","powershell":"` + command + `"}`
		format.entries = append(format.entries, entry{event, handler})
	}
	return format
}

// Install adds the hook to a project's settings, and reports whether they changed. It adds
// after all other hooks, since Codex forgets the approval of one that moves.
func (h Host) Install(ctx context.Context, project string) (changed bool, err error) {
	return h.editSettings(ctx, project, h.install)
}

// Uninstall removes it.
func (h Host) Uninstall(ctx context.Context, project string) (changed bool, err error) {
	return h.editSettings(ctx, project, h.uninstall)
}

func (h Host) editSettings(ctx context.Context, dir string, change func(*document) error) (changed bool, err error) {
	editor, err := edit.Open(ctx, dir)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	settings, err := editor.Read(h.Hook.File)
	if err != nil {
		return false, err
	}
	edited, err := h.editText(settings.Text, change)
	if err != nil {
		return false, fmt.Errorf("%s is left as it is: %w", filepath.Join(dir, settings.Path), err)
	}
	if edited == settings.Text {
		return false, nil
	}
	if edited == h.settings.empty && h.settings.hooksOnly {
		err = editor.Apply(ctx, edit.Plan{edit.Delete(settings)}, nil)
		editor.RemoveEmptyFolders(h.Hook.File)
		return err == nil, err
	}
	check := func() error { return h.checkSettings(editor, change) }
	err = editor.Apply(ctx, edit.Plan{edit.Replace(settings, edited)}, check)
	return err == nil, err
}

// checkSettings fails unless the settings on disk are valid, and change has no more to do in them.
func (h Host) checkSettings(editor *edit.Editor, change func(*document) error) error {
	settings, err := editor.Read(h.Hook.File)
	if err != nil {
		return err
	}
	again, err := h.editText(settings.Text, change)
	if err != nil {
		return fmt.Errorf("%s would not load after the edit: %w", h.Hook.File, err)
	}
	if again != settings.Text {
		return fmt.Errorf("%s would not hold the whole edit", h.Hook.File)
	}
	return nil
}

func (h Host) editText(src string, change func(*document) error) (string, error) {
	body := strings.TrimPrefix(src, "\uFEFF")
	d := &document{src: body, written: body}
	if strings.Trim(body, jsonSpace) == "" {
		d.src, d.written = h.settings.empty, h.settings.empty
	}
	if h.Hook.Comments {
		d.src = reading.BlankComments(d.src)
	}
	if decoded, _ := text.Decode([]byte(src)); decoded != body {
		return "", errors.New("it is not UTF-8; save it as UTF-8")
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(d.src), new(json.RawMessage))); ok {
		return "", fmt.Errorf("line %d is not valid JSON: %w", text.Line(d.src, max(int(syntax.Offset)-1, 0)), syntax)
	}
	if !d.is(d.root(), '{') {
		return "", errors.New("it is not a JSON object")
	}
	before := d.src
	if err := change(d); err != nil || d.src == before {
		return src, err
	}
	return src[:len(src)-len(body)] + d.written, nil
}

func (h Host) install(d *document) error {
	for _, e := range h.settings.entries {
		hooks, ok := d.member(d.root(), "hooks")
		if !ok {
			d.append(d.root(), "hooks", `{"`+e.event+`":[`+e.json+`]}`)
			continue
		}
		switch entries, ok := d.member(hooks, e.event); {
		case !d.is(hooks, '{'):
			return errors.New(`its "hooks" is not an object`)
		case !ok:
			d.append(hooks, e.event, "["+e.json+"]")
		case !d.is(entries, '['):
			return fmt.Errorf(`its "hooks.%s" is not a list`, e.event)
		case h.findOurs(d, entries) == nil:
			d.append(entries, "", e.json)
		}
	}
	return nil
}

// findOurs returns the way from an event's list to our first handler in it, as pairs of a
// container and its child that leads there.
func (h Host) findOurs(d *document, entries value) [][2]value {
	isOurs := func(handler value) bool {
		var line string
		v, ok := d.member(handler, h.settings.commandKey)
		return ok && json.Unmarshal([]byte(d.text(v)), &line) == nil && h.isCommand(line)
	}
	for _, e := range d.children(entries) {
		if !h.settings.grouped && isOurs(e) {
			return [][2]value{{entries, e}}
		}
		if handlers, ok := d.member(e, "hooks"); ok {
			if at := slices.IndexFunc(d.children(handlers), isOurs); at >= 0 {
				return [][2]value{{entries, e}, {handlers, d.children(handlers)[at]}}
			}
		}
	}
	return nil
}

// isCommand reports whether a command line runs the hook. Someone may have added a path or
// flags. As a part of a longer shell line it is theirs, and does not count.
func (h Host) isCommand(line string) bool {
	m := commandLine().FindStringSubmatch(line)
	return m != nil && m[1] == h.Name
}

var commandLine = lazy.Regexp(
	`^(?:[^;|&]*[\s/\\"'])?skillcue(?:\.exe)?["']?\s+hook\s+([\w-]+)(?:\s[^;|&]*)?(?:; exit 0)?$`)

func (h Host) uninstall(d *document) error {
	for h.removeOne(d) {
		continue
	}
	return nil
}

// removeOne removes a handler of ours, with each container that holds nothing else.
func (h Host) removeOne(d *document) bool {
	hooks, ok := d.member(d.root(), "hooks")
	if !ok {
		return false
	}
	for _, entries := range d.children(hooks) {
		way := h.findOurs(d, entries)
		if way == nil {
			continue
		}
		way = append([][2]value{{d.root(), hooks}, {hooks, entries}}, way...)
		last := len(way) - 1
		for last > 0 && len(d.children(way[last][0])) == 1 {
			last--
		}
		d.remove(way[last][0], way[last][1])
		return true
	}
	return false
}
