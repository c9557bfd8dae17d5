package mcpserver

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/skill"
)

const mainFile = "SKILL.md"

// What the extension asks a skill to stay within.
const (
	maxFiles = 512
	maxBytes = 16 << 20
)

// A bundle is a skill as the extension shows it: a folder with a SKILL.md.
// Nothing is cached, so a digest is always that of what a read would return.
type bundle struct {
	skill  *skill.Skill
	name   string // as the Agent Skills format allows
	root   string // the URI's path to the folder; it ends in name
	limits skill.Limits
}

// A child is a file or a folder that is served.
type child struct {
	path  string
	isDir bool
	size  int64 // of a bundled file
}

// children lists a folder, sorted, and tells leftOut what it cannot serve. It alone
// decides what is served: listings, digests and reads all go by it.
func (b *bundle) children(dir string, leftOut func(name string, why error)) []child {
	var list []child
	if dir == "." {
		list = append(list, child{path: mainFile})
	}
	if b.skill.Files == nil {
		return list
	}
	entries, err := fs.ReadDir(b.skill.Files, dir)
	if err != nil {
		leftOut(dir, err)
	}
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		if isGitFolder(e.Name()) || strings.EqualFold(name, mainFile) {
			continue
		}
		switch info, err := fs.Stat(b.skill.Files, name); {
		case err != nil:
			leftOut(name, err)
		case info.IsDir() && !e.IsDir():
			leftOut(name, errors.New("it is a link to a folder"))
		default:
			list = append(list, child{path: name, isDir: info.IsDir(), size: info.Size()})
		}
	}
	slices.SortFunc(list, func(a, b child) int { return strings.Compare(a.path, b.path) })
	return list
}

// isGitFolder names what is never served: a skill may be a clone, and .git/config may hold a token.
func isGitFolder(name string) bool { return strings.EqualFold(name, ".git") }

func ignore(string, error) {}

// find returns what is served at a path.
func (b *bundle) find(name string) (child, bool) {
	at := child{path: ".", isDir: true}
	if name == at.path {
		return at, true
	}
	for segment := range strings.SplitSeq(name, "/") {
		if !at.isDir {
			return child{}, false
		}
		list, want := b.children(at.path, ignore), path.Join(at.path, segment)
		i := slices.IndexFunc(list, func(c child) bool { return c.path == want })
		if i < 0 {
			return child{}, false
		}
		at = list[i]
	}
	return at, true
}

// read returns the bytes of a file that find returned.
func (b *bundle) read(file child) ([]byte, error) {
	if file.path == mainFile {
		data, _, err := b.document()
		return data, err
	}
	limit := max(maxBytes, b.limits.FileBytes)
	if file.size > int64(limit) {
		return nil, fmt.Errorf("%s is over the limit of %d bytes; %s", file.path, limit, skill.Raise("file-bytes"))
	}
	return b.skill.ReadFile(file.path, limit)
}

// An entry is a skill in skills/list and skills/get.
type entry struct {
	URI         string          `json:"uri"`
	FrontMatter json.RawMessage `json:"frontmatter"`
	Resources   manifest        `json:"resources"`
}

// A manifest is every file of a skill. It is nil for one that is too large to list.
type manifest []digested

func (m manifest) MarshalJSON() ([]byte, error) {
	if m == nil {
		return json.Marshal("dynamic")
	}
	return json.Marshal([]digested(m))
}

type digested struct {
	URI    string `json:"uri"`
	Digest string `json:"digest"`
	Size   int    `json:"size"`
}

func (b *bundle) digest(name string, data []byte) digested {
	return digested{URI: b.uri(name), Digest: fmt.Sprintf("sha256:%x", sha256.Sum256(data)), Size: len(data)}
}

func (b *bundle) entry(warn func(string)) (entry, error) {
	main, head, err := b.document()
	if err != nil {
		return entry{}, err
	}
	e, source := entry{URI: b.uri(mainFile), FrontMatter: head}, cmp.Or(b.skill.Source, b.skill.Name)
	leftOut := func(name string, why error) { warn(fmt.Sprintf("%s: %s is not served: %v", source, name, why)) }
	files, ok := b.bundled(len(main), leftOut)
	if !ok {
		warn(fmt.Sprintf("%s: the skill is over %d files or %d MiB, so it is listed with no digests, "+
			"and a client may decline it", source, maxFiles, maxBytes>>20))
		return e, nil
	}
	e.Resources = manifest{b.digest(mainFile, main)}
	for _, file := range files {
		if data, err := b.read(file); err != nil {
			leftOut(file.path, err)
		} else {
			e.Resources = append(e.Resources, b.digest(file.path, data))
		}
	}
	return e, nil
}

// bundled returns the files beside a SKILL.md of mainSize bytes. It gives up as
// soon as the skill is over maxFiles or maxBytes, before any file is read.
func (b *bundle) bundled(mainSize int, leftOut func(string, error)) (files []child, ok bool) {
	total := int64(mainSize)
	for dirs := []string{"."}; len(dirs) > 0; dirs = dirs[1:] {
		for _, c := range b.children(dirs[0], leftOut) {
			if c.isDir {
				dirs = append(dirs, c.path)
			} else if c.path != mainFile {
				files, total = append(files, c), total+c.size
			}
		}
		if 1+len(files) > maxFiles || total > maxBytes {
			return nil, false
		}
	}
	return files, true
}
