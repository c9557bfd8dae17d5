// Package migrate moves skills from .openhands/skills and .openhands/microagents
// to .agents/skills, in a form that OpenHands loads.
//
// It holds no model of either agent: a skill moves only if the openhands and
// universal profiles both load the new file as universal loads the old one.
package migrate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/skill"
)

// Folder is where skills move to.
const Folder = ".agents/skills"

// A Plan is what a migration would do. Its paths are slash-separated and relative
// to the working folder.
type Plan struct {
	Moves []*Move `json:"moves"`
	Left  []Left  `json:"left"`
	// Elsewhere are the old folders of parent folders and of home, as absolute paths.
	Elsewhere []string `json:"elsewhere"`

	opts  skillcue.Options // with the real path of the working folder
	named []string         // the real folders that the project names as extra sources
}

// A Move is one file, or one folder with a SKILL.md and all else in it.
type Move struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Changes []string `json:"changes"` // to the skill's file, in words
	Diff    string   `json:"diff"`    // the same as a unified diff; empty if its text stays
	// Copied is set if To already holds it all, so that only From is left to remove.
	Copied bool `json:"copied"`

	from, to string // absolute
	file     string // the skill's file within the trees
	old, new edit.Tree
	change   edit.Change
	*conversion
}

// Left is something that stays in an old folder.
type Left struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// New plans the migration of the working folder's own old folders, and changes
// nothing. Of opts it uses Workdir, Home, Managed, AllowOutsideLinks and Limits,
// and it moves nothing out of Sources. No move harms one of the agents, which if nil are
// those that the project's files are named for.
func New(ctx context.Context, opts skillcue.Options, agents ...skillcue.Profile) (*Plan, error) {
	root, err := filepath.Abs(opts.Workdir)
	if err != nil {
		return nil, err
	}
	p := &Plan{Moves: []*Move{}, Left: []Left{}, opts: skillcue.Options{
		Workdir: fspath.Real(root), Home: opts.Home, Managed: opts.Managed,
		AllowOutsideLinks: opts.AllowOutsideLinks, Limits: opts.Limits.WithDefaults(),
	}}
	for _, source := range opts.Sources {
		p.named = append(p.named, fspath.Real(source.Path))
	}
	s, err := p.survey(ctx)
	if err != nil {
		return nil, err
	}
	for _, source := range s.sources {
		m, err := p.plan(ctx, s, source)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			p.leave(source, err)
		default:
			p.Moves = append(p.Moves, m)
		}
	}
	change := func(m *Move) edit.Change { return m.change }
	refuse := func(m *Move, why error) { p.leave(m.source(), why) }
	p.Moves, err = edit.Sift(ctx, p.opts.Workdir, nil, p.Moves, change, refuse)
	if err != nil {
		return nil, err
	}
	if err := p.leaveHarmful(ctx, agents); err != nil {
		return nil, err
	}
	slices.SortStableFunc(p.Left, func(a, b Left) int { return strings.Compare(a.Path, b.Path) })
	return p, nil
}

func (p *Plan) abs(rel string) string { return filepath.Join(p.opts.Workdir, rel) }

// show writes a path in the working folder relative to it.
func (p *Plan) show(path string) string {
	if rel, inside := fspath.Rel(p.opts.Workdir, path); inside {
		return rel
	}
	return filepath.ToSlash(path)
}

func (p *Plan) leave(path string, why error) {
	reason := strings.ReplaceAll(why.Error(), p.opts.Workdir+string(filepath.Separator), "")
	p.Left = append(p.Left, Left{Path: p.show(path), Reason: reason})
}

func (p *Plan) load(ctx context.Context, profile skillcue.Profile) (*skillcue.Skills, error) {
	opts := p.opts
	opts.Profile = profile
	return skillcue.Open(ctx, opts)
}

// plan returns the move of the skill file at source, or why there can be none.
func (p *Plan) plan(ctx context.Context, s *survey, source string) (*Move, error) {
	if err := s.unusable[source]; err != nil {
		return nil, err
	}
	if target := fspath.Real(source); target != source {
		return nil, fmt.Errorf("it is reached through a link, and is really %s; move the link yourself", target)
	}
	data, err := os.ReadFile(source) // the loader has read it, so it is a regular file within the limit
	if err != nil {
		return nil, err
	}
	rel, _ := filepath.Rel(s.folderOf(source), source)
	c, err := convert(ctx, filepath.ToSlash(rel), data, p.opts.Limits)
	if err != nil {
		return nil, err
	}
	target := filepath.Join(p.abs(Folder), c.rel)
	m := &Move{conversion: c, from: source, to: target, file: ".", Changes: append([]string{}, c.changes...)}
	if c.want.Format == skill.AgentSkill {
		m.from, m.to, m.file = filepath.Dir(source), filepath.Dir(target), filepath.Base(source)
	}
	m.From, m.To = p.show(m.from), p.show(m.to)
	m.old, err = edit.ReadTree(m.from)
	if err != nil {
		return nil, err
	}
	if m.old[m.file].Digest != sha256.Sum256(data) {
		return nil, fmt.Errorf("it %w", edit.ErrChanged)
	}
	m.change = edit.Move(m.From, m.To, m.old).WithText(m.file, c.before, c.after)
	m.new, m.Diff = m.change.Result(), m.change.Diff()
	if err := p.checkReferences(s, m); err != nil {
		return nil, err
	}
	if err := p.checkTarget(s, m); err != nil {
		return nil, err
	}
	return m, p.checkName(s, m)
}

func (m *Move) source() string { return filepath.Join(m.from, m.file) }
func (m *Move) target() string { return filepath.Join(m.to, m.file) }
