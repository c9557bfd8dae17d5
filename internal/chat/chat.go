// Package chat holds the names under which released adapters import the public
// package chat. A user may build such an adapter with a newer root module.
package chat

import (
	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/chat"
)

// The types of package chat.
type (
	Call    = chat.Call    //nolint:revive // an alias
	Chat    = chat.Chat    //nolint:revive // an alias
	Message = chat.Message //nolint:revive // an alias
	Options = chat.Options //nolint:revive // an alias
	Plan    = chat.Plan    //nolint:revive // an alias
	Role    = chat.Role    //nolint:revive // an alias
	Tool    = chat.Tool    //nolint:revive // an alias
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
