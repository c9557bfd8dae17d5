package transcript

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/skillcue/skillcue/inject/activity"
	"github.com/valyala/fastjson"
)

func isChat(v *fastjson.Value, fields fieldSet) bool {
	return slices.ContainsFunc(v.GetArray("messages"), isTurn) || isTurn(v) && fields.pick(v)[textField] == nil
}

func isTurn(v *fastjson.Value) bool { return v.Exists("role") && v.Exists("content") }

// decodeChat reads a whole conversation, or one turn of a bare list of turns.
func decodeChat(d *decoder, v *fastjson.Value) {
	row := d.fields.pick(v)
	if v.Exists("role") {
		d.conversation = cmp.Or(row.conversation(), strconv.Itoa(max(d.record.array, 1)))
		chatTurn(d, v)
		return
	}
	if !is(v.Get("messages"), fastjson.TypeArray) {
		d.bad(`no "messages" list`)
		return
	}
	label, ok := d.label(row, "")
	if !ok {
		return
	}
	first := len(d.items)
	d.conversation = cmp.Or(row.conversation(), "line "+strconv.Itoa(d.record.line))
	for _, turn := range v.GetArray("messages") {
		chatTurn(d, turn)
	}
	items := d.items[first:]
	for i := len(items) - 1; i >= 0 && label != nil; i-- {
		if items[i].Kind == Message { // a label judges the last request
			items[i].Label, label = label, nil
		}
	}
	if len(items) > 0 && row.conversation() == "" {
		items[len(items)-1].Last = true
	}
}

func chatTurn(d *decoder, turn *fastjson.Value) {
	if isPerson(str(turn, "role")) {
		d.typed(joinTexts(turn.Get("content")))
	}
	for _, call := range turn.GetArray("tool_calls") {
		arguments := d.arguments(call.Get("function"))
		d.asked("", d.tools.Call(str(call, "function", "name"), codexInput(arguments)))
		d.touch(activity.Read, cmp.Or(str(arguments, "path"), str(arguments, "file_path"), str(arguments, "filePath")))
	}
}
