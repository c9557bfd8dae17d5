package loader

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// Unread returns the project's files that look like a skill or a rule to some agent and
// are not in found, each with the reason why the layout does not come across it. It
// walks the whole project, nested repositories included, and opens no file.
func (set *Set) Unread(ctx context.Context, found skill.Inventory) []skill.Skipped {
	w := set.roots
	if w.OnlySources {
		return nil
	}
	met := make(map[string]bool, len(found.Skills)+len(found.Skipped))
	for _, s := range found.Skills {
		met[s.Source] = true
	}
	for _, s := range found.Skipped {
		met[s.Source] = true
	}
	realPaths := sync.OnceValue(func() map[string]string { return w.realPathsOf(found.Skills) })
	reasons := map[[2]string]string{}
	why := func(like lookalike) string {
		key := [2]string{like.holder, like.place}
		if reasons[key] == "" {
			reasons[key] = w.whyUnread(ctx, like)
		}
		return reasons[key]
	}
	var unread []skill.Skipped
	for _, like := range w.lookalikes(ctx) {
		if met[like.file] {
			continue
		}
		skipped := skill.Skipped{Name: like.name, Source: like.file, Reason: skill.NotRead}
		skipped.Cause.Path = like.file
		skipped.Winner = realPaths()[w.Cache.Real(like.file)]
		if skipped.Winner != "" {
			skipped.Reason, skipped.Cause.Message = skill.Duplicate, "it is the same as "+skipped.Winner
		} else {
			skipped.Cause.Message = why(like)
		}
		unread = append(unread, skipped)
	}
	return unread
}

// lookalikes walks the project. What it finds does not depend on the layout.
func (w *roots) lookalikes(ctx context.Context) []lookalike {
	type lookalikesKey string
	return memo.Get(w.Cache.Current(), lookalikesKey(w.above[0]), func() (all []lookalike) {
		visit := func(dir string, entry fs.DirEntry) (descend bool) {
			file := filepath.Join(dir, entry.Name())
			if entry.IsDir() {
				_, absence := w.Cache.Lstat(filepath.Join(file, ".git"))
				return absence != nil || w.Cache.Mounted() != nil || !git.IsLinkedWorktree(file)
			}
			if like, ok := lookalikeAt(fspath.From(w.project.path, file)); ok {
				like.file = file
				all = append(all, like)
			}
			return false
		}
		w.walk(ctx, w.project.path, mayLookAlike, func(dir string, entry fs.DirEntry) bool {
			if entry.IsDir() && w.gitEntry < 0 && isToolFolder(entry.Name()) {
				w.walk(ctx, filepath.Join(dir, entry.Name()), mayLookAlike, visit)
			}
			return visit(dir, entry)
		})
		return all
	})
}

func (w *roots) realPathsOf(skills []*skill.Skill) map[string]string {
	sources := map[string]string{}
	for _, s := range slices.Backward(skills) {
		sources[w.Cache.Real(s.Source)] = s.Source
	}
	return sources
}

var knownPlaces = sync.OnceValue(legacy.Places)

func isToolFolder(name string) bool {
	return slices.ContainsFunc(knownPlaces(), func(p legacy.Place) bool { return strings.HasPrefix(p.Path, name+"/") })
}

// A lookalike is a file whose path makes it a skill or a rule to some agent.
type lookalike struct {
	file, name string
	// place is the known folder or instruction file by which it is one, and holder the
	// folder that has that place, from the project. Both are empty for a file on its own.
	place, holder string
}

func mayLookAlike(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return extension == ".md" || extension == legacy.CursorSuffix || name == ".cursorrules"
}

func lookalikeAt(rel string) (lookalike, bool) {
	base := path.Base(rel)
	if !mayLookAlike(base) {
		return lookalike{}, false
	}
	like := lookalike{name: strings.TrimSuffix(strings.TrimSuffix(base, legacy.CopilotSuffix), path.Ext(base))}
	if isSkillFile(base) {
		like.name = path.Base(path.Dir(rel))
	}
	for _, place := range knownPlaces() {
		holder, inner, ok := strings.Cut("/"+rel, "/"+place.Path+"/")
		// The other files in a skill's folder are its own.
		bundled := place.Format == skill.AgentSkill && strings.Contains(inner, "/") && !isSkillFile(base)
		isNamedSo := strings.HasSuffix(strings.ToLower(base), place.Suffix) && !strings.EqualFold(base, "README.md")
		if ok && isNamedSo && !bundled {
			like.place, like.holder = place.Path, strings.TrimPrefix(holder, "/")
			return like, true
		}
	}
	for _, file := range legacy.AllInstructionFiles() {
		if holder, ok := strings.CutSuffix("/"+rel, "/"+file); ok {
			like.place, like.holder = file, strings.TrimPrefix(holder, "/")
			like.name = cmp.Or(strings.ToLower(like.name), base)
			return like, true
		}
	}
	return like, isSkillFile(base) || legacy.RuleFormat(base) != ""
}

func (w *roots) whyUnread(ctx context.Context, like lookalike) string {
	var folders []string // the places of the layout in a project
	reads, nests := false, false
	for _, pass := range w.layout.Passes {
		below := slices.Contains(pass.Levels, Touched) || slices.Contains(pass.Levels, Subfolders)
		if !below && !slices.ContainsFunc(pass.Levels, func(l Level) bool { return l >= Workdir && l <= Ancestors }) {
			continue
		}
		for _, place := range pass.Places {
			byName := path.Clean(place.Path) == path.Dir(like.place) && place.wants(path.Base(like.place))
			same := byName || place.Path == like.place && like.place != ""
			reads, nests = reads || same, nests || same && below
			if !findsByName(place.Find) && filepath.IsLocal(place.Path) && !slices.Contains(folders, place.Path) {
				folders = append(folders, place.Path)
			}
		}
	}
	holder := filepath.Join(w.project.path, like.holder)
	switch above := slices.Contains(w.above, holder); {
	case like.place == "":
		return "it is in none of the folders that this agent searches: " + phrase.List(folders, 3)
	case !reads && path.Ext(path.Base(like.place)) != "":
		return "this agent does not read " + like.place
	case !reads:
		return fmt.Sprintf("this agent does not read %s, but %s", like.place, phrase.List(folders, 3))
	case above && holder != w.above[0]:
		return fmt.Sprintf("started in the working folder, this agent does not read the %s of %s", like.place, holder)
	case above:
		return "this agent passes over a file of that name, or at that depth, in " + like.place
	case !nests || !fspath.Within(w.above[0], holder):
		return fmt.Sprintf("this agent reads the %s of %s only when it is started there", like.place, like.holder)
	case w.Cache.Mounted() != nil:
	case w.ignoresFolder(ctx, like.holder):
		return "git ignores its folder"
	case git.Project(holder) != git.Project(w.project.path) && git.IsRoot(git.Project(holder)):
		return "it is in a nested repository, " + git.Project(holder)
	}
	return "git ignores it, it is in a hidden folder, or it is bundled with a skill"
}

func (w *roots) ignoresFolder(ctx context.Context, dir string) bool {
	ignored, _ := w.git.ignores(ctx, w.project.path, dir+"/") // with no answer, another reason is given
	return ignored
}
