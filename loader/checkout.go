package loader

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/skill"
)

// This file reports what a checkout leaves incomplete: links and submodules.

// maxLinkBytes is the longest target that a link can have.
const maxLinkBytes = 4096

// linkTarget returns the text of a file if all of it is a relative path that exists,
// which is how git writes a link where it cannot make one.
func linkTarget(file node, data []byte) (target string, ok bool) {
	line := bytes.TrimRight(data, "\r\n")
	if len(line) == 0 || len(data) > maxLinkBytes || bytes.ContainsAny(line, "\n\x00") || filepath.IsAbs(string(line)) {
		return "", false
	}
	target = string(line)
	info, err := file.parent().join(target).stat()
	// One word that happens to name a folder is more likely a text.
	return target, err == nil && (!info.IsDir() || strings.Contains(target, "/") || filepath.Ext(file.path) == "")
}

func linkAsText(path, target string) skill.Diagnostic {
	return skill.Diagnostic{
		Path: path, Line: 1, Code: skill.CodeLinkAsText, Severity: skill.Warning,
		Message: "this is a link that git checked out as text, so an agent gets only the path " + target,
		Remedy:  "set core.symlinks to true and check it out again, or replace it with a copy",
	}
}

// warnOfLinkAsText makes that the first note of a file that has been read.
func warnOfLinkAsText(e *entry) bool {
	target, ok := linkTarget(e.file, e.Data)
	if ok {
		e.Notes = append([]skill.Diagnostic{linkAsText(e.Skill.Source, target)}, e.Notes...)
	}
	return ok
}

// addIfLinkAsText reports a file that stands where a folder was expected.
func (w *walker) addIfLinkAsText(file node, rel string) bool {
	data, err := file.readFile(maxLinkBytes)
	target, ok := linkTarget(file, data)
	if err != nil || !ok {
		return false
	}
	w.addFolder(file, rel).Skipped = &skill.Skipped{Reason: skill.NotRead, Cause: linkAsText(file.path, target)}
	return true
}

// addIfSubmodule reports an empty folder that is a submodule.
func (w *walker) addIfSubmodule(dir node, rel string) {
	if !dir.OnDisk() {
		return
	}
	root := git.Project(dir.real)
	if _, err := onDisk(dir.files, filepath.Join(root, ".gitmodules")).stat(); err != nil {
		return
	}
	// This fails if there is no submodule.
	out, _ := w.scan.git.run(w.scan.ctx, root, "config", "-z", "--file", ".gitmodules", "--get-regexp", `\.path$`)
	if strings.Contains(string(out), "\n"+fspath.From(root, dir.real)+"\x00") {
		w.addFolder(dir, rel).PassOver("run git submodule update --init",
			"the folder is a submodule that is not checked out")
	}
}
