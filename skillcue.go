package skillcue

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/inject/activity"
	"github.com/skillcue/skillcue/internal/vfs"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// Skills is a loaded set of skills. Any number of goroutines and conversations may share it.
type Skills struct {
	opts    Options
	files   loader.Config
	base    inject.Config // before the agent's settings
	library *inject.Library
	tools   activity.Tools

	reloading sync.Mutex // keeps an older load from replacing a newer one
	set       atomic.Pointer[loader.Set]
}

// Open loads the skills. It fails on a wrong option, such as a folder that does
// not exist or a malformed profile, but never on a skill's content: see [Skills.Loaded].
func Open(ctx context.Context, opts Options) (*Skills, error) {
	opts, err := opts.withDefaults()
	if err != nil {
		return nil, err
	}
	conversations, err := opts.injectConfig()
	if err != nil {
		return nil, err
	}
	s := &Skills{opts: opts, files: opts.loaderConfig(), base: conversations}
	s.tools = slices.Concat(opts.Tools, opts.Profile.Tools, AgentTools())
	set, cfg, err := s.load(ctx, s.files)
	if err != nil {
		return nil, err
	}
	s.opts.Cache, s.files.Cache = nil, nil // a reload must see the files as they are then
	s.set.Store(set)
	s.library, err = inject.New(cfg, set)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// load reads the agent's settings and then the skills.
func (s *Skills) load(ctx context.Context, files loader.Config) (*loader.Set, inject.Config, error) {
	if s.opts.Files != nil {
		files.Cache = vfs.Mount(s.opts.Files, s.opts.Workdir)
		defer files.Cache.Forget() // a touch must see the files as they are then
	}
	cfg := s.base
	if settings := s.opts.Profile.Settings; settings != nil {
		files.Prepare = func(site *loader.Site) {
			setup := profiles.Setup{
				Site: site, Rules: cfg.Rules, Catalog: cfg.Catalog, ContextTokens: cfg.ContextTokens, Model: cfg.Model,
				Disabled: slices.Clone(files.Disabled), Untrusted: s.opts.Untrusted, Getenv: s.opts.Getenv,
				Bundled: s.opts.Bundled,
			}
			setup.Catalog.NameOnly = slices.Clone(cfg.Catalog.NameOnly)
			setup.Catalog.UserOnly = slices.Clone(cfg.Catalog.UserOnly)
			settings(&setup)
			setup.Rules.Neutralise = setup.Rules.Neutralise || cfg.Rules.Neutralise
			cfg.Rules, cfg.Catalog, cfg.ContextTokens = setup.Rules, setup.Catalog, setup.ContextTokens
		}
	}
	set, err := loader.Load(ctx, s.opts.Profile.Layout, files)
	return set, cfg, err
}

// Reload reads the files again and swaps them in at once. Each conversation keeps
// its state, and sees the new skills from its next call on. After an error the
// old skills stay.
func (s *Skills) Reload(ctx context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	return s.swap(ctx, s.files)
}

// Replace is Reload with other skills in place of [Options].Skills, such as the rows of a
// database after an edit. A skill that keeps its name, or its ID, is the same skill to a
// conversation.
func (s *Skills) Replace(ctx context.Context, skills []Skill) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	files := s.files
	files.Code = slices.Clone(skills)
	return s.swap(ctx, files)
}

func (s *Skills) swap(ctx context.Context, files loader.Config) error {
	set, cfg, err := s.load(ctx, files)
	if err != nil {
		return err
	}
	if err := s.library.Replace(cfg, set); err != nil {
		return err
	}
	s.set.Store(set)
	s.files = files
	return nil
}

// NewConversation starts a conversation. Its cost does not depend on the number of skills.
func (s *Skills) NewConversation() *Conversation { return s.library.NewConversation() }

// Restore returns the conversation that [Conversation.Save] wrote. State that is
// damaged, newer than this release, or of another profile is an [*Error].
func (s *Skills) Restore(state []byte) (*Conversation, error) { return s.library.Restore(state) }

// Loaded returns the skills, the files that did not become skills, and the
// diagnostics. It reads no file. The caller must not change the result.
func (s *Skills) Loaded() Inventory { return s.library.Inventory() }

// List is Loaded plus the skills in every sub-folder, which a conversation finds
// only on a touch. It walks the whole working folder.
func (s *Skills) List(ctx context.Context) (Inventory, error) { return s.library.Survey(ctx) }

// Unread returns the project's files that look like a skill or a rule to some agent and
// are not in found, which [Skills.List] gave. Each says why this profile does not come
// across it. It walks the whole project.
func (s *Skills) Unread(ctx context.Context, found Inventory) []skill.Skipped {
	return s.set.Load().Unread(ctx, found)
}

// Profile returns the profile in use.
func (s *Skills) Profile() Profile { return s.opts.Profile }

// Access says who may invoke a skill under the profile, and whether it waits for a touch.
func (s *Skills) Access(sk *Skill) inject.Access { return s.library.Access(sk) }

// Workdir returns the working folder, as an absolute path.
func (s *Skills) Workdir() string { return s.opts.Workdir }

// Project returns the repository root, or else the working folder.
func (s *Skills) Project() string { return s.set.Load().Project() }

// Searched returns the places that were looked in, whether or not they exist.
func (s *Skills) Searched() []string { return s.set.Load().Searched() }

// Dependencies returns the paths on disk whose change may change what Reload
// finds. Package watch follows them.
func (s *Skills) Dependencies() []string { return s.set.Load().Dependencies() }

// DependsOnGit reports whether a reload may find more after a change to git's index or
// settings, which [Skills.Dependencies] does not list.
func (s *Skills) DependsOnGit() bool { return s.set.Load().DependsOnGit() }

// Same reports whether s still shows the files as fresh does, which was opened later with
// the same options. A server can then keep only one of them. When in doubt it reports false.
func (s *Skills) Same(ctx context.Context, fresh *Skills) bool {
	return s.set.Load().Same(ctx, fresh.set.Load())
}

// Keywords returns the matcher that conversations use, with the skill and the rule
// behind each of its rule indexes, for a tool that studies matches. The caller
// must not change them.
func (s *Skills) Keywords() (trigger.KeywordMatcher, []*skill.Skill, []trigger.KeywordRule) {
	return s.library.Keywords()
}

// Tokens counts the tokens of text with Options.CountTokens.
func (s *Skills) Tokens(text string) int { return s.library.Tokens(text) }
