package transcript

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/lazy"
)

// relative returns a recorded path as seen from root. Both come from another
// machine, so this one's rules for paths do not apply.
func relative(root, name string) (rel string, outside bool) {
	windows := activity.HasDrive(root) || activity.HasDrive(name) || strings.HasPrefix(root, `\\`)
	if windows {
		root, name = strings.ReplaceAll(root, `\`, "/"), strings.ReplaceAll(name, `\`, "/")
	}
	name = path.Clean(name)
	if !path.IsAbs(name) && !activity.HasDrive(name) {
		return name, name == ".." || strings.HasPrefix(name, "../")
	}
	if root == "" {
		return name, true
	}
	prefix := strings.TrimSuffix(path.Clean(root), "/") + "/"
	start := (name + "/")[:min(len(prefix), len(name)+1)]
	if start != prefix && (!windows || !strings.EqualFold(start, prefix)) {
		return name, true
	}
	return cmp.Or(name[min(len(prefix), len(name)):], "."), false
}

// worktree matches the folders in which agents make worktrees of a project.
var worktree = lazy.Regexp(`^(?:\.[\w-]+/|\.)worktrees/[^/]+/`)

// locate returns a touched path as the project's rules see it.
func locate(root, name string) (rel string, outside bool) {
	rel, outside = relative(root, name)
	if strings.Contains(rel, "worktrees/") {
		rel = worktree().ReplaceAllString(rel, "")
	}
	return rel, outside
}

// folderWithHash returns the folder above a path that has a SHA-256, or "".
func folderWithHash(hash, name string) string {
	for end := len(name); hash != "" && end > 0; end = strings.LastIndexAny(name[:end], `/\`) {
		if fmt.Sprintf("%x", sha256.Sum256([]byte(name[:end]))) == hash {
			return name[:end]
		}
	}
	return ""
}
