package syncer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

// A Move takes a text to the place that the agents share, where no addition can serve them all.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`

	from, to edit.File
	text     string // what To gains
	isMerged bool   // To has other texts too
}

// tryMoves fills in the moves that are proved to help. With the option set it leaves the trial after them.
func (t *trial) tryMoves(ctx context.Context, plan *Plan) error {
	moves, err := t.permittedMoves(ctx, t.candidateMoves())
	if err != nil || len(moves) == 0 {
		return err
	}
	moved, tried := *t, []Move(nil)
	moved.prior = t.outputs
	// A skill that finds no room must not hold back the always-on rules.
	for _, some := range [][]Move{moves, lists.Keep(moves, func(m Move) bool { return m.isMerged })} {
		if len(some) == 0 || len(some) == len(tried) {
			break
		}
		if err := moved.move(ctx, tried, some); err != nil {
			return err
		}
		tried = some
		if !t.acceptsMoves(&moved, some) {
			continue
		}
		plan.Moves, plan.IsMoving = some, t.opts.Move
		if plan.IsMoving {
			maps.Insert(t.obstacles, maps.All(moved.obstacles))
			moved.obstacles = t.obstacles
			*t = moved
			plan.moving = t.changesOf(some)
		}
		break
	}
	return nil
}

// move takes back the moves that were tried before, carries out others, and adds what is then lacking.
func (t *trial) move(ctx context.Context, tried, moves []Move) error {
	err := t.takeBack(t.outputs)
	for _, m := range tried {
		if !m.isMerged {
			err = errors.Join(err, t.Remove(m.To), t.Write(m.From, m.from.Text))
		}
	}
	t.pending = nil
	for _, m := range moves {
		t.pending = append(t.pending, edit.Create(m.To, textAfter(moves, m.To)))
		err = errors.Join(err, t.Write(m.To, textAfter(moves, m.To)), t.Remove(m.From))
	}
	if err := errors.Join(err, t.rebase(ctx)); err != nil {
		return err
	}
	return t.addAll(ctx)
}

// acceptsMoves reports whether the moves harm no agent. It notes what they mend, or why they are not made.
func (t *trial) acceptsMoves(moved *trial, moves []Move) bool {
	renamed := map[string]string{}
	for _, m := range moves {
		renamed[filepath.Join(t.Root, m.From)] = filepath.Join(t.Root, m.To)
	}
	harms := t.harms(moved.audits, renamed)
	t.metByMoves = map[need]bool{}
	for i, a := range t.audits {
		now := bySource(moved.audits[i])
		for _, d := range a.Deliveries {
			key, to := need{a.Agent, t.rel(d.Source)}, cmp.Or(renamed[d.Source], d.Source)
			switch left := moved.obstacles[need{a.Agent, t.rel(to)}]; {
			case len(harms) == 0 && ends(d, now[to]):
				t.metByMoves[key] = true
			case len(harms) == 0 && left.why != "":
				t.obstacles[key] = left
			case len(harms) > 0 && to != d.Source:
				t.obstacles[key] = t.obstacleOf(harms[0], "a move")
			}
		}
	}
	return len(harms) == 0
}

func (t *trial) candidateMoves() (moves []Move) {
	lacked, doubled := map[string]bool{}, map[string]bool{}
	for _, a := range t.audits {
		for _, d := range a.Deliveries {
			lacked[d.Source] = lacked[d.Source] || isUnread(d) && !d.ByHook
			for _, carrier := range d.Carriers {
				doubled[carrier] = doubled[carrier] || d.Verdict == audit.Twice
			}
		}
	}
	shared := t.sharedFile()
	for _, s := range t.singleFiles() {
		m, ok := t.moveOf(s, shared)
		isHalfMoved := ok && (doubled[s.Source] && s.Format != skill.Instructions || !m.isMerged) && m.isIn(m.to.Text)
		if isHalfMoved || ok && lacked[s.Source] && (m.isMerged || m.to.Text == "") {
			moves = append(moves, m)
		}
	}
	return moves
}

