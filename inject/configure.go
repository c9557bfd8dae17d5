package inject

import (
	"cmp"
	"maps"
)

// ConversationOptions are the options that may differ by conversation. A zero field keeps that of the load.
type ConversationOptions struct {
	Model         string
	ContextTokens int
	TurnTokens    int
	Variables     map[string]string // they add to those of the load, and win over them
	RunCommand    CommandRunner
}

// Configure replaces the conversation's own options from its next call on, and reads no file. A fork inherits
// them, and Rollback keeps them. They are not saved, so give them again after Restore.
func (c *Conversation) Configure(opts ConversationOptions) error {
	if opts.ContextTokens < 0 {
		return refuse(BadRequest, "the context window cannot be %d tokens", opts.ContextTokens)
	}
	opts.Variables = maps.Clone(opts.Variables)
	c.mu.Lock()
	defer c.mu.Unlock()
	next := *c.state
	next.options = &opts
	c.state = &next
	return nil
}

// Options returns what Configure was given. The caller must not change the variables.
func (c *Conversation) Options() ConversationOptions {
	if opts := c.load().options; opts != nil {
		return *opts
	}
	return ConversationOptions{}
}

// config returns the library's settings with the conversation's own options.
func (st *state) config(shared *Config) *Config {
	own := st.options
	if own == nil {
		return shared
	}
	cfg := *shared
	cfg.Model = cmp.Or(own.Model, cfg.Model)
	cfg.ContextTokens = cmp.Or(own.ContextTokens, cfg.ContextTokens)
	cfg.TurnTokens = cmp.Or(own.TurnTokens, cfg.TurnTokens)
	cfg.Variables = map[string]string{}
	maps.Copy(cfg.Variables, shared.Variables)
	maps.Copy(cfg.Variables, own.Variables)
	if own.RunCommand != nil {
		cfg.RunCommand = own.RunCommand
	}
	return &cfg
}
