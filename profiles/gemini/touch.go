package gemini

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/trigger"
)

// A router lets only a read that succeeds count, by the real path of its file.
type router struct {
	files      *loader.Cache
	workdir    string
	workspaces []workspace // the working folder first
	ignored    *trigger.PathRule
}

func newRouter(setup *profiles.Setup) *router {
	ignored, faults := reading.IgnoreFile(setup.Workdir.Join(".geminiignore"))
	setup.Diagnostics = append(setup.Diagnostics, faults...)
	r := &router{files: setup.Files, workdir: setup.Workdir.Path(), ignored: ignored}
	for _, folder := range append([]parse.Node{setup.Workdir}, setup.Workspaces...) {
		r.workspaces = append(r.workspaces, workspace{folder.Path(), folder.Real()})
	}
	return r
}

type workspace struct{ path, real string }

func (r *router) Route(ctx context.Context, touch *inject.Touch) {
	file := r.files.Real(touch.Path)
	info, err := r.files.Stat(file)
	at := slices.IndexFunc(r.workspaces, func(w workspace) bool { return fspath.Within(w.real, file) })
	switch {
	case touch.Shell:
		touch.Ignored = "Gemini does not look at what a shell command reads"
	case err != nil:
		touch.Ignored = "the file does not exist, so Gemini's read fails"
	case at < 0:
		touch.Ignored = "Gemini reads nothing outside its workspace"
	}
	if touch.Ignored != "" {
		return
	}
	w := r.workspaces[at]
	rel := fspath.From(w.real, file)
	folder := filepath.Join(w.path, rel)
	if !info.IsDir() {
		folder = filepath.Dir(folder)
	}
	touch.Folders = reading.FoldersBetween(r.files, w.path, folder, r.workdir)
	if at == 0 && len(touch.Folders) > 0 {
		touch.Ignored = r.whyUnreadable(ctx, rel)
	}
}

// whyUnreadable takes a path from the working folder.
func (r *router) whyUnreadable(ctx context.Context, rel string) string {
	if reading.InModules(rel) {
		return "Gemini reads nothing in node_modules"
	}
	if _, matches := r.ignored.Match(rel); matches {
		return ".geminiignore keeps Gemini from reading it"
	}
	if r.files != nil || gitRoot(r.workdir) == "" {
		return ""
	}
	if _, err := git.Run(ctx, r.workdir, "check-ignore", "-q", "--no-index", "--", "./"+rel); err == nil {
		return ".gitignore keeps Gemini from reading it"
	}
	return ""
}
