package edit

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/markdown"
)

// keepReferences refuses a change that would break a link or an import that works today: one in
// a text that it brings to another folder, or one from elsewhere to a file that it removes.
func keepReferences(ctx context.Context, v *vetting) error {
	copies := map[string][]string{} // where each real path's text will stand too
	for _, f := range v.flows {
		copies[v.disk.Real(f.from)] = append(copies[v.disk.Real(f.from)], v.real(f.to))
	}
	for _, f := range v.flows {
		if isProse(f.from) {
			v.keepOwnReferences(f, copies)
		}
	}
	return v.keepTargets(ctx)
}

func (v *vetting) keepOwnReferences(f flow, copies map[string][]string) {
	before := readText(f.from)
	references := markdown.References(body(before))
	if len(references) == 0 {
		return
	}
	after := v.text(f.to)
	// A link to the folder or an import of the file brings no text with it.
	if lostLine(before, after) != "" {
		return
	}
	var reached []string
	for _, r := range markdown.References(decode(after)) {
		from := filepath.Dir(f.to)
		if r.IsImport {
			from = filepath.Dir(v.real(f.to))
		}
		reached = append(reached, v.real(filepath.Join(from, r.Path)))
	}
	for _, r := range references {
		target := v.disk.Real(filepath.Join(filepath.Dir(v.disk.Real(f.from)), r.Path))
		info, err := os.Stat(target)
		if err != nil {
			continue
		}
		standsIn := func(path string) bool {
			isTwin := filepath.Base(path) == filepath.Base(target) || r.Path == "." || r.Path == ".."
			return v.exists(path) && (path == target || slices.Contains(copies[target], path) ||
				isTwin && (info.IsDir() || v.text(path) == readText(target)))
		}
		if !slices.ContainsFunc(reached, standsIn) {
			v.refuse(f.change, f.from, "refers to %s, which would lead elsewhere from %s", r.Path, v.show(f.to))
		}
	}
}

// keepTargets reads the project's Markdown files and links, if the plan removes anything for good.
func (v *vetting) keepTargets(ctx context.Context) error {
	removers := map[string]int{}
	for i, c := range v.plan {
		if c.removes() && !v.exists(c.from) && filepath.Ext(c.from) != ".json" {
			removers[c.from] = i
		}
	}
	if len(removers) == 0 {
		return nil
	}
	check := func(referrer, target string) {
		if _, err := os.Stat(target); err != nil || v.exists(v.real(target)) {
			return
		}
		for _, path := range []string{target, v.disk.Real(target)} {
			for ; len(path) > len(v.project); path = filepath.Dir(path) {
				if i, isRemoved := removers[path]; isRemoved {
					v.refuse(i, path, "is named in %s, by a link or an import that would break; change that first",
						v.show(referrer))
				}
			}
		}
	}
	return filepath.WalkDir(v.project, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return ctx.Err() // what we cannot read, no agent of this user can
		case entry.IsDir() && slices.Contains([]string{".git", "node_modules", workFolder}, entry.Name()):
			return fs.SkipDir
		case entry.Type() == fs.ModeSymlink && !v.gone[path] && v.exists(path):
			check(path, path)
		case entry.Type().IsRegular() && isProse(path):
			// GitHub's "/" and Cursor's "mdc:" start a link at the project.
			up := "](./" + strings.Repeat("../", strings.Count(v.show(path), "/"))
			for _, r := range markdown.References(strings.NewReplacer("](/", up, "](mdc:", up).Replace(v.text(path))) {
				check(path, filepath.Join(filepath.Dir(path), r.Path))
			}
		}
		return ctx.Err()
	})
}
