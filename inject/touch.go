package inject

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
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

// TouchBy is the one of Touch, TouchFromWrite and TouchFromShell that fits a call's access.
func (c *Conversation) TouchBy(ctx context.Context, access activity.Access, path string) (Result, error) {
	return c.touch(ctx, path, toucherOf(access))
}

// TouchInPast is TouchBy for a touch from a record. A file that is gone counts as one that was
// there. A sub-folder is read once for each load, and not again for each touch.
func (c *Conversation) TouchInPast(ctx context.Context, access activity.Access, path string) (Result, error) {
	return c.update(ctx, c.lib.current.Load(), func(t *turn) error {
		t.result.Placement, t.isPast = InToolResult, true
		return t.touch(path, toucherOf(access))
	})
}

func toucherOf(access activity.Access) toucher {
	switch access {
	case activity.Write:
		return byWrite
	case activity.Shell:
		return byShell
	}
	return byTool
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
		t.recent = append(without(t.recent, func(p string) bool { return p == path }), path)
		t.recent = t.recent[max(len(t.recent)-keep, 0):]
	}
	var fires []Fire
	var revealed []hit
	var edited []*skill.Skill
	for _, h := range hits {
		switch s := h.skill; {
		case t.cfg.revealable(s):
			if by != byShell && by != byCompaction && !t.revealed[s.Key] && t.chosen(s) && !t.subagent().NoSkillTool {
				revealed = append(revealed, h)
			}
		case t.canFire(s):
			t.markFired(s.Key)
			fires = append(fires, Fire{Skill: s, Name: s.Name, Trigger: h.glob})
		case t.isEdited(s):
			edited = append(edited, s)
		}
	}
	t.fire(templates.PathInfo, fires)
	t.deliverEdits(edited)
	if len(revealed) > 0 {
		t.reveal(revealed)
	}
	return nil
}

// reveal adds one or more skills to the catalog, and tells the model the names that are new.
func (t *turn) reveal(hits []hit) {
	active, _ := t.active()
	known := map[skill.ID]string{} // the name under which each was listed
	for _, e := range t.entries(append(active, t.nested...)) {
		known[e.Skill.Key] = e.Name
	}
	t.revealed = with(t.revealed, hits[0].skill.Key, true)
	for _, h := range hits {
		t.revealed[h.skill.Key] = true
		if h.folder != "" {
			t.nested = replaceByKey(t.nested, h.skill)
			t.rememberFolder(h.folder)
		}
	}
	t.indexRevealed()
	isKnown := func(e *catalog.Entry) bool { return known[e.Skill.Key] == e.Name }
	added := without(t.entries(append(active, t.nested...)), isKnown)
	for _, e := range added {
		t.result.Revealed = append(t.result.Revealed, e.Name)
	}
	if len(added) > 0 {
		t.addBlock(t.render(templates.AddedSkills, templates.Data{Listed: t.listItems(added)}), listedParts(added)...)
	}
}

func hasKeywords(s *skill.Skill) bool { return len(s.Triggers)+len(s.TriggerPatterns) > 0 }

// indexRevealed compiles the keywords of the skills that touches have revealed.
func (t *turn) indexRevealed() {
	t.nestedKeywords = nil
	skills := without(t.nested, func(s *skill.Skill) bool { return !hasKeywords(s) || !t.revealed[s.Key] })
	if len(skills) > 0 {
		t.nestedKeywords = t.cfg.compileKeywords(skills, false)
	}
}

var fileMention = lazy.Regexp(`(?:^|\s)@(?:"([^"\n]+)"|([^\s#]+))`)

// maxMentions bounds the look-ups on disk that one message can cause.
const maxMentions = 256

func (cfg *Config) mayMentionFiles(message string) bool {
	return cfg.Rules.Touch.Mentions && strings.Contains(message, "@")
}

// touchMentions makes a touch of each @FILE in a message.
func (t *turn) touchMentions(message string) error {
	mentions := fileMention().FindAllStringSubmatch(message, maxMentions+1)
	if len(mentions) > maxMentions {
		mentions = mentions[:maxMentions]
		t.report(skill.Diagnostic{
			Code: skill.CodeOverLimit, Severity: skill.Warning, Remedy: "name the other files in a further message",
			Message: fmt.Sprintf("only the first %d words that start with @ were tried as files, "+
				"so rules for the others did not fire", maxMentions),
		})
	}
	for _, m := range mentions {
		path := m[1] + strings.TrimRight(m[2], ".,;:!?)")
		if !filepath.IsAbs(path) {
			path = filepath.Join(t.cfg.Workdir, path)
		}
		if _, isFile := t.snap.source.Resolve(path); isFile {
			if err := t.touch(path, byMention); err != nil {
				return err
			}
		}
	}
	return nil
}
