package openhands

import "github.com/skillcue/skillcue/inject/activity"

// Tools says what OpenHands' tool calls mean.
func Tools() activity.Tools {
	const editors = "file_editor|str_replace_editor"
	isView := func(input activity.Input) bool { return input("command") == "view" }
	return activity.Tools{
		{Names: editors, When: isView, Access: activity.Read, Keys: "path"},
		{Names: editors, Access: activity.Write, Keys: "path"},
		{Names: "terminal|execute_bash", Access: activity.Shell, Keys: "command"},
	}
}
