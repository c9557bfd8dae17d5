package loader

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// A Search is one look at one place, as a [Finder] sees it. The files that it
// returns have not been read yet. The finder may name them, or keep them from loading.
type Search struct {
	scan   *scan
	access *access
	place  *Place
	at     node
	origin *parse.Origin
	found  []*entry
}

func (s *scan) accessAt(l level) *access {
	return &access{ctx: s.ctx, roots: s.roots, dependencies: s.dependencies, level: l}
}

func (a *access) origin(root, place node) *parse.Origin {
	return &parse.Origin{
		Level: a.level.name, Root: a.handle(root), Place: a.handle(place), Below: a.level.below,
		Workdir: a.above[0], Project: a.project.path, Home: a.Home, Limits: a.Limits, Cache: place.files,
	}
}

// find runs the finder of a place that starts at from.
func (s *scan) find(a *access, from node, place *Place) []*entry {
	at := from.at(place.Path)
	if place.Else != "" {
		s.dependOn(at)
		if info, err := at.stat(); absent(err) || err == nil && !info.IsDir() {
			s.searched = append(s.searched, at.path)
			at = from.at(place.Else)
		}
	}
	s.searched = append(s.searched, at.path)
	search := &Search{scan: s, access: a, place: place, at: at, origin: a.origin(a.level.root, at)}
	search.origin.Format, search.origin.ByName = place.Format, findsByName(place.Find)
	place.Find.Find(search)
	return search.found
}

// findsByName reports whether a finder looks for a few files, and not through a folder of skills.
func findsByName(finder Finder) bool {
	_, isOneFile := finder.(OneFile)
	_, wantsNames := finder.(NameFinder)
	return isOneFile || wantsNames
}

func (s *Search) level() level { return s.access.level }

// idPath returns the path of the place in its level, as ids hold it.
func (s *Search) idPath() string {
	if filepath.IsAbs(s.place.Path) {
		return fspath.From(s.level().root.path, s.at.path)
	}
	return s.place.Path
}

// Origin says where the search is. Its Place may not exist.
func (s *Search) Origin() *parse.Origin { return s.origin }

// Add adds the file at a slash-separated path from the place. It returns nil if
// nothing, or a folder, is there. An empty format is the place's.
func (s *Search) Add(rel string, format skill.Format) *parse.File {
	file := s.at.join(rel)
	info, err := file.lstat()
	if err != nil || info.IsDir() {
		s.scan.dependOn(file)
		return nil
	}
	dir := file.parent().resolvedFully()
	s.scan.dependOn(dir.join(info.Name()))
	format = cmp.Or(format, s.place.Format, skill.Plain)
	return s.addChild(dir, path.Clean(rel), fs.FileInfoToDirEntry(info), format).File
}

// In searches another place, whose Path starts at this one, and adds its files. They
// have that place's reader and base, or this one's if it has none. They are sorted by
// its order, before they are read, and then with this place's files,
// and a fault of a whole folder reaches all of those.
func (s *Search) In(place Place) []*parse.File {
	if place.Find == nil || s.scan.ctx.Err() != nil {
		return nil
	}
	if place.Read == nil {
		place.Read = s.place.Read
	}
	place.Base = cmp.Or(place.Base, s.place.Base)
	place.Path = s.pathInLevel(place.Path)
	if place.Else != "" {
		place.Else = s.pathInLevel(place.Else)
	}
	found := s.scan.find(s.access, s.level().root, &place)
	sortEntries(found, place.Order)
	s.found = append(s.found, found...)
	return filesOf(found)
}

func (s *Search) pathInLevel(rel string) string {
	if rel == "" || rel == "." || filepath.IsAbs(rel) {
		return cmp.Or(strings.TrimPrefix(rel, "."), s.place.Path)
	}
	return path.Join(s.place.Path, rel)
}

// Wanted returns the entries of the place's folder that the finder wants, sorted by
// name; see [NameFinder]. A later call costs the same in a folder of any size.
func (s *Search) Wanted() []fs.DirEntry {
	children, _ := s.scan.listings.of(s.at)
	return slices.DeleteFunc(slices.Clone(children), func(c fs.DirEntry) bool { return !s.place.wants(c.Name()) })
}
