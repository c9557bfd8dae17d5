package edit

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Plan is a list of changes that are kept or taken back together. Making one
// changes nothing on disk.
type Plan []Change

// Then returns a plan that makes the changes of next after all of its own, removals
// included. It is for a change that needs the place of something that goes.
func (p Plan) Then(next ...Change) Plan {
	first := 0
	if len(p) > 0 {
		first = p[len(p)-1].stage + 1
	}
	p = slices.Clip(p)
	for _, c := range next {
		c.stage += first
		p = append(p, c)
	}
	return p
}

// Diff shows the texts that the plan changes as a unified diff.
func (p Plan) Diff() string {
	var b strings.Builder
	for _, c := range p {
		b.WriteString(c.Diff())
	}
	return b.String()
}

// A Change turns what the plan read at one path into what it wants at another, or
// at the same one. Paths are slash-separated and relative to the project.
type Change struct {
	from, to string // from is empty if nothing was there, and to if nothing will be
	old, new Tree
	// file is the one node of new whose text is given. Other files are copied from the old tree.
	file          string
	before, after string

	sources []Source // of an output that is made or discarded
	into    string   // the file that takes over the text of a removed one
	stage   int
}

// A Source is a file whose text an output copies, imports or links to.
type Source struct {
	Path string
	Text string // as the plan read it; not needed to discard an output
}

// Create makes a file, and the folders above it. Nothing may be in its place.
func Create(path, text string) Change {
	return Change{to: path, new: Tree{".": {Mode: 0o644}}}.WithText(".", "", text)
}

// Link makes a symbolic link. The target is relative to the link's folder, and must
// lead to a place that the editor may write.
func Link(at, target string) Change {
	target = path.Clean(target) // ".." after a link would lead elsewhere than it reads
	link := Node{Mode: fs.ModeSymlink, Link: filepath.FromSlash(target)}
	return Change{to: at, new: Tree{".": link}, file: ".", after: target + "\n"}
}

// From names the files that a new file or link stands for.
func (c Change) From(sources ...Source) Change {
	c.sources = sources
	return c
}

// WithMode gives a new file its permissions.
func (c Change) WithMode(mode fs.FileMode) Change {
	c.new = Tree{".": {Mode: mode, Digest: c.new["."].Digest}}
	return c
}

// Replace gives a file that [Editor.Read] returned a new text. The file keeps its
// permissions, and is created if it was missing.
func Replace(f File, text string) Change {
	if f.tree == nil {
		return Create(f.Path, text)
	}
	return Change{from: f.Path, to: f.Path, old: f.tree, new: f.tree}.WithText(".", f.Text, text)
}

// Rename is [Replace] that also gives the file a new path, if that differs.
func Rename(f File, path, text string) Change {
	c := Replace(f, text)
	c.to = path
	return c
}

// Move moves the file or folder that was read as old. If to already holds all of
// it, as after an interrupted move, only the original is removed.
func Move(from, to string, old Tree) Change {
	return Change{from: from, to: to, old: old, new: old}
}

// Merge removes a file whose text will stand in the file into, once the plan is carried out.
func Merge(f File, into string) Change {
	c := Delete(f)
	c.into = into
	return c
}

// Discard removes an output that was read as old: a link, or a file that was made from sources.
func Discard(path string, old Tree, sources ...Source) Change {
	return Change{from: path, old: old, sources: sources}
}

// Delete removes a JSON file of settings or records, in which nothing is left.
func Delete(f File) Change { return Change{from: f.Path, old: f.tree, file: ".", before: f.Text} }

// WithText returns a move that also gives one file of its tree the text after.
// The diff shows before as that file's old text.
func (c Change) WithText(file, before, after string) Change {
	c.file, c.before, c.after = file, before, after
	c.new = maps.Clone(c.new)
	c.new[file] = Node{Mode: c.new[file].Mode, Digest: sha256.Sum256([]byte(after))}
	return c
}

// Result returns what the change leaves at its new path.
func (c Change) Result() Tree { return maps.Clone(c.new) }

// Written returns the file of a [Replace] as that leaves it, for a later change of the same plan.
func (c Change) Written() File { return File{Path: c.to, Text: c.after, tree: c.new} }

// Diff shows the change of text as a unified diff. It is empty if no text is changed,
// as in a plain move or a removal.
func (c Change) Diff() string {
	label := func(root string) string {
		if root == "" {
			return "/dev/null"
		}
		return path.Join(root, c.file)
	}
	return udiff.Unified(label(c.from), label(c.to), c.before, c.after)
}

func (c Change) replaces() bool { return c.from == c.to }
func (c Change) removes() bool  { return c.from != "" && !c.replaces() }
func (c Change) moves() bool    { return c.removes() && c.to != "" }
func (c Change) discards() bool { return c.to == "" && c.file == "" }
func (c Change) links() bool    { return c.from == "" && c.new["."].Link != "" }
