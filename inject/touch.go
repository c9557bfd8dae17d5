package inject

import (
	"context"
	"slices"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"

	"github.com/skillcue/skillcue/templates"
)

// Touch takes a file that a tool read or wrote, absolute or relative to the
// working folder, and returns the text to append to the tool's result: the path
// rules that match, each once a conversation. The file need not exist.
func (c *Conversation) Touch(ctx context.Context, path string) (Result, error) {
	return c.touch(ctx, path, byTool)
}

// TouchFromShell is Touch for a file that a shell command read. It fires rules,
// but reveals no skill.
func (c *Conversation) TouchFromShell(ctx context.Context, path string) (Result, error) {
	return c.touch(ctx, path, byShell)
}

// TouchFromWrite is Touch for a file that a tool wrote or edited. Under a profile whose
// agent treats that otherwise than a read, fewer rules may fire.
func (c *Conversation) TouchFromWrite(ctx context.Context, path string) (Result, error) {
	return c.touch(ctx, path, byWrite)
}

// A toucher is what caused a touch.
type toucher int

const (
	byTool toucher = iota
	byMention
	byWrite
	byShell
	byCompaction // which fires the rules of recent files again
)

func (c *Conversation) touch(ctx context.Context, path string, by toucher) (Result, error) {
	return c.update(ctx, c.lib.current.Load(), func(t *turn) error {
		t.result.Placement = InToolResult
		return t.touch(path, by)
	})
}

// maxPathBytes is the longest path that any system allows.
const maxPathBytes = 1 << 15

func (t *turn) touch(path string, by toucher) error {
	if len(path) > maxPathBytes {
		return refuse(OverLimit, "the path has %d bytes, and no file's path has more than %d", len(path), maxPathBytes)
	}
	touch := t.route(path, by)
	hits, err := t.hits(touch)
	if err != nil {
		return err
	}
	if keep := t.cfg.Rules.Compaction.RecentFiles; keep > 0 && touch.Ignored == "" {
		if rel, ok := t.locate(path, t.cfg.Workdir, t.snap.realDir); ok {
			path = rel
		}
		t.recent = append(slices.DeleteFunc(slices.Clone(t.recent), func(p string) bool { return p == path }), path)
		t.recent = t.recent[max(len(t.recent)-keep, 0):]
	}
	var fires []Fire
	var revealed []hit
	var edited []*skill.Skill
	for _, h := range hits {
		switch s := h.skill; {
		case t.cfg.revealable(s):
			if by != byShell && by != byCompaction && !t.revealed[s.Key] && t.chosen(s) {
				revealed = append(revealed, h)
			}
		case t.canFire(s):
			t.markFired(s.Key)
			fires = append(fires, Fire{Skill: s, Name: s.Name, Trigger: h.glob})
		case t.isEdited(s):
			edited = append(edited, s)
		}
	}
	if err := t.fire(templates.PathInfo, fires); err != nil {
		return err
	}
	if err := t.deliverEdits(edited); err != nil {
		return err
	}
	return t.reveal(revealed)
}

// reveal adds skills to the catalog, and tells the model the names that are new.
func (t *turn) reveal(hits []hit) error {
	if len(hits) == 0 {
		return nil
	}
	active, _ := t.active()
	known := map[string]bool{}
	for _, e := range t.entries(append(active, t.nested...)) {
		known[e.Name] = true
	}
	t.revealed = with(t.revealed, hits[0].skill.Key, true)
	for _, h := range hits {
		t.revealed[h.skill.Key] = true
		if h.folder == "" {
			continue
		}
		t.nested = replaceByKey(t.nested, h.skill)
		t.rememberFolder(h.folder)
	}
	t.indexRevealed()
	active, _ = t.active()
	added := slices.DeleteFunc(t.entries(append(active, t.nested...)), func(e *catalog.Entry) bool { return known[e.Name] })
	if len(added) == 0 {
		return nil
	}
	for _, e := range added {
		t.result.Revealed = append(t.result.Revealed, e.Name)
	}
	block, err := t.render(templates.AddedSkills, templates.Data{Listed: t.listItems(added)})
	t.say(block, listedParts(added)...)
	return err
}

func hasKeywords(s *skill.Skill) bool { return len(s.Triggers)+len(s.TriggerPatterns) > 0 }

// revealedKeywords matches the keywords of skills that a touch revealed.
type revealedKeywords struct {
	index  *trigger.Index
	skills []*skill.Skill // the skill of each rule
}

func (t *turn) indexRevealed() {
	var found revealedKeywords
	var rules []trigger.KeywordRule
	for _, s := range t.nested {
		if hasKeywords(s) && t.revealed[s.Key] {
			found.skills = append(found.skills, s)
			rules = append(rules, t.cfg.keywordRule(s))
		}
	}
	t.nestedKeywords = nil
	if len(rules) > 0 {
		found.index = trigger.NewIndex(rules)
		t.nestedKeywords = &found
	}
}
