// Package chat holds the names under which released adapters import the public
// package chat. A user may build such an adapter with a newer root module.
package chat

import (
	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

// The types of package chat.
//
//nolint:revive // one comment serves them all
type (
	Call    = chat.Call
	Chat    = chat.Chat
	Message = chat.Message
	Options = chat.Options
	Plan    = chat.Plan
	Role    = chat.Role
	Tool    = chat.Tool
)

// The roles.
const (
	User      = chat.User
	Assistant = chat.Assistant
	Results   = chat.Results
)

// New calls [chat.New].
func New(skills *skillcue.Skills, opts Options) *Chat { return chat.New(skills, opts) }

// Restore calls [chat.Restore].
func Restore(skills *skillcue.Skills, state []byte, opts Options) (*Chat, error) {
	return chat.Restore(skills, state, opts)
}

// Apply calls [chat.Apply].
func Apply[M any](plan Plan, messages []M, origin []int, appended func(M, []string) M, own func(string) M) []M {
	return chat.Apply(plan, messages, origin, appended, own)
}
