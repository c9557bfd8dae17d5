package syncer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/compare"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/syncfile"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A Move takes a text to the place that the agents share, where no addition can serve them all.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`

	original string // the bytes of From
	text     string // what To gains
}

// tryMoves fills in the moves that are proved to help. With the option set it leaves the trial after them.
func (t *trial) tryMoves(ctx context.Context, plan *Plan) error {
	moves := t.candidateMoves()
	if len(moves) == 0 {
		return nil
	}
	moved := *t
	err := moved.takeBack(t.outputs)
	for _, m := range moves {
		old, _ := os.ReadFile(filepath.Join(t.Root, m.To)) // it may be new
		err = errors.Join(err, moved.Write(m.To, m.appendedTo(string(old))), moved.Remove(m.From))
	}
	if err := errors.Join(err, moved.rebase(ctx)); err != nil {
		return err
	}
	if err := moved.addAll(ctx); err != nil {
		return err
	}
	if moved.isBetterThan(t, moves) {
		plan.Moves, plan.IsMoving = moves, t.opts.Move
	}
	if plan.IsMoving {
		*t = moved
	}
	return nil
}

// isBetterThan reports whether every agent has each moved text once, and no less of the others.
func (t *trial) isBetterThan(before *trial, moves []Move) bool {
	for i, audit := range t.audits {
		now := bySource(audit)
		for _, had := range before.audits[i].Deliveries {
			at := slices.IndexFunc(moves, func(m Move) bool { return m.From == t.rel(had.Source) })
			if at >= 0 {
				had.Source = filepath.Join(t.Root, moves[at].To)
			}
			has, isThere := now[had.Source]
			if had.Verdict != compare.Lost && (!isThere || has.IsWorse(had) && has.Verdict != compare.Cut) {
				return false
			}
		}
	}
	return true
}

func (t *trial) candidateMoves() (moves []Move) {
	lacked, doubled := map[string]bool{}, map[string]bool{}
	for _, audit := range t.audits {
		for _, d := range audit.Deliveries {
			lacked[d.Source] = lacked[d.Source] || d.Verdict == compare.Lost && !d.ByHook && (!d.Faulty || d.Code == skill.CodeNotRead)
			for _, carrier := range d.Carriers {
				doubled[carrier] = doubled[carrier] || d.Verdict == compare.Twice
			}
		}
	}
	shared := t.sharedFile()
	for _, s := range t.singleFiles() {
		m := Move{From: t.rel(s.Source), To: shared, text: strings.TrimSpace(text.LF(s.Body)) + "\n"}
		if s.Kind == skill.OnDemand {
			m.To, m.text = path.Join(legacy.Places()[0].Path, specName(s), "SKILL.md"), asSkill(s, "")
		}
		now, _ := syncfile.ReadEntry(t.Root, m.From) // a link has no text, and is not moved
		there, _ := syncfile.ReadEntry(t.Root, m.To)
		m.original = now.Text
		isHalfMoved := (doubled[s.Source] && s.Format != skill.Instructions || s.Kind == skill.OnDemand) && strings.Contains(text.LF(there.Text), m.text)
		fits := s.Kind == skill.Always && there.Link == "" || s.Kind == skill.OnDemand && s.Description != "" && (there.Text == "" || isHalfMoved)
		if (lacked[s.Source] || isHalfMoved) && fits && now.Text != "" && m.From != m.To {
			moves = append(moves, m)
		}
	}
	return moves
}

// singleFiles returns the rules at the top of the project that people wrote, also those that
// another of their name hides. A file that is read only as an import is not among them.
func (t *trial) singleFiles() (files []*skill.Skill) {
	seen := map[string]bool{}
	for _, o := range t.outputs {
		seen[o.Path] = true
	}
	for _, v := range append([]*compare.View{t.base}, t.views...) {
		for _, s := range v.Inventory.Skills {
			rel := t.rel(s.Source)
			isRule := isOutputPath(rel) || rel == ".cursorrules" || rel == legacy.CopilotFile
			if !seen[rel] && isRule && s.Format != skill.AgentSkill && s.Format != skill.Command && t.folderOf(s) == "." {
				files = append(files, s)
			}
			seen[rel] = true
		}
	}
	return files
}

// sharedFile returns the instruction file at the top that the others stand for.
func (t *trial) sharedFile() string {
	for _, name := range []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"} {
		file := filepath.Join(t.Root, name)
		if slices.ContainsFunc(t.base.Inventory.Skills, func(s *skill.Skill) bool { return s.Source == file }) {
			return t.rel(fspath.Real(file))
		}
	}
	return "AGENTS.md"
}

// appendedTo returns old with the moved text at its end, unless it has that already.
func (m Move) appendedTo(old string) string {
	newline := frontmatter.Newline(old)
	switch {
	case strings.Contains(text.LF(old), m.text):
		return old
	case old != "" && !strings.HasSuffix(old, "\n"):
		old += newline + newline
	case old != "":
		old += newline
	}
	return old + strings.ReplaceAll(m.text, "\n", newline)
}

// move writes the moved texts, and only then removes their old files.
func (p *Plan) move(ctx context.Context, editor *edit.Editor) error {
	if !p.IsMoving {
		return nil
	}
	var changes edit.Plan
	gained := map[string][]Move{}
	for _, m := range p.Moves {
		from, err := editor.Read(m.From)
		if err != nil {
			return err
		}
		if from.Text != m.original {
			return fmt.Errorf("%s %w", m.From, edit.ErrChanged)
		}
		changes = append(changes, edit.RemoveFile(from))
		gained[m.To] = append(gained[m.To], m)
	}
	for _, path := range slices.Sorted(maps.Keys(gained)) {
		to, err := editor.Read(path)
		if err != nil {
			return err
		}
		if !utf8.ValidString(to.Text) {
			return fmt.Errorf("%s is not UTF-8, so nothing can be added to it; run skillcue lint --fix first", path)
		}
		whole := to.Text
		for _, m := range gained[path] {
			whole = m.appendedTo(whole)
		}
		changes = append(changes, edit.Replace(to, whole))
	}
	return editor.Apply(ctx, changes, nil)
}
