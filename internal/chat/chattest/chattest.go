// Package chattest holds the names under which the tests of released adapters import
// the public package chattest.
package chattest

import "github.com/skillcue/skillcue/chat/chattest"

// The texts of the project.
const (
	Always  = chattest.Always
	Keyword = chattest.Keyword
	Rule    = chattest.Rule
	Invoked = chattest.Invoked
	Listed  = chattest.Listed
	Bundled = chattest.Bundled
)

// Copies is [chattest.Copies].
type Copies = chattest.Copies

// The functions.
var (
	Project    = chattest.Project
	Open       = chattest.Open
	ReviewCall = chattest.ReviewCall
	Check      = chattest.Check
	Expect     = chattest.Expect
)
