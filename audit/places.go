package audit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A place is where a file stands: its agent's folder, or else the file itself.
type place struct {
	path string
	// isNested is set if path is in a sub-folder, and isSingle for a single file in a folder of skills.
	isNested, isSingle bool
}

func (p place) String() string {
	switch {
	case p.isNested:
		return "a sub-folder's " + p.path
	case p.isSingle:
		return "single files in " + p.path
	}
	return p.path
}

var knownPlaces = sync.OnceValue(legacy.Places)

func (v *View) placeOf(source string) place {
	rel, inside := fspath.Rel(v.Project(), source)
	if !inside {
		return place{path: source}
	}
	name := path.Base(rel)
	for _, known := range knownPlaces() {
		above, _, found := strings.Cut("/"+rel, "/"+known.Path+"/")
		if found {
			isNested := above != "" && filepath.Join(v.Project(), above) != v.Workdir()
			isSingle := known.Format == skill.AgentSkill && !strings.EqualFold(name, "SKILL.md")
			return place{known.Path, isNested, isSingle && !isNested}
		}
	}
	if _, isInstructions := legacy.InstructionName(name); isInstructions && name != rel && rel[0] != '.' {
		return place{path: name, isNested: filepath.Dir(source) != v.Workdir()}
	}
	return place{path: rel}
}

// placesOf names where several files stand.
func (v *View) placesOf(carriers []*content) string {
	var names []string
	for _, c := range carriers {
		names = append(names, v.placeOf(c.Source).String())
	}
	if len(slices.Compact(slices.Clone(names))) > 1 {
		return phrase.List(names, 3)
	}
	shared := v.placeOf(carriers[0].Source)
	shared.isSingle = false
	return "several files of " + shared.String()
}
