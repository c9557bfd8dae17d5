package inject

import (
	"strings"

	"github.com/skillcue/skillcue/inject/catalog"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Block is one rendered template in a [Prompt] or a [Result].
type Block struct {
	Text      string
	Placement Placement
	Catalog   bool // it is the catalog
	// Opening marks a block of the [Prompt] that a compaction repeats in its [Result].
	Opening bool
	Tokens  int
}

// A Part is one skill's share of a [Prompt] or a [Result], for a host that lays the
// text out itself or wants to know what the model has.
type Part struct {
	Skill *skill.Skill // nil for a restored skill whose file is gone
	Name  string
	// Text is the skill's body or description, escaped as the template got it.
	Text string
	// Listed is set if the model gets only an entry in the catalog, and not the body.
	Listed bool
}

// join returns the text of all blocks, and fills in the tokens of each.
func (cfg *Config) join(blocks []Block) (text string, tokens int) {
	switch len(blocks) {
	case 0:
		return "", 0
	case 1:
		blocks[0].Tokens = cfg.CountTokens(blocks[0].Text)
		return blocks[0].Text, blocks[0].Tokens
	}
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = b.Text
		blocks[i].Tokens = cfg.CountTokens(b.Text)
	}
	text = strings.Join(texts, "\n\n")
	return text, cfg.CountTokens(text)
}

func (t *turn) bodyParts(skills []*skill.Skill, items []templates.Item) []Part {
	parts := make([]Part, len(skills))
	for i, s := range skills {
		parts[i] = Part{Skill: s, Name: t.nameOf(s), Text: items[i].Content}
	}
	return parts
}

func listedParts(entries []*catalog.Entry) []Part {
	parts := make([]Part, len(entries))
	for i, e := range entries {
		parts[i] = Part{Skill: e.Skill, Name: e.Name, Text: e.Shown, Listed: true}
	}
	return parts
}
