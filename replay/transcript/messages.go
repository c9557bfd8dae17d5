package transcript

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/valyala/fastjson"
)

func isMessages(v *fastjson.Value, fields fieldSet) bool {
	return fields.pick(v)[textField] != nil || fields.cases(v, false) != nil
}

// A caseList is a list of messages inside an object.
type caseList struct {
	nth      int // its place among the object's members
	elements []*fastjson.Value
	// should is "true" or "false" if the list's name says whether its messages should trigger.
	should string
}

// cases returns the lists of messages inside an object. Beside a message of the object's own,
// only those count that have labels or a name that says so.
func (s fieldSet) cases(v *fastjson.Value, isBesideMessage bool) (lists []caseList) {
	nth := -1
	v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
		nth++
		list := caseList{nth: nth, elements: member.GetArray()}
		if len(list.elements) == 0 {
			return
		}
		name := normalize(string(key))
		switch name {
		case "positive", "positives", "shouldtrigger":
			list.should = "true"
		case "negative", "negatives", "shouldnottrigger":
			list.should = "false"
		case "evals":
			// skill-creator lists the tasks that one skill is for, with no label on any.
			hasLabel := func(e *fastjson.Value) bool { return new(s.pick(e)).hasLabel() }
			if present(s.pick(v)[skillField]) && !slices.ContainsFunc(list.elements, hasLabel) {
				list.should = "true"
			}
		}
		isNamed := list.should != "" || slices.Contains([]string{"cases", "evals", "tests"}, name)
		if slices.ContainsFunc(list.elements, func(e *fastjson.Value) bool {
			r := s.pick(e)
			// A part with a type is a piece of someone's content, not a case.
			isCase := r[textField] != nil && str(e, "type") != "text" || list.should != "" && is(e, fastjson.TypeString)
			return isCase && (!isBesideMessage || isNamed || r.hasLabel())
		}) {
			lists = append(lists, list)
		}
	})
	return lists
}

func (r *row) hasLabel() bool {
	return present(r[expectField]) || r[expectedField] != nil || present(r[triggerField]) || r[slipField] != nil
}

// decodeMessages reads one message, or an object that wraps lists of them.
func decodeMessages(d *decoder, v *fastjson.Value) {
	if is(v, fastjson.TypeString) && d.record.array > 0 {
		d.typed(str(v))
		return
	}
	outer := d.fields.pick(v)
	lists := d.fields.cases(v, outer[textField] != nil)
	if lists == nil {
		d.message(outer, "")
	}
	d.refuseUnreadCases(v, lists)
	start := d.record.line
	hasNamedList := slices.ContainsFunc(lists, func(l caseList) bool { return l.should != "" })
	for _, list := range lists {
		lines := elementLines(bytes.TrimSpace(d.bytes(d.record)), list.nth)
		for i, element := range list.elements {
			d.record.line = start + lines[i]
			r := d.fields.pick(element)
			r[conversationField] = cmp.Or(r[conversationField], outer[conversationField])
			d.arena.Reset()
			if list.should != "" && is(element, fastjson.TypeString) {
				r[noField], r[textField] = d.arena.NewObject(), element
			}
			if list.should != "" && !r.hasLabel() {
				r[triggerField] = d.arena.NewString(list.should)
			}
			if hasNamedList && !r.hasLabel() {
				d.bad(`this case has no label, and nor has its list: join it to "positive" or "negative"`)
				continue
			}
			d.message(r, str(outer[skillField]))
		}
	}
}

// refuseUnreadCases names each member of a wrapper that seems to hold cases too, but is none of its lists.
func (d *decoder) refuseUnreadCases(wrapper *fastjson.Value, lists []caseList) {
	if lists == nil {
		return
	}
	hasBareCases := slices.ContainsFunc(lists, func(l caseList) bool { return is(l.elements[0], fastjson.TypeString) })
	nth := -1
	wrapper.GetObject().Visit(func(key []byte, member *fastjson.Value) {
		nth++
		isUnknown := slices.Contains([]field{noField, slipField}, d.fields.find(key).field)
		switch {
		case slices.ContainsFunc(lists, func(l caseList) bool { return l.nth == nth }):
		case d.fields.cases(member, true) != nil:
			d.bad("the cases inside " + quoteName(string(key)) + " are not read: move their list up beside the others")
		case hasBareCases && isUnknown && is(member.Get("0"), fastjson.TypeString):
			d.bad("the list " + quoteName(string(key)) +
				` does not say whether its messages should trigger: join it to "positive" or "negative"`)
		}
	})
}

