package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/text"
)

// SettingsFile is where a project's hooks are declared.
const SettingsFile = ".claude/settings.json"

// command has no path, since the settings are shared with everyone who clones the project.
const command = "skillcue hook claude-code"

// ourCommand also matches it after someone has added a path or flags, but not as
// part of a longer shell line, which is not ours to remove.
var ourCommand = regexp.MustCompile(`^(?:[^;|&]*[\s/\\"'])?skillcue(?:\.exe)?["']?\s+hook\s+claude-code(?:\s[^;|&]*)?$`)

// Install adds the hook to a project's settings, and reports whether they changed.
func Install(ctx context.Context, project string) (changed bool, err error) {
	return editSettings(ctx, project, install)
}

// Uninstall removes it.
func Uninstall(ctx context.Context, project string) (changed bool, err error) {
	return editSettings(ctx, project, uninstall)
}

func editSettings(ctx context.Context, project string, change func(*document) error) (changed bool, err error) {
	editor, err := edit.Open(ctx, project)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	settings, err := editor.Read(SettingsFile)
	if err != nil {
		return false, err
	}
	edited, err := editText(settings.Text, change)
	if err != nil {
		return false, fmt.Errorf("%s is left as it is: %w", filepath.Join(project, settings.Path), err)
	}
	if edited == settings.Text {
		return false, nil
	}
	err = editor.Apply(ctx, edit.Plan{edit.Replace(settings, edited)}, func() error { return checkSettings(editor, change) })
	return err == nil, err
}

// checkSettings fails unless the settings on disk are valid, and change has no more to do in them.
func checkSettings(editor *edit.Editor, change func(*document) error) error {
	settings, err := editor.Read(SettingsFile)
	if err != nil {
		return err
	}
	again, err := editText(settings.Text, change)
	if err != nil {
		return fmt.Errorf("%s would not load after the edit: %w", SettingsFile, err)
	}
	if again != settings.Text {
		return fmt.Errorf("%s would not hold the whole edit", SettingsFile)
	}
	return nil
}

func editText(src string, change func(*document) error) (string, error) {
	body := strings.TrimPrefix(src, "\uFEFF")
	d := &document{body}
	if strings.Trim(body, jsonSpace) == "" {
		d.src = "{}\n"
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
	return src[:len(src)-len(body)] + d.src, nil
}

func install(d *document) error {
	const handler = `"hooks":[{"type":"command","command":"` + command + `"}]`
	for _, event := range []string{sessionStart, promptSubmit, postToolUse} {
		group := "{" + handler + "}"
		if event == postToolUse {
			group = `{"matcher":"` + toolMatcher + `",` + handler + "}"
		}
		hooks, ok := d.member(d.root(), "hooks")
		if !ok {
			d.append(d.root(), "hooks", `{"`+event+`":[`+group+`]}`)
			continue
		}
		switch groups, ok := d.member(hooks, event); {
		case !d.is(hooks, '{'):
			return errors.New(`its "hooks" is not an object`)
		case !ok:
			d.append(hooks, event, "["+group+"]")
		case !d.is(groups, '['):
			return fmt.Errorf(`its "hooks.%s" is not a list`, event)
		case findOurs(d, groups) == nil:
			d.append(groups, "", group)
		}
	}
	return nil
}

// findOurs returns the way to our first handler in an event's groups: the group,
// its list of handlers, and the handler.
func findOurs(d *document, groups value) []value {
	for _, group := range d.children(groups) {
		handlers, ok := d.member(group, "hooks")
		if !ok {
			continue
		}
		for _, handler := range d.children(handlers) {
			var line string
			if v, ok := d.member(handler, "command"); ok && json.Unmarshal([]byte(d.text(v)), &line) == nil && ourCommand.MatchString(line) {
				return []value{group, handlers, handler}
			}
		}
	}
	return nil
}

func uninstall(d *document) error {
	for removeOne(d) {
		continue
	}
	return nil
}

// removeOne removes a handler of ours, with each container that holds nothing else.
func removeOne(d *document) bool {
	hooks, ok := d.member(d.root(), "hooks")
	if !ok {
		return false
	}
	for _, groups := range d.children(hooks) {
		way := findOurs(d, groups)
		if way == nil {
			continue
		}
		switch group, handlers, handler := way[0], way[1], way[2]; {
		case len(d.children(handlers)) > 1:
			d.remove(handlers, handler)
		case len(d.children(groups)) > 1:
			d.remove(groups, group)
		case len(d.children(hooks)) > 1:
			d.remove(hooks, groups)
		default:
			d.remove(d.root(), hooks)
		}
		return true
	}
	return false
}
