package loader

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/skillcue/skillcue/loader/reading"
)

func (layout Layout) check() error {
	if layout.Clash < FirstWins || layout.Clash > KeepTwins {
		return fmt.Errorf("the layout has the unknown rule for clashes %d", layout.Clash)
	}
	for i, pass := range layout.Passes {
		if err := pass.check(); err != nil {
			return fmt.Errorf("pass %d of the layout: %w", i+1, err)
		}
	}
	return nil
}

func (pass Pass) check() error {
	if slices.ContainsFunc(pass.Levels, func(l Level) bool { return l < Managed || l > Plugins }) {
		return errors.New("it has an unknown level")
	}
	for _, place := range pass.Places {
		switch {
		case place.Find == nil:
			return fmt.Errorf("the place %q has no finder", place.Path)
		case place.Read == nil:
			return fmt.Errorf("the place %q has no reader", place.Path)
		case min(place.Order, pass.Order) < ByPath || max(place.Order, pass.Order) > ByTitle:
			return fmt.Errorf("the place %q has an unknown order", place.Path)
		}
	}
	return nil
}

func (cfg Config) check() error {
	ids := map[string]bool{}
	workdir := Source{Path: cfg.Workdir}
	if cfg.OnlySources && cfg.Home == "" && filepath.IsAbs(cfg.Workdir) {
		workdir.FS = fstest.MapFS{} // it only starts paths, so it need not exist
	}
	for _, src := range slices.Concat([]Source{workdir}, cfg.Workspaces, cfg.Extras, cfg.Plugins) {
		if err := src.check(cfg.Cache); err != nil {
			return err
		}
		if src.id() != "" && ids[src.id()] {
			return fmt.Errorf("two sources have the id %q", src.id())
		}
		ids[src.id()] = true
	}
	return nil
}

func (src Source) check(files *Cache) error {
	if strings.ContainsAny(src.ID+src.Namespace, "/ \t\r\n") {
		return fmt.Errorf("the id %q or the namespace %q of a source holds a slash or a space", src.ID, src.Namespace)
	}
	if src.FS == nil && !filepath.IsAbs(src.Path) {
		return fmt.Errorf("folder %q is not an absolute path", src.Path)
	}
	info, err := rootOf(files, src).stat()
	if err != nil {
		return fmt.Errorf("cannot open folder %s: %w", cmp.Or(src.Path, "of a source"), reading.Cause(err))
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is a file, not a folder", src.Path)
	}
	return nil
}
