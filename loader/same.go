package loader

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/skillcue/skillcue/skill"
)

// maxVisits bounds the sub-folders that [Set.Same] looks in again.
const maxVisits = 256

// visits are the sub-folders that a set was asked about. It remembers what git ignores in them.
type visits struct {
	mu   sync.Mutex
	dirs []string // one more than maxVisits stands for too many
	tree bool     // it was asked about all of them at once
}

func (v *visits) add(dir string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(v.dirs) <= maxVisits && !slices.Contains(v.dirs, dir) {
		v.dirs = append(v.dirs, dir)
	}
}

func (v *visits) addTree() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.tree = true
}

func (v *visits) all() (dirs []string, tree bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.dirs, v.tree
}

// Same reports whether set still shows the files as fresh does, which was loaded later with
// the same layout and configuration. When in doubt it reports false.
func (set *Set) Same(ctx context.Context, fresh *Set) bool {
	dirs, tree := set.visits.all()
	samePlaces := set.Project() == fresh.Project() && slices.Equal(set.Searched(), fresh.Searched()) &&
		slices.Equal(set.Dependencies(), fresh.Dependencies())
	sameFiles := set.nestedAt == fresh.nestedAt && maps.Equal(set.digests, fresh.digests) &&
		sameInventory(set.inventory, fresh.inventory)
	if !samePlaces || !sameFiles || len(dirs) > maxVisits {
		return false
	}
	agree := func(look func(*Set) (skill.Inventory, error)) bool {
		old, oldErr := look(set)
		now, nowErr := look(fresh)
		return oldErr == nil && nowErr == nil && sameInventory(old, now)
	}
	for _, dir := range dirs {
		if !agree(func(s *Set) (skill.Inventory, error) { return s.Nested(ctx, dir) }) {
			return false
		}
	}
	if tree && !agree(func(s *Set) (skill.Inventory, error) { return s.Tree(ctx) }) {
		return false
	}
	old, now := set.roots.git, fresh.roots.git
	return isSubset(&old.known, &now.known) && isSubset(&old.untracked, &now.untracked)
}

// sameInventory leaves out the answers of git that each skill's bundle remembers.
func sameInventory(a, b skill.Inventory) bool {
	plain := func(s skill.Skill) skill.Skill {
		if files, ok := s.Files.(bundle); ok {
			files.git, files.mounted = nil, nil
			s.Files = files
		}
		return s
	}
	same := func(a, b *skill.Skill) bool { return reflect.DeepEqual(plain(*a), plain(*b)) }
	return slices.EqualFunc(a.Skills, b.Skills, same) &&
		reflect.DeepEqual(a.Skipped, b.Skipped) && reflect.DeepEqual(a.Diagnostics, b.Diagnostics)
}

func isSubset(part, whole *sync.Map) bool {
	for key, answer := range part.Range {
		if other, _ := whole.Load(key); other != answer {
			return false
		}
	}
	return true
}
