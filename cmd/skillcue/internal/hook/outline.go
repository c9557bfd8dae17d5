package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/atomicfile"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// An outline is what an earlier call loaded, cut down to names and triggers. Most events
// fire nothing, and it shows that without reading a skill. It never supplies a text: when
// anything may fire, or any file has changed, the skills are loaded in full.
type outline struct {
	Skills  []stub `json:"skills"`
	Opening string `json:"opening"` // see [openingDigest]

	// The outline holds while all these are as they were.
	Project   string            `json:"project"`
	Variables map[string]string `json:"variables"`
	Files     stamp             `json:"files"`
}

// A stub is the part of a skill that can make it fire. It leaves out what can only hold one back.
type stub struct {
	Name     string     `json:"name"`
	Kind     skill.Kind `json:"kind"`
	Aliases  []string   `json:"aliases,omitempty"`
	Keywords []string   `json:"keywords,omitempty"`
	Patterns []string   `json:"patterns,omitempty"`
	Paths    []string   `json:"paths,omitempty"`
	Base     string     `json:"base,omitempty"`
	Before   []string   `json:"before,omitempty"`
	File     string     `json:"file,omitempty"` // with Before, its key in a [keySet]
}

// outlineFile returns where the outline for the turn's options is kept, or "".
func (t *turn) outlineFile() string {
	dir, err := stateDir(t.cfg)
	if err != nil {
		return ""
	}
	opts := t.opts
	opts.Profile, opts.Getenv = skillcue.Profile{}, nil
	home, _ := os.UserHomeDir() // the loader also goes on without one
	// An option that prints as an address changes the name, which only costs a full load.
	key := fmt.Sprintf("%q %q %q %t %v", t.start, t.model, home, t.opts.Getenv == nil, opts)
	return filepath.Join(dir, digest(key)+".outline")
}

// readOutline returns nil if there is none that still holds.
func (t *turn) readOutline(file string) *outline {
	var o outline
	data, err := os.ReadFile(file)
	if err != nil || json.Unmarshal(data, &o) != nil || !o.Files.holds() {
		return nil
	}
	for name, value := range o.Variables {
		if t.opts.Getenv == nil || t.opts.Getenv(name) != value {
			return nil
		}
	}
	return &o
}

// isQuiet reports whether a full load would surely add nothing. The real engine plays the
// event on the stubs, and looks in the touched sub-folders as it always does.
func (t *turn) isQuiet(ctx context.Context, o *outline) bool {
	if t.kind == calling {
		return t.holdsNothing(ctx, o)
	}
	m := t.memory
	if m.Open && m.Opening != o.Opening || m.Restoring || len(m.Revealers) > 0 || len(m.Unplayed) >= maxUnplayed {
		return false
	}
	stubs := lists.Keep(o.Skills, func(s stub) bool { return t.typed != "" || s.Kind == skill.Path })
	quiet := true
	skills, err := t.openStubs(ctx, stubs, func(*parse.File) { quiet = false })
	if err != nil || skills.Project() != o.Project {
		return false
	}
	trial := *t
	trial.memory = m.clone()
	trial.cfg.Warn = func(string) { quiet = false }
	fired, err := trial.fired(ctx, skills, skills.NewConversation())
	return err == nil && len(fired) == 0 && quiet
}

// holdsNothing is isQuiet for a call that is about to run.
func (t *turn) holdsNothing(ctx context.Context, o *outline) bool {
	m := t.memory
	stubs := lists.Keep(o.Skills, func(s stub) bool {
		return s.Before != nil && (!m.Has[s.File] || m.Held != nil && m.Held.Skills[s.File])
	})
	quiet := true
	skills, err := t.openStubs(ctx, stubs, func(f *parse.File) { quiet = quiet && len(f.Skill.TriggerBefore) == 0 })
	if err != nil || skills.Project() != o.Project {
		return false
	}
	conv := skills.NewConversation()
	if t.revealAgain(ctx, conv) != nil {
		return false
	}
	hold, err := conv.Before(ctx, t.calls...)
	return err == nil && len(hold.Matches)+len(hold.Diagnostics) == 0 && quiet
}

