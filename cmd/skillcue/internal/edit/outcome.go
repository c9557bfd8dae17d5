package edit

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/vfs"
)

// An outcome is the project as a plan will leave it. All its paths are absolute, and
// those in its maps have no link above them.
type outcome struct {
	project string
	plan    Plan // with such paths
	gone    map[string]bool
	made    map[string]Node
	texts   map[string]string // of the files whose new text the plan gives
	flows   []flow
	disk    *vfs.FS // the project as it is now; nil while a plan is being written
}

// A flow is the way of one file's text to another place.
type flow struct {
	change   int    // its index in the plan
	from, to string // from is the name under which the text was found, and may be a link
	isMove   bool   // from goes
}

// newOutcome takes the real path of the project.
func newOutcome(disk *vfs.FS, project string, plan Plan) *outcome {
	o := &outcome{
		disk: disk, project: project, gone: map[string]bool{}, made: map[string]Node{}, texts: map[string]string{},
	}
	for _, c := range plan {
		c.from, c.to = o.locate(c.from), o.locate(c.to)
		if c.removes() {
			o.gone[c.from] = true
			delete(o.made, c.from)
		}
		for rel, n := range c.new {
			o.made[filepath.Join(c.to, rel)] = n
		}
		for dir := filepath.Dir(c.to); c.to != "" && !o.exists(dir); dir = filepath.Dir(dir) {
			o.made[dir] = Node{Mode: fs.ModeDir}
		}
		if c.to != "" && c.file != "" && !c.links() {
			o.texts[filepath.Join(c.to, c.file)] = c.after
		}
		o.plan = append(o.plan, c)
	}
	for i := range o.plan {
		o.addFlows(i)
	}
	return o
}

func (o *outcome) addFlows(i int) {
	switch c := o.plan[i]; {
	case c.into != "":
		o.flows = append(o.flows, flow{i, c.from, o.real(filepath.Join(o.project, c.into)), true})
	case c.moves():
		for _, rel := range c.old.Paths() {
			if !c.old[rel].Mode.IsDir() {
				o.flows = append(o.flows, flow{i, filepath.Join(c.from, rel), filepath.Join(c.to, rel), true})
			}
		}
	case c.to != "":
		for _, s := range c.sources {
			o.flows = append(o.flows, flow{i, o.locate(s.Path), c.to, false})
		}
	}
}

// locate takes a path from the project, and resolves the links above it.
func (o *outcome) locate(rel string) string {
	if rel == "" {
		return ""
	}
	dir, name := filepath.Split(filepath.Join(o.project, rel))
	return filepath.Join(o.real(dir), name)
}

// real resolves the links that will be in a path, as far as it will exist.
func (o *outcome) real(path string) string {
	const maxLinks = 40
	for range maxLinks {
		rel, inside := fspath.Rel(o.project, path)
		if !inside {
			return fspath.Real(path)
		}
		link, rest := o.firstLink(rel)
		if link == "" {
			break
		}
		n, _ := o.node(link)
		if !filepath.IsAbs(n.Link) {
			n.Link = filepath.Join(filepath.Dir(link), n.Link)
		}
		path = filepath.Join(n.Link, rest)
	}
	return filepath.Clean(path)
}

// firstLink returns the first link on a path from the project, and the part of the path below it.
func (o *outcome) firstLink(rel string) (link, rest string) {
	at := o.project
	for rest = rel; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		at = filepath.Join(at, name)
		if n, _ := o.node(at); n.Link != "" {
			return at, rest
		}
	}
	return "", ""
}

// node returns what will stand at a path that has no link above it. Only a new file has a digest.
func (o *outcome) node(path string) (Node, bool) {
	if n, isMade := o.made[path]; isMade {
		return n, true
	}
	for at := path; len(at) > len(o.project); at = filepath.Dir(at) {
		if o.gone[at] {
			return Node{}, false
		}
	}
	info, err := o.disk.Lstat(path)
	if err != nil {
		return Node{}, false
	}
	n := Node{Mode: info.Mode()}
	if info.Mode().Type() == fs.ModeSymlink {
		n.Link, _ = os.Readlink(path) // one that cannot be read leads nowhere
	}
	return n, true
}

func (o *outcome) exists(path string) bool {
	_, exists := o.node(path)
	return exists
}

// text returns what a file will hold, or "".
func (o *outcome) text(path string) string {
	path = o.real(path)
	if text, isGiven := o.texts[path]; isGiven || !o.exists(path) {
		return text
	}
	for _, f := range o.flows {
		if f.isMove && f.to == path && o.plan[f.change].moves() {
			return readText(f.from)
		}
	}
	return readText(path)
}

// readText returns what a regular file holds today, or "".
func readText(path string) string {
	const maxBytes = 64 << 20
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return ""
	}
	data, _ := os.ReadFile(path) // what cannot be read holds nothing for us
	return string(data)
}

// show returns a path as a message names it.
func (o *outcome) show(path string) string {
	if rel, inside := fspath.Rel(o.project, path); inside {
		return rel
	}
	return path
}
