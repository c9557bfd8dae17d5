package mcpserver

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

const scheme = "skill://"

// A shelf gives each skill its URI. It is sorted by root.
type shelf []*bundle

func newShelf(skills []*skill.Skill, limits skill.Limits) shelf {
	var all shelf
	owners := map[string]*bundle{}
	for _, s := range skills {
		b := &bundle{skill: s, name: specName(s), limits: limits}
		if owner := owners[b.name]; owner == nil || owner.skill.Name != b.name && s.Name == b.name {
			owners[b.name] = b
		}
		all = append(all, b)
	}
	for _, b := range all {
		// No name has a dot, so a namesake's root never lies inside another skill.
		b.root = b.name
		if owners[b.name] != b {
			b.root = "id." + fingerprint(b.skill) + "/" + b.name
		}
	}
	slices.SortFunc(all, func(a, b *bundle) int { return strings.Compare(a.root, b.root) })
	return all
}

// specName returns a name that the Agent Skills format allows.
func specName(s *skill.Skill) string {
	if name := s.DeclaredName; s.Format == skill.AgentSkill && name != "" && slug(name) == name {
		return name
	}
	return cmp.Or(slug(s.Name), slug(path.Base(string(s.ID))), "skill-"+fingerprint(s))
}

// slug keeps up to 64 of the lower-case ASCII letters and digits of name, with
// accents dropped and one hyphen for each run of anything else.
func slug(name string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			return r
		case 0x300 <= r && r <= 0x36f:
			return -1
		}
		return ' '
	}, strings.ToLower(norm.NFD.String(name)))
	joined := strings.Join(strings.Fields(plain), "-")
	return strings.TrimSuffix(joined[:min(len(joined), legacy.MaxName)], "-")
}

func fingerprint(s *skill.Skill) string {
	sum := sha256.Sum256([]byte(s.ID))
	return fmt.Sprintf("%x", sum[:6])
}

// uri returns the URI of a slash-separated path in the skill.
func (b *bundle) uri(name string) string {
	uri := scheme + b.root
	for segment := range strings.SplitSeq(name, "/") {
		uri += "/" + url.PathEscape(segment)
	}
	return uri
}

// search returns the index of the skill at root, or else of the first one after it.
func (sh shelf) search(root string) (int, bool) {
	return slices.BinarySearchFunc(sh, root, func(b *bundle, root string) int { return strings.Compare(b.root, root) })
}

// locate returns the skill that uri lies in, and the path within it: "." for the
// skill's own folder. A dot segment is refused, encoded or not, rather than resolved.
func (sh shelf) locate(uri string) (b *bundle, name string, ok bool) {
	rest, ok := strings.CutPrefix(uri, scheme)
	decoded, err := url.PathUnescape(rest)
	if !ok || err != nil || strings.ContainsAny(rest, "?#") || !fs.ValidPath(decoded) ||
		strings.Count(decoded, "/") != strings.Count(rest, "/") {
		return nil, "", false
	}
	segments := strings.SplitN(decoded, "/", 3)
	for n := 1; n <= min(2, len(segments)); n++ {
		if at, found := sh.search(path.Join(segments[:n]...)); found {
			return sh[at], cmp.Or(path.Join(segments[n:]...), "."), true
		}
	}
	return nil, "", false
}