// openStubs loads no file but those of the sub-folders that a conversation touches, and tells onNested of each.
func (t *turn) openStubs(ctx context.Context, stubs []stub, onNested func(*parse.File)) (*skillcue.Skills, error) {
	opts := t.universalOptions()
	opts.Sources, opts.Plugins, opts.Disabled, opts.Skills = nil, nil, nil, skillsOf(stubs)
	layout := &opts.Profile.Layout
	isUntouched := func(p loader.Pass) bool { return !slices.Contains(p.Levels, loader.Touched) }
	layout.Passes = slices.DeleteFunc(layout.Passes, isUntouched)
	layout.Clash = loader.KeepTwins
	layout.Settle = func(found, _ []*parse.File) {
		for _, f := range found {
			if f.Origin.Below != "" {
				onNested(f)
			}
		}
	}
	return skillcue.Open(ctx, opts)
}

func skillsOf(stubs []stub) []skill.Skill {
	skills := make([]skill.Skill, len(stubs))
	for i, s := range stubs {
		skills[i] = skill.Skill{
			ID: skill.ID(strconv.Itoa(i)), Name: s.Name, Kind: s.Kind, Aliases: s.Aliases, Body: text.Ellipsis,
			Triggers: s.Keywords, TriggerPatterns: s.Patterns, TriggerScope: string(trigger.ScopeAll),
			Paths: s.Paths, Base: s.Base, TriggerBefore: s.Before,
		}
	}
	return skills
}

// A recording collects what a full load depends on.
type recording struct {
	began     time.Time
	variables map[string]string
}

// record makes the loads of a turn leave a recording.
func (t *turn) record() *recording {
	r := &recording{began: time.Now(), variables: map[string]string{}}
	if getenv := t.opts.Getenv; getenv != nil {
		var mu sync.Mutex
		t.opts.Getenv = func(name string) string {
			mu.Lock()
			defer mu.Unlock()
			r.variables[name] = getenv(name)
			return r.variables[name]
		}
	}
	return r
}

// save writes an outline of skills to file, if it can later be told whether that still
// holds. personal is the other load that led to them.
func (r *recording) save(file string, skills, personal *skillcue.Skills) {
	program, err := os.Executable()
	if err != nil || !canStamp || skills.DependsOnGit() || personal.DependsOnGit() {
		return
	}
	own := []string{program, filepath.Join(skills.Project(), syncfile.Name)}
	files, ok := stampOf(slices.Concat(own, pathsOf(skills), pathsOf(personal)), r.began)
	if !ok {
		return
	}
	loaded := skills.Loaded().Skills
	o := outline{Opening: openingDigest(loaded, nil), Project: skills.Project(), Variables: r.variables, Files: files}
	for _, s := range loaded {
		st := stub{Name: s.Name, Kind: s.Kind, Aliases: s.Aliases, Keywords: s.Triggers, Patterns: s.TriggerPatterns}
		if s.Kind == skill.Path {
			st.Paths, st.Base = s.Paths, s.Base
		}
		if len(s.TriggerBefore) > 0 {
			st.Before, st.Base, st.File = s.TriggerBefore, s.Base, fileKey(s.Source)
		}
		o.Skills = append(o.Skills, st)
	}
	if data, err := json.Marshal(o); err == nil {
		_ = atomicfile.Replace(file, data, 0o600) // without it, the next call loads in full
	}
}

// pathsOf returns every path that a load has looked at.
func pathsOf(skills *skillcue.Skills) []string {
	paths := skills.Dependencies()
	for _, s := range skills.Loaded().Skills {
		paths = append(paths, s.Source)
	}
	for _, s := range skills.Loaded().Skipped {
		paths = append(paths, s.Source)
	}
	return paths
}