func isPerson(role string) bool {
	return strings.EqualFold(role, "user") || strings.EqualFold(role, "human")
}

// notPerson names roles outright, since a column called role may mean a job.
func notPerson(role string) bool {
	switch strings.ToLower(role) {
	case "assistant", "system", "tool", "function", "model", "ai", "bot", "agent":
		return true
	}
	return false
}

// message adds the message of a row. skill is the one that the file names, if any.
func (d *decoder) message(r row, skill string) {
	switch text := r[textField]; {
	case !is(r[noField], fastjson.TypeObject):
		d.bad(fmt.Sprintf("a JSON %s, where an object should be", r[noField].Type()))
	case notPerson(str(r[roleField])):
	case text == nil:
		d.bad(d.fields.missing("field", addKeys(nil, r[noField])))
	case !is(text, fastjson.TypeString):
		d.bad(fmt.Sprintf("the message is a JSON %s, not a string", text.Type()))
	case len(bytes.TrimSpace(text.GetStringBytes())) == 0:
		d.bad("the message is empty")
	default:
		if label, ok := d.label(r, skill); ok {
			d.conversation = r.conversation()
			d.add(Event{Kind: Message, Text: str(text), Label: label})
		}
	}
}

// label returns the label of a row, or nil. If it is not ok, it has said why.
func (d *decoder) label(r row, skill string) (label *Label, ok bool) {
	expect := r[expectedField]
	if present(r[expectField]) {
		expect = r[expectField]
	}
	if trigger := r[triggerField]; present(trigger) && trigger.String() != `""` {
		return d.triggerLabel(trigger, d.judged(strings.TrimSpace(cmp.Or(str(r[skillField]), skill))), expect)
	}
	if expect == nil && r[slipField] != nil {
		d.bad(d.fields.mistyped(r[noField]))
		return nil, false
	}
	if expect == nil {
		return nil, true
	}
	expected, expectOK := skillNames(expect)
	allowed, allowOK := skillNames(r[allowField])
	if !expectOK || !allowOK {
		d.bad("a label must be a skill's name, a list of names, or [] for none")
		return nil, false
	}
	return &Label{Expect: expected, Allow: allowed}, true
}

// judged returns the skill that a should_trigger label speaks of. own is the one that its file names, if any.
func (d *decoder) judged(own string) string {
	if skill := d.skills[d.file.name]; skill != "" {
		return skill
	}
	if slices.Contains(d.loaded, own) {
		return own
	}
	return cmp.Or(d.skill, own)
}

// triggerLabel reads should_trigger. Without another name for its skill, it takes
// the one that the row expects.
func (d *decoder) triggerLabel(trigger *fastjson.Value, skill string, expect *fastjson.Value) (*Label, bool) {
	if names, _ := skillNames(expect); skill == "" && len(names) == 1 {
		skill = names[0]
	}
	if skill == "" {
		it := d.add(Event{Cause: "should_trigger does not say which skill it means: name it with --skill"})
		it.op, it.err = opFail, errors.New(describe(&it.Event))
		return nil, false
	}
	switch strings.ToLower(strings.Trim(trigger.String(), `"`)) {
	case "true", "yes", "1":
		return &Label{Expect: []string{skill}, Only: skill}, true
	case "false", "no", "0":
		return &Label{Only: skill}, true
	}
	d.bad("should_trigger must be true or false")
	return nil, false
}

// skillNames reads a name, a list of names, or nothing.
func skillNames(v *fastjson.Value) (names []string, ok bool) {
	list := v.GetArray()
	if present(v) && !is(v, fastjson.TypeArray) {
		list = []*fastjson.Value{v}
	}
	seen := make(map[string]bool, len(list))
	for _, element := range list {
		if !is(element, fastjson.TypeString) {
			return nil, false
		}
		if name := strings.TrimSpace(str(element)); name != "" && !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names, true
}
