package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
)

// Install adds the hook to the settings in dir, or upgrades the one there, and reports whether they
// changed. It adds after all other hooks, since Codex forgets the approval of one that moves.
func (h Host) Install(ctx context.Context, dir string) (changed bool, err error) {
	return h.editSettings(ctx, dir, h.install)
}

// Uninstall removes it.
func (h Host) Uninstall(ctx context.Context, dir string) (changed bool, err error) {
	return h.editSettings(ctx, dir, h.uninstall)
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
