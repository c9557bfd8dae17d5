package transcript

import (
	"cmp"
	"crypto/sha256"
	"fmt"
)

// repeats tells an event that happened from the copies that agents write of it.
type repeats struct {
	seen    map[digest]struct{} // over all files
	origins map[string]string   // for each fork, the session that its line of forks starts with
	file    repeatsInFile
}

type digest [16]byte

func digestOf(s string) digest {
	sum := sha256.Sum256([]byte(s))
	return digest(sum[:])
}

// repeatsInFile is forgotten at the end of each file.
type repeatsInFile struct {
	session string
	// origin is the first session of its line, and history the digest of all its events so
	// far. A fork starts with a copy of its parent under new times, and so with equal histories.
	origin  string
	history digest
	parent  string // while a fork has had no event, the session whose header may follow

	last      item // the last message, unless its second row has come
	isCopying bool
}

func newRepeats() repeats { return repeats{seen: map[digest]struct{}{}, origins: map[string]string{}} }

// startSession takes a header. It reports false for the copy of a parent's header in a fork.
func (r *repeats) startSession(id, parent string) bool {
	f := &r.file
	isCopy := f.parent == id
	if !isCopy && f.session != id {
		*f = repeatsInFile{session: id}
	}
	first := cmp.Or(parent, id)
	f.parent, f.origin = parent, cmp.Or(r.origins[first], first)
	if f.origin != f.session {
		r.origins[f.session] = f.origin
	}
	return !isCopy
}

// has reports whether the item was seen before, and remembers it.
func (r *repeats) has(it *item) bool {
	f := &r.file
	if f.session == "" || it.Kind > Compact {
		return r.remember(it, it.once)
	}
	f.parent = ""
	if it.Kind == Message && (f.isCopying || f.isSecondRow(it)) {
		return true
	}
	isKnown := r.remember(it, it.once)
	if f.origin == soleConversation {
		return isKnown
	}
	f.history = digestOf(fmt.Sprint(f.history, it.Kind, it.Text, it.Path, it.Skill, it.Call))
	return r.remember(it, f.origin+string(f.history[:])) || isKnown
}

// isSecondRow reports whether a message has just had a row of another kind.
func (f *repeatsInFile) isSecondRow(it *item) bool {
	if it.row != f.last.row && it.Text == f.last.Text {
		f.last = item{}
		return true
	}
	f.last = *it
	return false
}

// remember keeps a sub-agent's keys apart, so that its copy of the parent's history never replaces the original.
func (r *repeats) remember(it *item, key string) (isKnown bool) {
	if key == "" {
		return false
	}
	sum := digestOf(key)
	_, isKnown = r.seen[sum]
	if it.Subagent && !isKnown {
		sum = digestOf("sub-agent " + key + it.Conversation)
		_, isKnown = r.seen[sum]
	}
	r.seen[sum] = struct{}{}
	return isKnown
}
