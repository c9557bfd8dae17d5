package legacy

import (
	"slices"
	"sync"

	"github.com/skillcue/skillcue/skill"
)

// A Key is a key of the front matter that some agent reads.
type Key struct {
	Name string // its usual spelling
	// Synonyms are other tools' names for it. Slips are what people write by mistake,
	// and no agent reads.
	Synonyms, Slips []string
	InSpec          bool // the Agent Skills specification has it
	Decides         bool // it decides when a skill applies
}

// Keys returns the keys, with those of the specification first.
func Keys() []Key {
	return []Key{
		{Name: "name", InSpec: true},
		{Name: "description", InSpec: true},
		{Name: "compatibility", InSpec: true},
		{Name: "license", InSpec: true},
		{Name: "allowed-tools", InSpec: true},
		{Name: "metadata", InSpec: true},
		{Name: "triggers", Decides: true, Slips: []string{"trigger", "keywords", "keyword", "metadata.triggers"}},
		{Name: "trigger-patterns", Decides: true, Slips: []string{"trigger-pattern"}},
		{Name: "trigger-before", Decides: true},
		{Name: "trigger-scope", Decides: true},
		{Name: "trigger-except", Decides: true},
		{Name: "paths", Decides: true, Synonyms: []string{"globs", "applyTo"}, Slips: []string{"path", "glob"}},
		{Name: "alwaysApply"},
		{Name: "inputs", Decides: true, Slips: []string{"input"}},
		{Name: "arguments"},
		{Name: "argument-hint"},
		{Name: "when_to_use", Slips: []string{
			"use-when", "when-use", "invoke-when", "activate-when", "apply-when", "trigger-when",
			"when-to-invoke", "when-to-activate", "when-to-apply", "when-to-trigger",
		}},
		{Name: "disable-model-invocation", Decides: true},
		{Name: "user-invocable"},
		{Name: "context"},
		{Name: "model"},
		{Name: "mcp_tools"},
	}
}

var keysByFolded = sync.OnceValue(func() map[string]Key {
	byFolded := map[string]Key{}
	for _, key := range Keys() {
		for _, written := range slices.Concat([]string{key.Name}, key.Synonyms, key.Slips) {
			byFolded[skill.FoldKey(written)] = key
		}
	}
	return byFolded
})

// KeyMeant returns the key that written stands for, in any spelling of [skill.FoldKey],
// as a synonym or as a slip. It returns the zero Key if there is none. The caller must
// not change its lists.
func KeyMeant(written string) Key { return keysByFolded()[skill.FoldKey(written)] }
