package chat

import "slices"

// align makes entries[i+1] the entry of history[i].
func (c *Chat) align(history []Message) {
	answers := slices.DeleteFunc(withReplaced(c.entries), func(e entry) bool {
		return e.Role != Assistant || len(e.Added)+len(e.Held) == 0
	})
	unmatched := c.rewind(history)
	seen, end := c.locate(history)
	old, next := c.entries, 1
	c.entries = append(make([]entry, 0, len(history)+1), old[0])
	skipTo := func(at int) {
		for ; next < at; next++ {
			c.last().adopt(old[next])
		}
	}
	var answer entry // the latest, as it was known before the rewind
	for i, m := range history {
		m.Calls = answer.ran(m.Calls)
		e := newEntry(m)
		if m.Role == Assistant {
			answer = old[seen[i]]
			if at := slices.IndexFunc(answers, func(a entry) bool { return a.Key == e.Key }); at >= 0 && seen[i] == 0 {
				answer = answers[at]
				answers = slices.Delete(answers, at, at+1)
				e.Held, e.given = answer.Held, answer.Added
			}
		}
		if at := seen[i]; at > 0 {
			skipTo(at)
			next++
			c.entries = append(c.entries, old[at])
			c.last().Key, c.last().message = e.Key, m
			continue
		}
		e.unmatched = i >= unmatched
		if next >= end {
			skipTo(len(old))
			if m.Role == User {
				c.forgetOlderSummaries()
			}
			e.undo = c.checkpoint()
		}
		c.entries = append(c.entries, e)
	}
	skipTo(len(old))
}

// rewind takes back what history no longer has, and returns the index from which its new messages are
// to be matched. Those before it were answered without the chat.
func (c *Chat) rewind(history []Message) (unmatched int) {
	isWhole := false
	for c.summaryForgotten(history) && c.takeBack(1) {
		isWhole = true
	}
	seen, end := c.locate(history)
	edit := c.edited(history, seen)
	if edit < len(history) {
		end = seen[edit+1] - 1
	} else if end == 1 && len(history) > 1 {
		end = max(c.lastOf(User), 1) // the host has put other messages in the place of the earlier turns
	}
	for c.takeBack(end) {
		_, end = c.locate(history)
	}
	seen, _ = c.locate(history)
	unmatched = min(edit, lastAnswer(history)+1)
	for isWhole && unmatched > 0 && seen[unmatched-1] == 0 { // what followed the summary went with it
		unmatched--
	}
	return unmatched
}

// edited returns the index of the first message of the user's that was changed while its neighbours
// stayed, or else the length of history.
func (c *Chat) edited(history []Message, seen []int) int {
	for i := 0; i+1 < len(history); i++ {
		at := seen[i+1] - 1
		isInPlace := i == 0 && at == 1 || i > 0 && seen[i-1] > 0 && seen[i-1] == at-1
		if isInPlace && seen[i] == 0 && history[i].Role == User &&
			c.entries[at].Role == User && c.entries[at].Replaced == nil {
			return i
		}
	}
	return len(history)
}

// locate returns the index of each message's entry, or 0 if it has none, and the
// index after the last entry that it found.
func (c *Chat) locate(history []Message) (seen []int, end int) {
	seen, end = make([]int, len(history)), 1
	last, answered := len(c.entries)-1, lastAnswer(history)
	for i, m := range history {
		key := m.key()
		at := slices.IndexFunc(c.entries[end:], func(e entry) bool { return e.Key == key && e.Role == m.Role })
		// The latest answer is also known by its place, since a host may not report it, or store it in another form.
		isLatest := end == last || end < last && i == answered && c.last().Key == ""
		if at < 0 && isLatest && m.Role == Assistant && c.last().Role == Assistant && c.last().Replaced == nil {
			at = last - end
		}
		if at >= 0 {
			seen[i] = end + at
			end = seen[i] + 1
		}
	}
	return seen, end
}

// lastAnswer returns the index of the model's last message, or -1.
func lastAnswer(history []Message) int {
	at := len(history) - 1
	for at >= 0 && history[at].Role != Assistant {
		at--
	}
	return at
}

// lastOf returns the index of the last entry of a role, or 0.
func (c *Chat) lastOf(role Role) int {
	at := len(c.entries) - 1
	for at > 0 && c.entries[at].Role != role {
		at--
	}
	return at
}

// takeBack undoes as many of the entries from index from on as can be undone,
// and reports whether a compaction was among them.
func (c *Chat) takeBack(from int) bool {
	for i := from; i < len(c.entries); i++ {
		if e := c.entries[i]; e.undo != nil {
			c.conv.Rollback(*e.undo)
			if e.Replaced != nil {
				c.entries = slices.Clone(e.Replaced)
				return true
			}
			c.entries = c.entries[:i]
		}
	}
	return false
}
