package audit

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/audit/relay"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/markdown"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// This file tells which files hold the same text.

const sharedFile = "AGENTS.md"

// minQuoted is the least size of a text that counts as repeated inside a longer one. A shorter
// always-on text counts there only if the agent has it from nowhere else.
const minQuoted = 12

// A content is a loaded file.
type content struct {
	*skill.Skill
	real  string // its path with links resolved
	words string // its body, in the form of [plain]
	// isOutput is set on a carrier that sync wrote and nobody has changed, and needsImport on
	// one that the agent would not find by itself.
	isOutput, needsImport bool

	// The rest is set on what people wrote.

	copies map[string]bool // the files that the universal profile takes for it
	// named is set on an instruction file that is one agent's or one person's, and standsIn
	// if it has to do for the shared one, which its folder lacks.
	named, standsIn bool
	// importer is the file that stands in, and brings this one with an @ import.
	importer *content
	// followsBlank is set if the last file that is no import has only imports, and so is no text itself.
	followsBlank bool
}

// hasCopy reports whether c is another file, which the universal profile takes for t.
func (t *content) hasCopy(c *content) bool { return t.copies[c.Source] && c.real != t.real }

// texts spares the work on a file that several profiles load.
type texts struct{ files *vfs.FS }

func (all *texts) of(s *skill.Skill) *content {
	type bodyKey string
	words := memo.Get(all.files.Lasting(), bodyKey(s.Body), func() string { return plain(s.Body) })
	return &content{Skill: s, real: all.files.Real(s.Source), words: words}
}

var comment = lazy.Regexp(`(?s)<!--.*?-->`)

// plain returns a body's lines, each trimmed and between newlines. It leaves out what
// agents treat differently: front matter, comments, imports, blank lines and invisible characters.
// It also leaves out the folders in links, which differ between copies in two places.
func plain(body string) string {
	if block := frontmatter.Split(body, 0, frontmatter.Padded, frontmatter.Padded); block.Found {
		body = body[block.BodyAt:]
	}
	if strings.Contains(body, "<!--") {
		body = comment().ReplaceAllString(body, "")
	}
	body = markdown.WithoutFolders(body)
	isInvisible := func(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) }
	body = strings.Join(strings.FieldsFunc(body, isInvisible), "")
	var b strings.Builder
	b.Grow(len(body) + 2)
	b.WriteByte('\n')
	for line := range strings.Lines(body) {
		line = strings.TrimSpace(line)
		if isImport := strings.HasPrefix(line, "@") && !strings.Contains(line, " "); line != "" && !isImport {
			b.WriteString(line)
			b.WriteByte('\n')
		}
	}
	return b.String()
}

// written returns the project's own skills and rules, each text once.
func (all *texts) written(base *View) (written []*content) {
	bySource, byWords := map[string]*content{}, map[string]*content{}
	isAfterBlank := false
	for _, s := range base.Inventory.Skills {
		if !fspath.Within(base.Project(), s.Source) || s.Plugin != "" || s.Unavailable != "" {
			continue
		}
		if rel, inside := fspath.Rel(base.Workdir(), s.Source); inside && IsSample(rel) {
			continue
		}
		t := all.of(asMeant(s))
		t.copies, t.named = map[string]bool{}, all.isNamed(s)
		if !s.Anonymous {
			isAfterBlank = t.words == "\n"
		}
		t.followsBlank = isAfterBlank
		triggers := slices.Concat(t.Paths, s.Triggers, s.TriggerBefore)
		key := string(scopeOf(t.Skill)) + s.Below + strings.Join(triggers, ",") + t.words
		switch first := byWords[key]; {
		case s.Format == skill.AgentSkill:
		case t.words == "\n":
			continue
		case first != nil:
			first.copies[s.Source], bySource[s.Source] = true, first
			first.named = first.named && t.named
			continue
		}
		bySource[s.Source], byWords[key] = t, t
		written = append(written, t)
	}
	for _, s := range base.Inventory.Skipped {
		isCopy := (s.Reason == skill.Duplicate || s.Reason == skill.Shadowed) && s.Cause.Code != skill.CodeLinkAsText
		if t := bySource[s.Winner]; t != nil && isCopy {
			t.copies[s.Source] = true
		}
	}
	markStandIns(written)
	return written
}

// asMeant makes a Copilot rule for all files always-on, as it is for its author. To the
// universal profile it is a path rule.
func asMeant(s *skill.Skill) *skill.Skill {
	if s.Format != skill.CopilotRule || s.Below != "" || !reading.IsForAllFiles(s.Paths) {
		return s
	}
	always := *s
	always.Kind, always.Paths = skill.Always, nil
	return &always
}

func (all *texts) isNamed(s *skill.Skill) bool {
	name := filepath.Base(s.Source)
	isOnes := len(s.Vendors) > 0 || IsPersonal(name) || name == ".cursorrules" || name == path.Base(legacy.CopilotFile)
	return relay.IsAccidental(s) || relay.IsVersionOfOne(all.files, s) || s.Format == skill.Instructions && isOnes
}

// Only folders above an agent's own count, since a skill may have any name. A file that stands
// directly in fixtures or templates tells how to work on them.
var samplePath = lazy.Regexp(`(?i)^(?:[^./][^/]*/)*?(?:test[_-]?data/|` +
	`(?:[^./][^/]*[._-]|__)?(?:fixtures|templates?)_*/[^/]+/)`)

// IsSample reports whether a relative, slash-separated path lies in test data, or in a template for other
// projects. Such a file is no rule of the team's.
func IsSample(rel string) bool {
	folders := samplePath().FindString(rel)
	return folders != "" && !strings.Contains("/"+path.Dir(path.Clean(folders))+"/", "/skills/")
}

