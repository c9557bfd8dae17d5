package inject

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/skillcue/skillcue/skill"
)

// A Conversation is the state of one chat: what has fired, what was invoked, and
// what was found on a touch. It is safe for concurrent use, and a call that fails
// changes nothing.
type Conversation struct {
	lib   *Library
	mu    sync.Mutex
	state *state
	start *state // of a fork; else the library's
}

// A state is never changed once a conversation points to it. A turn works on a
// shallow copy and replaces whatever it changes, which makes a new conversation,
// a preview and a checkpoint cost one pointer.
type state struct {
	fired    sortedIDs // by Key, as are revealed and invoked
	revealed map[skill.ID]bool
	folders  []string // sub-folders whose skills the conversation has met
	recent   []string // touched paths, oldest first
	invoked  []invoked
	session  string
	offered  sortedIDs            // by Key, those that fired and did not fit
	options  *ConversationOptions // nil unless the host gave some
	meter    meter

	agent  string        // the sub-agent that a fork is for
	parent *Conversation // of a fork, where the two share something; it is not saved

	uses map[string]int
	// ranked is uses as of the first System since a compaction. The catalog goes by
	// it, so that an invocation does not change the system prompt.
	ranked map[string]int
	cuts   []skill.Diagnostic // of the last catalog, which the observer has been told of

	selected  []skill.ID // nil means all
	isChosen  map[skill.ID]bool
	delivery  Delivery
	opened    bool       // System has been called
	opening   []skill.ID // what it showed, if the prompt is stable
	delivered []skill.ID // what joined later
	request   *request

	versions []version      // sorted, of the skills that a reload may deliver again
	held     []*skill.Skill // as the opening blocks showed them, where a reload must not change that
	reloaded bool           // the next call counts as the first after a reload

	// These follow from the fields above and the snapshot of this generation.
	generation     uint64
	nested         []*skill.Skill // those of folders that a touch can reveal
	wideRules      []*skill.Skill // those of folders that match outside their folder too
	nestedKeywords *keywordSet    // nil if those of nested have none
	announced      uint64         // the generation whose additions have been delivered
}

// sortedIDs is a set. Most conversations fire a skill or two, for which a map takes
// ten times the memory.
type sortedIDs []skill.ID

func (s sortedIDs) has(id skill.ID) bool {
	_, found := slices.BinarySearch(s, id)
	return found
}

// invoked is the latest text of a skill, as far as a compaction would put it back.
type invoked struct {
	ID     skill.ID `json:"id"`
	Name   string   `json:"name"`
	Text   string   `json:"text"`
	Cut    bool     `json:"cut,omitempty"`
	Digest string   `json:"digest,omitempty"` // of the whole text, while the model still has all of it
}

// request is the last request to the model.
type request struct {
	At       time.Time  `json:"at"`
	Model    string     `json:"model"`
	Selected []skill.ID `json:"selected"`
	Delivery Delivery   `json:"delivery"`
}

// with returns a copy of m in which key has value.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	out := make(map[K]V, len(m)+1)
	maps.Copy(out, m)
	out[key] = value
	return out
}

// without returns a copy of list that lacks the items for which drop holds.
func without[S ~[]E, E any](list S, drop func(E) bool) S {
	return slices.DeleteFunc(slices.Clone(list), drop)
}

// A turn is one call in progress.
type turn struct {
	state
	ctx  context.Context
	cfg  *Config
	snap *snapshot

	result      Result
	events      []Event
	otherTokens int       // of what the call gives the model outside result
	failure     error     // of the first template that did not render
	refused     []Mention // those that invoked nothing, for explain
	ownFired    bool      // fired is this turn's own copy
	ownVersions bool      // and so is versions
	isPast      bool      // it plays a recorded touch
}

func (snap *snapshot) begin(ctx context.Context, from *state) (*turn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t := &turn{state: *from, ctx: ctx, cfg: from.config(snap.cfg), snap: snap}
	if t.generation != snap.generation {
		if t.generation != 0 || t.reloaded {
			t.rearmAfterReload()
		}
		t.generation, t.reloaded = snap.generation, false
		if err := t.reloadFolders(); err != nil {
			return nil, err
		}
	}
	return t, t.takeFromParent()
}

func (c *Conversation) load() *state {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

// look starts a turn that is never kept.
func (c *Conversation) look(ctx context.Context) (*turn, error) {
	return c.lib.current.Load().begin(ctx, c.load())
}

// update runs step, and keeps its changes if it succeeds.
func (c *Conversation) update(ctx context.Context, snap *snapshot, step func(*turn) error) (Result, error) {
	t, err := c.commit(ctx, snap, step)
	if err != nil {
		return Result{}, err
	}
	t.giveToParent()
	c.notify(ctx, t.events...)
	return t.result, nil
}

func (c *Conversation) commit(ctx context.Context, snap *snapshot, step func(*turn) error) (*turn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t, err := snap.run(ctx, c.state, step)
	if err == nil {
		t.finish()
		t.account()
		c.state = new(t.state)
	}
	return t, err
}

// run is a whole turn, which fails if step or a template does.
func (snap *snapshot) run(ctx context.Context, from *state, step func(*turn) error) (*turn, error) {
	t, err := snap.begin(ctx, from)
	if err != nil {
		return nil, err
	}
	err = step(t)
	return t, cmp.Or(t.failure, err)
}

func (c *Conversation) notify(ctx context.Context, events ...Event) {
	if observe := c.lib.config().Observe; observe != nil {
		for _, e := range events {
			e.Conversation, e.ctx = c, ctx
			observe(e)
		}
	}
}

// addBlock adds a block to the result, with the skills that it holds.
func (t *turn) addBlock(text string, parts ...Part) {
	if text == "" {
		return
	}
	t.result.Blocks = append(t.result.Blocks, Block{Text: text, Placement: t.result.Placement})
	t.result.Parts = append(t.result.Parts, parts...)
}

func (t *turn) report(d skill.Diagnostic) { t.result.Diagnostics = append(t.result.Diagnostics, d) }

func (t *turn) markFired(id skill.ID) {
	at, found := slices.BinarySearch(t.fired, id)
	if found {
		return
	}
	if !t.ownFired {
		t.fired, t.ownFired = slices.Clip(t.fired), true // so that Insert copies it
	}
	t.fired = slices.Insert(t.fired, at, id)
}

func (t *turn) finish() Result {
	t.result.Text, t.result.Tokens = t.cfg.join(t.result.Blocks)
	return t.result
}

// A Checkpoint is a moment of a conversation that it can return to.
type Checkpoint struct {
	state *state
	owner *Conversation
}

// Checkpoint marks the present moment. It costs nothing to take or to keep.
func (c *Conversation) Checkpoint() Checkpoint { return Checkpoint{c.load(), c} }

// Rollback takes back all that happened since cp was taken, so that a turn whose
// model call failed fires its skills again when it is retried. The zero
// Checkpoint is the start of the conversation. What a fork has shared with its parent stays.
func (c *Conversation) Rollback(cp Checkpoint) {
	c.mu.Lock()
	from, to := c.state, cmp.Or(cp.state, c.start, c.lib.fresh)
	if to.options != from.options {
		to = new(*to)
		to.options = from.options
	}
	c.state = to
	c.mu.Unlock()
	// To take up the checkpoint of another conversation sends nothing.
	if change := to.meter.Tokens - from.meter.Tokens; change < 0 || change > 0 && cp.owner == c {
		c.notify(context.Background(), Event{Kind: RolledBack, Tokens: change})
	}
}
