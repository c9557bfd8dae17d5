package mirror

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/internal/vfs"
)

// An Overlay is a project with changes that are only in memory. It is for one goroutine.
type Overlay struct {
	place
	// Files shows the changes. Whoever reads a path below Root from the disk does not see them.
	Files *vfs.FS

	looks map[string]look // the last of each profile
}

type look struct {
	view  *audit.View
	reads *vfs.FS
}

// Over returns an overlay with no changes yet. It shares what the options' cache knows, and never changes that.
func Over(project string, opts skillcue.Options) *Overlay {
	files := opts.Cache.Fork()
	return &Overlay{place{files.Real(project), project}, files, map[string]look{}}
}

// Options returns options that load the overlay as opts load the project.
func (o *Overlay) Options(opts skillcue.Options) skillcue.Options {
	opts.Cache = o.Files
	return o.place.Options(opts)
}

// LookAll is [audit.LookAll], but loads a profile again only if a change has touched what it read.
// Every call must give the same options, and the same profile for a name.
func (o *Overlay) LookAll(
	ctx context.Context, opts skillcue.Options, profiles ...skillcue.Profile,
) ([]*audit.View, error) {
	var views []*audit.View
	for _, profile := range profiles {
		if last, isKnown := o.looks[profile.Name]; !isKnown || last.reads.IsStale() {
			opts.Cache = o.Files.Traced()
			view, err := audit.Look(ctx, opts, profile)
			if err != nil {
				return nil, fmt.Errorf("profile %s: %w", profile.Name, err)
			}
			o.looks[profile.Name] = look{view, opts.Cache}
		}
		views = append(views, o.looks[profile.Name].view)
	}
	return views, nil
}

// Write puts a file in the overlay, by its path from the root.
func (o *Overlay) Write(path, text string) error {
	return o.Files.Write(filepath.Join(o.Root, path), text)
}

// Link makes a symbolic link.
func (o *Overlay) Link(path, target string) error {
	return o.Files.Link(filepath.Join(o.Root, path), filepath.FromSlash(target))
}

// Remove removes a file or a link, and the folders that it leaves empty.
func (o *Overlay) Remove(path string) error {
	o.Files.Remove(filepath.Join(o.Root, path))
	dir := filepath.Join(o.Root, filepath.Dir(path))
	if info, err := o.Files.Lstat(dir); err != nil || !info.IsDir() || dir == o.Root {
		return nil //nolint:nilerr // there is no folder to remove
	}
	if entries, err := o.Files.ReadDir(dir); err != nil || len(entries) > 0 {
		return err
	}
	return o.Remove(filepath.Dir(path))
}