// IsPersonal reports whether a file's name, such as CLAUDE.local.md, makes it one person's.
func IsPersonal(name string) bool {
	return strings.Contains(name, ".local.") || strings.Contains(name, ".override.")
}

func markStandIns(written []*content) {
	served := map[string]bool{} // by folder
	for _, t := range written {
		if t.Format == skill.Instructions && !t.named {
			served[t.Below] = true
		}
	}
	var last *content // imports follow their file
	for _, t := range written {
		name := filepath.Base(t.Source)
		isForAnotherRoot := t.Below != "" && name == path.Base(legacy.CopilotFile) // it describes a whole repository
		if t.named && !served[t.Below] && !IsPersonal(name) && !relay.IsAccidental(t.Skill) && !isForAnotherRoot {
			t.standsIn, served[t.Below] = true, true
		}
		if !t.Anonymous {
			last = t
		} else if last != nil && last.standsIn && !t.followsBlank {
			t.importer = last
		}
	}
}

// holdings are the files whose text can reach one agent's model.
type holdings struct {
	all   []*content
	rules []*content // those that are no skill's folder
	// personal are the rules from outside the project, which no other field has.
	personal []*content
	// byKey has each under its path, its real path, its name, its folder and its words.
	byKey map[string][]*content
}

func (all *texts) held(v *View, outcomes map[string]Outcome) *holdings {
	h := &holdings{byKey: make(map[string][]*content, 3*len(v.Inventory.Skills))}
	for _, s := range v.Inventory.Skills {
		if !outcomes[s.Source].Status.Loads() || s.Plugin != "" {
			continue
		}
		if !fspath.Within(v.Project(), s.Source) {
			if s.Format != skill.AgentSkill && s.Source != "" {
				h.personal = append(h.personal, all.of(s))
			}
			continue
		}
		c := all.of(s)
		h.all = append(h.all, c)
		if s.Format != skill.AgentSkill {
			h.rules = append(h.rules, c)
		}
		for _, key := range []string{c.real, c.Source, nameKey(c), folderKey(c), c.words} {
			h.byKey[key] = append(h.byKey[key], c)
		}
	}
	return h
}

// carriersOf returns the files from which the agent has a text. A file that only has the
// text's name counts if no other does, as the agent's own version of it.
func (h *holdings) carriersOf(t *content) (carriers []*content) {
	add := func(c *content) {
		// An agent may take a tool's own folder, as in .claude/CLAUDE.md, for a sub-folder, in which nobody works.
		isAstray := t.Format == skill.Instructions && t.Below == "" && strings.HasPrefix(c.Below, ".")
		if !isAstray && !slices.Contains(carriers, c) {
			carriers = append(carriers, c)
		}
	}
	for _, c := range h.byKey[t.real] {
		add(c)
	}
	for _, c := range h.mayRepeat(t) {
		if c.words == t.words && (t.copies[c.Source] || t.words != "\n" && isTheSameSubject(c, t)) {
			add(c)
		}
	}
	for _, c := range h.rules {
		isAlways := c.Kind == skill.Always && c.Below == ""
		isTelling := len(t.words) >= minQuoted || len(carriers) == 0 && t.Kind == skill.Always
		if isAlways && isTelling && len(c.words) > len(t.words) && strings.Contains(c.words, t.words) {
			add(c)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(t.copies)) {
		if own := h.byKey[source]; len(carriers) == 0 && len(own) > 0 {
			add(own[0])
		}
	}
	return carriers
}

// nearCopyOf returns another instruction file of t's folder that has four fifths of its text, or nil.
func (h *holdings) nearCopyOf(t *content) *content {
	for _, c := range h.rules {
		if c.Format != skill.Instructions || c.real == t.real || c.Below != t.Below {
			continue
		}
		has, shared := map[string]bool{}, 0
		for line := range strings.Lines(c.words) {
			has[line] = true
		}
		for line := range strings.Lines(t.words) {
			if has[line] {
				shared += len(line)
			}
		}
		if shared >= minQuoted && 5*shared >= 4*len(t.words) {
			return c
		}
	}
	return nil
}

func nameKey(c *content) string { return "name " + c.Name }

// folderKey is a second name for a skill, since some agents go by its folder and not by its front matter.
func folderKey(c *content) string { return "folder " + filepath.Base(filepath.Dir(c.Source)) }

// mayRepeat returns the files that may be a copy of t. Many skills' folders can have the
// same words, and such a folder repeats another only under its name or as a known copy.
func (h *holdings) mayRepeat(t *content) []*content {
	if t.Format != skill.AgentSkill {
		return h.byKey[t.words]
	}
	candidates := slices.Concat(h.byKey[nameKey(t)], h.byKey[folderKey(t)], h.rules)
	for _, source := range slices.Sorted(maps.Keys(t.copies)) {
		candidates = append(candidates, h.byKey[source]...)
	}
	return candidates
}

// isTheSameSubject tells a copy from another skill or rule that happens to have the same words.
func isTheSameSubject(c, t *content) bool {
	isAlways := func(c *content) bool { return c.Kind == skill.Always && c.Below == "" }
	switch {
	case c.Name == t.Name, c.Format == skill.AgentSkill && folderKey(c) == folderKey(t),
		c.Format != skill.AgentSkill && legacy.Stem(c.Source) == legacy.Stem(t.Source):
		return true
	case isAlways(c) && isAlways(t), t.Below != "" && c.Below == t.Below:
		return c.Format != skill.AgentSkill
	}
	return (isAlways(c) || isAlways(t)) && len(t.words) >= minQuoted
}
