package git

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
)

// Committed returns the content that HEAD has for each of the absolute paths. A file that HEAD
// lacks is left out, and so is every file where git cannot say.
func Committed(ctx context.Context, paths []string) map[string]string {
	held := map[string]string{}
	for root, rels := range byRepository(paths) {
		var asked []string
		var input strings.Builder
		for _, rel := range rels {
			if !strings.ContainsAny(rel, "\r\n") {
				asked = append(asked, rel)
				input.WriteString("HEAD:" + rel + "\n")
			}
		}
		out, _ := runWith(ctx, root, input.String(), "cat-file", "--batch=%(objecttype) %(objectsize)")
		rest := string(out)
		for _, rel := range asked {
			header, after, _ := strings.Cut(rest, "\n")
			rest = after
			kind, digits, _ := strings.Cut(header, " ")
			size, err := strconv.Atoi(digits)
			if err != nil || size >= len(rest) {
				continue // the header says that it is missing
			}
			if kind == "blob" {
				held[filepath.Join(root, rel)] = rest[:size]
			}
			rest = rest[size+1:]
		}
	}
	return held
}

// Holds reports whether the repository at dir has a file with exactly this content, in any revision.
func Holds(ctx context.Context, dir, content string) bool {
	id, err := runWith(ctx, dir, content, "hash-object", "--stdin")
	if err == nil {
		_, err = Run(ctx, dir, "cat-file", "-e", strings.TrimSpace(string(id)))
	}
	return err == nil
}

// TracksBelow reports whether git's index has a file at or below the path rel of the folder dir.
func TracksBelow(ctx context.Context, dir, rel string) bool {
	out, _ := Run(ctx, dir, "ls-files", "-z", "--", ":(literal,icase)"+rel) // outside a repository, nothing is tracked
	return len(out) > 0
}

// ChecksOutLinks reports false where core.symlinks is off, so that git writes a link as a text file.
func ChecksOutLinks(ctx context.Context, dir string) bool {
	out, _ := Run(ctx, dir, "config", "--type=bool", "--get", "core.symlinks") // it fails if the key is not set
	return strings.TrimSpace(string(out)) != "false"
}

// TrackedLinks returns the absolute paths below dir that git's index has as links.
func TrackedLinks(ctx context.Context, dir string) map[string]bool {
	links := map[string]bool{}
	out, _ := Run(ctx, dir, "ls-files", "--stage", "-z") // outside a repository, nothing is tracked
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if _, rel, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "120000 ") {
			links[filepath.Join(dir, rel)] = true
		}
	}
	return links
}
