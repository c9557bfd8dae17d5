// Package trigger decides which rules a message, a touched path or a tool call fires.
// It does no I/O and keeps no state between calls: firing once is the caller's job.
//
// # Keywords
//
// The message is trimmed, and both it and the keyword are lower-cased, as Python
// does (see [Lower]). A keyword then occurs wherever this expression matches:
//
//	(?<![a-z0-9])KEYWORD(?![a-z0-9])
//
// So "git" occurs in "my_git_repo" and "用git推" but not in "github". An empty
// keyword never occurs. [Regexp] is that definition as written, and [Index] gives
// the same answers in one pass over the message. [NearMisses] finds where a
// keyword almost occurred. A rule may widen the class to accented letters, and may
// add regular expressions, which both matchers find in the same way, in time
// proportional to the length of the message.
//
// # Globs
//
// [CompileGlobs] makes a [PathRule] from one skill's globs, in one of three
// dialects, and a [PathIndex] matches many rules at once. No glob can make
// matching take exponential time, and [GlobOptions.CompiledSize] tells what globs
// will cost before they are compiled.
//
// # Calls
//
// [ParseCallPattern] reads a pattern of trigger-before, and a [CallIndex] matches many at once.
package trigger
