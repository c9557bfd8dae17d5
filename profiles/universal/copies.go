package universal

import (
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// settle makes one rule of the copies that a project keeps for several agents, and keeps a
// sub-folder from repeating what the model has.
func settle(found, earlier []*parse.File) {
	type copyKey struct{ name, body string }
	first := map[copyKey]*parse.File{}
	dropImportedRules(found)
	for _, f := range found {
		s := &f.Skill
		if f.Origin.Below != "" && isBundled(f, earlier) {
			f.SetAside(skill.NotRead, "it is one of the files that are bundled with a skill")
			continue
		}
		if s.Format == skill.Instructions || s.Source == "" {
			dropIfAlwaysOn(f, earlier)
			continue
		}
		key := copyKey{s.Name, s.Body}
		if other := first[key]; other != nil {
			first[key] = merge(other, f)
		} else {
			first[key] = f
		}
		shareKey(f, earlier)
	}
}

// isBundled reports whether a sub-folder's file lies in the folder of a skill, other than
// one that is the whole project.
func isBundled(f *parse.File, earlier []*parse.File) bool {
	folder, project := f.Origin.Root.Real(), f.Origin.Cache.Real(f.Origin.Project)
	return slices.ContainsFunc(earlier, func(other *parse.File) bool {
		o := &other.Skill
		isSkill := o.Format == skill.AgentSkill && o.Dir != "" && len(o.Dir) <= len(folder)
		return isSkill && fspath.Within(o.Dir, folder) && !fspath.Within(o.Dir, project)
	})
}

// dropIfAlwaysOn drops a sub-folder's instruction file whose text is in every prompt of its models.
func dropIfAlwaysOn(f *parse.File, earlier []*parse.File) {
	for _, other := range earlier {
		o := &other.Skill
		if o.Kind != skill.Always {
			continue
		}
		sameModels := len(o.Vendors) == 0 || slices.Equal(o.Vendors, f.Skill.Vendors)
		sameBody := strings.TrimSpace(o.Body) == strings.TrimSpace(f.Skill.Body)
		if sameModels && len(f.Imports) == 0 && sameBody {
			f.DuplicateOf(other)
			return
		}
	}
}

// shareKey lets a package's copy of a rule fire only if the project's own has not.
func shareKey(f *parse.File, earlier []*parse.File) {
	for _, other := range earlier {
		if o := &other.Skill; o.Name == f.Skill.Name && o.Body == f.Skill.Body && other.Origin.Below == "" {
			if o.Kind == skill.Always {
				f.DuplicateOf(other)
			} else if f.Skill.RevealedAs == "" {
				f.Skill.Key = o.Key
			}
			return
		}
	}
}

// merge joins two files of one name and body, and returns the one that later copies join.
func merge(kept, added *parse.File) *parse.File {
	k, a := &kept.Skill, &added.Skill
	switch {
	case kept.Group == "" && k.Kind != skill.Always && a.Kind != skill.Always && k.Kind != a.Kind:
		return kept // a skill and a rule: the one is listed, and the other fires
	case k.Kind == skill.Always || a.Kind == skill.OnDemand && a.RevealedAs == "" && added.Group != "":
	case a.Kind == skill.Always || k.Kind == skill.OnDemand:
		kept.DuplicateOf(added)
		return added
	case k.Kind == skill.Path && a.Kind == skill.Path && k.Base == a.Base && k.Below == a.Below:
		k.Paths, k.TriggerBefore = union(k.Paths, a.Paths), union(k.TriggerBefore, a.TriggerBefore)
	default:
		return kept
	}
	added.DuplicateOf(kept)
	return kept
}

// union puts a list that takes matches back first, so that it takes none of the other's.
func union(a, b []string) []string {
	if slices.ContainsFunc(b, func(glob string) bool { return strings.HasPrefix(glob, "!") }) {
		a, b = b, a
	}
	isInA := func(glob string) bool { return slices.Contains(a, glob) }
	return append(slices.Clone(a), slices.DeleteFunc(slices.Clone(b), isInA)...)
}

// dropImportedRules counts once an always-on rule that an instruction file also imports.
func dropImportedRules(found []*parse.File) {
	imports := map[string]*parse.File{}
	for _, f := range found {
		if f.Rel == "" && f.Skill.Source != "" && f.Skill.Kind == skill.Always {
			imports[f.Node.Real()] = f
		}
	}
	for _, f := range found {
		isRule := f.Skill.Kind == skill.Always && f.Skill.Format != skill.Instructions
		if len(imports) > 0 && isRule && f.Rel != "" {
			if imported := imports[f.Node.Real()]; imported != nil {
				imported.DuplicateOf(f)
			}
		}
	}
}
