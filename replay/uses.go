package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
)

// Uses are a skill's recorded invocations, and the readings of its SKILL.md.
type Uses struct {
	ByModel int       `json:"by_model"` // or by a sub-agent
	ByUser  int       `json:"by_user"`
	Last    time.Time `json:"last,omitzero"`
}

func (u Uses) plus(other Uses) Uses {
	if other.Last.After(u.Last) {
		u.Last = other.Last
	}
	return Uses{u.ByModel + other.ByModel, u.ByUser + other.ByUser, u.Last}
}

// A Period is some conversations that record invocations.
type Period struct {
	Conversations int `json:"conversations"`
	// Days counts the dates from the first message to the last, in UTC. It is 0 if no time is recorded.
	Days int `json:"days"`
}

// A usage is what the transcripts record of uses. It names no skill of a project, so any project can be judged by it.
type usage struct {
	invoked  map[string]Uses // by name
	read     map[string]Uses // by the folder of the SKILL.md
	sessions []session

	roots   func() []string // of the project's checkouts
	workdir string
	places  map[string]place // by folder or its hash
}

// A session is a conversation that records invocations.
type session struct {
	agent       string
	first, last time.Time
	place
}

// A place says where a conversation was held.
type place struct{ isInProject, isOnThisMachine bool }

func newUsage(ctx context.Context, skills *skillcue.Skills) *usage {
	return &usage{
		invoked: map[string]Uses{}, read: map[string]Uses{}, places: map[string]place{}, workdir: skills.Workdir(),
		roots: sync.OnceValue(func() []string { return git.Worktrees(ctx, skills.Project()) }),
	}
}

func (u *usage) count(e *transcript.Event) {
	use := Uses{ByModel: 1, Last: e.Time}
	if e.ByUser {
		use = Uses{ByUser: 1, Last: e.Time}
	}
	if e.Kind == transcript.Invoke {
		u.invoked[e.Skill] = u.invoked[e.Skill].plus(use)
	} else if e.Agent != "" && e.ReadsSkill() {
		u.read[path.Dir(e.Path)] = u.read[path.Dir(e.Path)].plus(use)
	}
}

// extend takes a message of c.
func (u *usage) extend(c *conversation, e *transcript.Event) {
	if e.Agent == "" {
		return
	}
	if c.session == 0 {
		u.sessions = append(u.sessions, session{agent: e.Agent, first: e.Time, place: u.placeOf(e)})
		c.session = int32(len(u.sessions))
	}
	if s := &u.sessions[c.session-1]; e.Time.After(s.last) {
		s.first, s.last = cmp.Or(s.first, e.Time), e.Time
	}
}

func (u *usage) isElsewhere(e *transcript.Event) bool {
	return cmp.Or(e.Folder, e.FolderHash) != "" && !u.placeOf(e).isInProject
}

func (u *usage) placeOf(e *transcript.Event) place {
	key := cmp.Or(e.Folder, e.FolderHash)
	at, isKnown := u.places[key]
	if isKnown {
		return at
	}
	if filepath.IsAbs(e.Folder) {
		_, err := os.Stat(e.Folder)
		folder := fspath.Real(e.Folder)
		// A repository inside ours is another project.
		repository := git.Project(folder)
		holds := func(root string) bool {
			return root == repository || !git.IsRoot(repository) && fspath.Within(root, folder)
		}
		at = place{slices.ContainsFunc(u.roots(), holds), err == nil}
	} else {
		hasHash := func(dir string) bool { return fmt.Sprintf("%x", sha256.Sum256([]byte(dir))) == key }
		at.isInProject = hasHash(u.workdir) || slices.ContainsFunc(u.roots(), hasHash)
	}
	u.places[key] = at
	return at
}

// judge gives p's skills their uses, and the period in which one agent, or with "" any, could have used them.
func (u *usage) judge(ctx context.Context, p *project, agent string) {
	uses := u.byName(p)
	var files []string
	for _, t := range p.tallies {
		t.Uses = uses[t.Name]
		if t.needsModel && t.Source != "" && len(u.sessions) > 0 {
			files = append(files, fspath.Real(t.Source))
		}
	}
	added := git.Added(ctx, files)
	anywhere := lists.Keep(u.sessions, func(s session) bool { return agent == "" || s.agent == agent })
	// Another project's conversation cannot use this one's skills. From another machine, the folders say nothing.
	here := anywhere
	if slices.ContainsFunc(u.sessions, func(s session) bool { return s.isOnThisMachine || s.isInProject }) {
		here = lists.Keep(anywhere, func(s session) bool { return s.isInProject })
	}
	for _, t := range lists.Keep(p.tallies, func(t *tally) bool { return t.needsModel }) {
		sessions := here
		if !p.owns(t) {
			sessions = anywhere
		}
		since, isHeld := added[fspath.Real(t.Source)]
		if isHeld || t.Source == "" {
			t.Observed = periodSince(since, sessions)
		}
		t.isTooNew = len(sessions) > 0 && t.Observed.Conversations == 0
	}
}

// owns reports whether a skill is the project's, and not one that the user has in every project.
func (p *project) owns(t *tally) bool {
	isPersonal := strings.HasPrefix(string(t.ID), string(skill.LevelGlobal)+"/")
	return !isPersonal && fspath.Within(p.skills.Project(), t.Source)
}

// byName adds up the uses of p's skills. Skills of one name count as one, since settings turn them off together.
func (u *usage) byName(p *project) map[string]Uses {
	uses := map[string]Uses{}
	for name, use := range u.invoked {
		if t := p.named(name); t != nil {
			uses[t.Name] = uses[t.Name].plus(use)
		}
	}
	// The skill may have been elsewhere then, so a folder of its name in any folder of skills is its own.
	for folder, use := range u.read {
		isAmongSkills := strings.Contains(folder, "skills/")
		at := slices.IndexFunc(p.tallies, func(t *tally) bool {
			own := path.Dir(filepath.ToSlash(t.Source))
			return path.Base(own) == path.Base(folder) && (isAmongSkills || strings.HasSuffix(own, folder))
		})
		if at >= 0 {
			name := p.tallies[at].Name
			uses[name] = uses[name].plus(use)
		}
	}
	return uses
}

func periodSince(since time.Time, sessions []session) (period Period) {
	const day = 24 * time.Hour
	var first, last time.Time
	for _, s := range sessions {
		if !s.first.IsZero() && s.first.Before(since) {
			continue
		}
		period.Conversations++
		if first.IsZero() || !s.first.IsZero() && s.first.Before(first) {
			first = s.first
		}
		if s.last.After(last) {
			last = s.last
		}
	}
	if !first.IsZero() {
		period.Days = int(last.Truncate(day).Sub(first.Truncate(day))/day) + 1
	}
	return period
}

// useStatus is the status of a skill that the model chooses, where no chooser stood in for it.
func (t *tally) useStatus() Status {
	switch {
	case t.Uses != Uses{}:
		return Used
	case t.isTooNew:
		return TooNew
	case t.Observed.Conversations == 0:
		return NotMeasurable
	case t.Fires > 0:
		return Fired
	}
	return Unused
}
