package hook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// This file adds, upgrades and removes our handlers in an agent's settings.

// A settingsFormat is how an agent's settings file declares the hook.
type settingsFormat struct {
	subscriptions []subscription
	// commands are a handler's command lines. The first tells whose handler it is.
	commands []commandField
	// flat is set where an event lists handlers, and not groups that have them under "hooks".
	flat bool
	// hooksOnly is set where the file holds no other settings, and so goes with its last hook.
	hooksOnly bool
	empty     string // the text of a file that holds nothing yet
}

// A subscription is an event, and for a tool's event the matcher of the tools.
type subscription struct {
	event, matcher string
	// mustSucceed is set if the agent blocks the prompt or the call when a hook fails.
	mustSucceed bool
}

// A commandField is a key of a handler, and the guard for the shell that runs its value.
type commandField struct {
	key   string
	guard guard
}

// A handler is one of ours in a document.
type handler struct {
	value
	event, call string
	// way leads to it: the root, "hooks", the event's list and, unless that is flat, a group and its list.
	way []value
}

// The indexes of a group and of its list in a handler's way.
const groupAt, listAt = 3, 4

// handlers returns ours, in the order of the document.
func (h Host) handlers(d *document) (found []handler) {
	hooks, ok := d.member(d.root(), "hooks")
	if !ok {
		return nil
	}
	for _, event := range d.children(hooks) {
		add := func(v value, inner ...value) {
			call := h.callIn(d.stringAt(v, h.settings.commands[0].key))
			if call != "" {
				found = append(found, handler{v, event.key, call, append([]value{d.root(), hooks, event}, inner...)})
			}
		}
		for _, entry := range d.children(event) {
			if h.settings.flat {
				add(entry)
			} else if list, ok := d.member(entry, "hooks"); ok {
				for _, v := range d.children(list) {
					add(v, entry, list)
				}
			}
		}
	}
	return found
}

func (h Host) install(d *document) error {
	// The call has no path outside the project, since everyone who clones the project shares the settings.
	call := "skillcue hook " + h.Name
	if earlier := h.handlers(d); len(earlier) > 0 {
		call = earlier[0].call
	}
	for slices.ContainsFunc(h.handlers(d), func(old handler) bool { return h.upgrade(d, old) }) {
		continue // an edit makes the other handlers stale
	}
	for _, s := range h.settings.subscriptions {
		if slices.ContainsFunc(h.handlers(d), func(old handler) bool { return old.event == s.event }) {
			continue
		}
		entry := h.settings.entry(s, h.withProgram(call))
		hooks, ok := d.member(d.root(), "hooks")
		if !ok {
			d.append(d.root(), "hooks", `{"`+s.event+`":[`+entry+`]}`)
			continue
		}
		switch entries, ok := d.member(hooks, s.event); {
		case !d.is(hooks, '{'):
			return errors.New(`its "hooks" is not an object`)
		case !ok:
			d.append(hooks, s.event, "["+entry+"]")
		case !d.is(entries, '['):
			return fmt.Errorf(`its "hooks.%s" is not a list`, s.event)
		default:
			d.append(entries, "", entry)
		}
	}
	return nil
}

// entry returns the JSON to add to the list of an event.
func (f settingsFormat) entry(s subscription, call string) string {
	fields := []string{`"type":"command"`}
	for _, c := range f.commands {
		fields = append(fields, quote(c.key)+":"+quote(c.guard.line(call, s)))
	}
	handler := "{" + strings.Join(fields, ",") + "}"
	switch {
	case f.flat:
		return handler
	case s.matcher == "":
		return `{"hooks":[` + handler + `]}`
	}
	return `{"matcher":` + quote(s.matcher) + `,"hooks":[` + handler + `]}`
}

// upgrade makes one edit that brings a handler nearer to what install writes, and reports whether there was any.
func (h Host) upgrade(d *document, old handler) bool {
	at := slices.IndexFunc(h.settings.subscriptions, func(s subscription) bool { return s.event == old.event })
	if at < 0 {
		old.remove(d)
		return true
	}
	s := h.settings.subscriptions[at]
	if !h.settings.flat && s.matcher != "" {
		group, list := old.way[groupAt], old.way[listAt]
		switch {
		case slices.Contains([]string{s.matcher, "", "*"}, d.stringAt(group, "matcher")): // it has all our tools
		case len(d.children(list)) > 1: // the matcher is another hook's too, so ours gets a group of its own
			old.remove(d)
			return true
		default:
			d.set(group, "matcher", s.matcher)
			return true
		}
	}
	for _, c := range h.settings.commands {
		line := d.stringAt(old.value, c.key)
		call := h.withProgram(h.callIn(cmp.Or(line, old.call)))
		if call != "" && line != c.guard.line(call, s) {
			d.set(old.value, c.key, c.guard.line(call, s))
			return true
		}
	}
	return false
}

func (h Host) uninstall(d *document) error {
	for ours := h.handlers(d); len(ours) > 0; ours = h.handlers(d) {
		ours[0].remove(d)
	}
	return nil
}

// remove takes the handler out, with each container that holds nothing else.
func (old handler) remove(d *document) {
	child, last := old.value, len(old.way)-1
	for last > 0 && (last == groupAt || len(d.children(old.way[last])) == 1) { // a matcher alone is nothing
		child, last = old.way[last], last-1
	}
	d.remove(old.way[last], child)
}