// moveOf returns the move of an always-on rule to the shared file, or of a described one to a skill's folder.
func (t *trial) moveOf(s *skill.Skill, shared string) (m Move, ok bool) {
	m = Move{From: t.rel(s.Source), To: shared, isMerged: s.Kind == skill.Always}
	if !m.isMerged {
		m.To = path.Join(legacy.Places()[0].Path, specName(s), "SKILL.md")
	}
	isForModel := s.Kind == skill.OnDemand && s.Description != "" && !s.DisableModelInvocation
	isForCalls := s.Line("trigger-before") > 0 // an agent that does not know the key may call it always-on
	if m.From == m.To || isForCalls || t.isOff(m.From) || !m.isMerged && !isForModel {
		return m, false
	}
	var errFrom, errTo error
	m.from, errFrom = edit.Peek(t.ledger.project, m.From)
	m.to = edit.File{Path: m.To}
	isOurs := func(name string) bool { return t.ledger.found[name].state == untouched }
	if !isOurs(m.To) && t.ledger.ourLinkAbove(m.To) == "" { // an output goes before the move
		m.to, errTo = edit.Peek(t.ledger.project, m.To)
	}
	// A link is not moved, and nothing is moved through one or into an edited output.
	isDirect := m.from.Path == m.From && m.to.Path == m.To && t.ledger.isOurs(m.To) == isOurs(m.To)
	notes, isScoped := notesOf(m.from.Text, !m.isMerged)
	m.text = t.bodyAt(m.To, s) + "\n"
	if !m.isMerged {
		m.text = asSkill(s, notes, t.bodyAt(m.To, s))
	} else if notes != nil {
		head := "From " + m.From + ":\n" + strings.Join(notes, "\n")
		m.text = "<!-- " + strings.ReplaceAll(head, "-->", "- ->") + " -->\n" + m.text
	}
	return m, errFrom == nil && errTo == nil && isDirect && !isScoped && canGrow(m.to.Text)
}

// canGrow reports whether a paragraph at the end of a file would be read as one, and not as a part of
// a code block or a comment that was left open.
func canGrow(file string) bool {
	code := markdown.Code(file + "\n\nMore.")
	isInCode := len(code) > 0 && code[len(code)-1].End > len(file)+len("\n\n")
	return utf8.ValidString(file) && !isInCode && strings.LastIndex(file, "\n<!--") <= strings.LastIndex(file, "-->")
}

// saysNothing matches the lines of front matter whose meaning the place of a moved text has too.
var saysNothing = lazy.Regexp(`^(?:alwaysApply: *\w+|applyTo: *["']?\*\*(?:/\*)?["']?|` +
	`(?:globs|description): *(?:""|''|\[\])?)?\s*$`)

// notesOf returns the lines of a rule's front matter that a move has to carry along as comments.
// isScoped is set if one of them keeps the rule from some agent, which no comment can do.
func notesOf(src string, keepsDescription bool) (notes []string, isScoped bool) {
	src, _ = text.Decode([]byte(src)) // the loader has read it
	head, _ := frontmatter.Locate(src)
	_, isScoped = head.Field("excludeAgent")
	block := src[head.Start:head.End]
	if field, ok := head.Field("description"); ok && keepsDescription {
		comments := frontmatter.BlockComments(src[field.Start:field.End])
		block = src[head.Start:field.Start] + strings.Join(append(comments, ""), "\n") + src[field.End:head.End]
	}
	for line := range strings.Lines(block) {
		if !saysNothing().MatchString(line) {
			notes = append(notes, strings.TrimPrefix(strings.TrimSpace(line), "# "))
		}
	}
	return notes, isScoped
}

