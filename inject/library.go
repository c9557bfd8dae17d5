// Package inject is the conversation: it renders REPO_CONTEXT, available_skills
// and EXTRA_INFO, fires each skill once, serves the skill tool, and puts skills
// back after a compaction.
//
// Most programs get a [Conversation] from the root package. An agent's behaviour
// is a [Rules] value, and files reach this package only through a [Source].
package inject

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
	"github.com/skillcue/skillcue/trigger"
)

// A Source is one load of the skills. It must be safe for concurrent use.
type Source interface {
	// Inventory returns what was found at load.
	Inventory() skill.Inventory
	// Nested returns the skills of one folder below the working folder, and Tree
	// those of all. They stand at index NestedAt of the inventory's skills.
	Nested(ctx context.Context, dir string) (skill.Inventory, error)
	Tree(ctx context.Context) (skill.Inventory, error)
	NestedAt() int
	// Reread returns the instruction files as they are now, if the agent reads them for each request.
	Reread(ctx context.Context) (skills []*skill.Skill, isLive bool)
	// FoldersAbove returns the folders on the way to a file in which Nested may find something.
	FoldersAbove(file string) []string
	// Unread returns the project's files that look like skills, and are not in found.
	Unread(ctx context.Context, found skill.Inventory) []skill.Skipped
	// Resolve resolves the links in an absolute path, and says if it is a file.
	Resolve(path string) (resolved string, isFile bool)
}

// Config is what a host decides. The root package's Options documents the fields
// that it shares with it.
type Config struct {
	Profile   string // the name of Rules, which a saved conversation must share
	Rules     Rules
	Templates *templates.Set

	Workdir string
	Model   string
	// FamilyOf, if set, returns a model's vendor, or "" if that is unknown.
	FamilyOf func(model string) string
	// ManyWorkspaces makes folder notes say which workspace or machine they mean.
	ManyWorkspaces bool

	ContextTokens   int
	TurnTokens      int
	Catalog         CatalogOptions
	Selection       Selection
	StablePrompt    bool
	HostPromptBytes int
	TriggerScope    trigger.Scope
	RegexpMatcher   bool
	Variables       map[string]string
	RunCommand      CommandRunner // nil leaves commands as text
	Limits          skill.Limits

	Observe     func(Event)
	CountTokens func(text string) int
	Now         func() time.Time
	CacheTTL    time.Duration
}

// A Library is the current skills and the settings that its conversations share.
// It is safe for concurrent use.
type Library struct {
	current     atomic.Pointer[snapshot]
	generations atomic.Uint64
	fresh       *state
}

// New returns a library of the skills of src.
func New(cfg Config, src Source) (*Library, error) {
	lib := &Library{fresh: &state{}}
	lib.fresh.choose(cfg.Selection)
	if err := lib.Replace(cfg, src); err != nil {
		return nil, err
	}
	return lib, nil
}

func (cfg *Config) check() error {
	if err := cfg.Rules.check(); err != nil {
		return fmt.Errorf("the profile %q is malformed: %w", cfg.Profile, err)
	}
	switch {
	case cfg.Templates == nil:
		return errors.New("the profile has no templates")
	case cfg.ContextTokens < 0:
		return fmt.Errorf("the context window cannot be %d tokens", cfg.ContextTokens)
	case cfg.TriggerScope != "" && cfg.TriggerScope != trigger.ScopeAll && cfg.TriggerScope != trigger.ScopeProse:
		return fmt.Errorf("unknown trigger scope %q: use all or prose", cfg.TriggerScope)
	}
	return errors.Join(cfg.Selection.Delivery.check(), cfg.Catalog.check())
}

// Replace swaps in other skills and settings at once. Each conversation keeps its state, and sees
// them from its next call on. cfg.Selection is not used. After an error nothing has changed.
func (lib *Library) Replace(cfg Config, src Source) error {
	if err := cfg.check(); err != nil {
		return err
	}
	cfg.Limits = cfg.Limits.WithDefaults()
	cfg.ContextTokens = cmp.Or(cfg.ContextTokens, 200_000)
	cfg.CacheTTL = cmp.Or(cfg.CacheTTL, 30*time.Minute)
	cfg.Rules.Invocation.Mentions = cfg.Rules.Invocation.mentions()
	if cfg.CountTokens == nil {
		cfg.CountTokens = EstimateTokens
	}
	if cfg.FamilyOf == nil {
		cfg.FamilyOf = func(string) string { return "" }
	}
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	lib.current.Store(compile(&cfg, src, lib.generations.Add(1)))
	return nil
}

func (lib *Library) config() *Config { return lib.current.Load().cfg }

// NewConversation starts a conversation, at a cost that does not depend on the number of skills.
func (lib *Library) NewConversation() *Conversation {
	awaiting := lib.current.Load().awaiting
	if awaiting == nil {
		return &Conversation{lib: lib, state: lib.fresh}
	}
	start := *lib.fresh
	start.held = awaiting
	return &Conversation{lib: lib, state: &start}
}

// Inventory returns the current skills, with the diagnostics of their globs. The
// caller must not change it.
func (lib *Library) Inventory() skill.Inventory { return lib.current.Load().Inventory }

// Survey is Inventory plus the skills in every sub-folder, which a conversation
// finds only on a touch. It walks the whole working folder.
func (lib *Library) Survey(ctx context.Context) (skill.Inventory, error) {
	return lib.current.Load().survey(ctx)
}

// Keywords returns the matcher that conversations use, with the skill and the rule
// behind each of its rule indexes. The caller must not change them.
func (lib *Library) Keywords() (trigger.KeywordMatcher, []*skill.Skill, []trigger.KeywordRule) {
	set := lib.current.Load().keywords
	return set.matcher, set.skills, set.rules
}

// Tokens counts the tokens of text with the host's counter.
func (lib *Library) Tokens(text string) int { return lib.config().CountTokens(text) }

// EstimateTokens is the default token counter: one token for every four bytes.
func EstimateTokens(text string) int { return (len(text) + 3) / 4 }