// permittedMoves leaves out the moves that the editor would refuse.
func (t *trial) permittedMoves(ctx context.Context, moves []Move) ([]Move, error) {
	// Our outputs go first, so that their links to a moved file are not in its way.
	var outputs edit.Plan
	for name, o := range t.ledger.found {
		if o.state == untouched {
			outputs = append(outputs, edit.Discard(name, o.tree))
		}
	}
	for len(moves) > 0 {
		changes := t.changesOf(moves)
		refusals, err := edit.Vet(ctx, t.ledger.project, outputs.Then(changes...))
		if err != nil {
			return nil, err
		}
		ignored, err := t.ignored(ctx, lists.Map(moves, func(m Move) string { return m.To }))
		if err != nil {
			return nil, err
		}
		var permitted []Move
		for i, m := range moves {
			why := refusals[len(outputs)+i]
			if m.isMerged {
				why = cmp.Or(why, refusals[len(outputs)+len(moves)])
			}
			refusal := ignored[m.To]
			if why != nil {
				refusal = obstacle{why: "it cannot be moved: " + why.Error()}
			}
			if refusal.why == "" {
				permitted = append(permitted, m)
				continue
			}
			for agent := range t.audits {
				t.obstruct(agent, Output{From: []string{m.From}}, refusal, true)
			}
		}
		if len(permitted) == len(moves) {
			break
		}
		moves = permitted
	}
	return moves, nil
}

// changesOf returns one change for each move, and then one for the shared file if that gains any text.
func (t *trial) changesOf(moves []Move) (changes edit.Plan) {
	var shared edit.File
	var merged []string
	for _, m := range moves {
		if m.isMerged {
			shared, merged = m.to, append(merged, m.From)
			changes = append(changes, edit.Merge(m.from, m.To))
		} else {
			changes = append(changes, edit.Rename(m.from, m.To, m.text))
		}
	}
	if merged == nil {
		return changes
	}
	write := edit.Replace(shared, textAfter(moves, shared.Path))
	if !shared.Exists() {
		write = write.WithMode(edit.ModeOfCopy(t.ledger.project, merged...))
	}
	return append(changes, write)
}

// singleFiles returns the rules at the top of the project that people wrote, also those that
// another of their name hides. A file that is read only as an import is not among them.
func (t *trial) singleFiles() (files []*skill.Skill) {
	seen := map[string]bool{}
	for _, o := range t.outputs {
		seen[o.Path] = true
	}
	for _, v := range append([]*audit.View{t.base}, t.views...) {
		for _, s := range v.Inventory.Skills {
			rel := t.rel(s.Source)
			isRule := isOutputPath(rel) || rel == ".cursorrules" || rel == legacy.CopilotFile
			isSingle := s.Format != skill.AgentSkill && s.Format != skill.Command
			if !seen[rel] && isRule && isSingle && t.folderOf(s) == "." {
				files = append(files, s)
			}
			seen[rel] = true
		}
	}
	return files
}

// sharedFile returns the instruction file at the top that the others stand for.
func (t *trial) sharedFile() string {
	for _, name := range append([]string{"AGENTS.md"}, legacy.VendorFiles()...) {
		file := filepath.Join(t.Root, name)
		if slices.ContainsFunc(t.base.Inventory.Skills, func(s *skill.Skill) bool { return s.Source == file }) {
			return t.rel(t.Files.Real(file))
		}
	}
	return "AGENTS.md"
}

// isIn reports whether a file has the moved text as paragraphs of their own. Within a
// paragraph the same words may mean something else.
func (m Move) isIn(file string) bool {
	return strings.Contains("\n\n"+strings.TrimSpace(text.LF(file))+"\n\n", "\n\n"+m.text+"\n")
}

// textAfter returns what the file at to holds after the moves.
func textAfter(moves []Move, to string) (whole string) {
	for _, m := range moves {
		if m.To != to {
			continue
		}
		whole = cmp.Or(whole, m.to.Text)
		newline := frontmatter.Newline(whole)
		switch {
		case m.isIn(whole):
			continue
		case whole != "" && !strings.HasSuffix(whole, "\n"):
			whole += newline + newline
		case whole != "":
			whole += newline
		}
		whole += strings.ReplaceAll(m.text, "\n", newline)
	}
	return whole
}
