package mcpserver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/text"
)

// maxUnits is what Claude Code keeps of a server's instructions and of a tool's description,
// less a margin.
const maxUnits = 4000

// usage names each tool, since a client may hide them until the model searches for one.
const usage = "This server holds the skills and rules of the user's project. Call " + matchTool +
	" with each request of the user's, and with the paths of files before you work on them, " +
	"and follow what it returns. " + skillTool + " loads a skill by name, and " + listTool + " describes them all."

// describe writes the instructions and the skill tool's description. What does not fit is
// left out whole, and the model is told where to get it.
func (v *view) describe(system skillcue.Prompt, warn func(string)) {
	var rules []string
	catalog := "No skill is listed at present."
	for _, block := range system.Blocks {
		if block.Catalog {
			catalog = block.Text
		} else {
			rules = append(rules, block.Text)
		}
	}
	for _, b := range v.shelf {
		if s := b.skill; len(s.TriggerBefore) > 0 && !slices.Contains(system.AlwaysOn, s) {
			rules = append(rules, text.Printable(fmt.Sprintf(
				"Before a tool call that matches %s, load the skill %q with %s, or read %s.",
				strings.Join(s.TriggerBefore, " or "), s.Name, skillTool, b.uri(mainFile))))
			warn(s.Source + ": a server cannot hold a call, so trigger-before is only a request to the model")
		}
	}
	v.opening = strings.Join(append(rules, catalog), "\n\n")
	v.instructions = strings.Join(append([]string{usage}, rules...), "\n\n")
	if size := text.Units(v.instructions); size > maxUnits {
		v.instructions = usage + "\n\nThe project has rules that always apply, and they are too long to stand here. " +
			"Call " + listTool + " before you do anything else, and follow them."
		warn(tooLong("the always-on skills", "the server's instructions", size))
	}
	purpose := v.tool.Description
	v.tool.Description = purpose + "\n\n" + catalog
	if size := text.Units(v.tool.Description); size > maxUnits {
		v.tool.Description = withNames(purpose, system.Listed)
		warn(tooLong("the skills' descriptions", "the description of "+skillTool, size))
	}
}

func tooLong(what, where string, size int) string {
	return fmt.Sprintf("%s do not fit in %s (%d characters, and clients keep about %d), "+
		"so the model has to call %s for them", what, where, size, maxUnits, listTool)
}

// withNames adds as many names as fit to a tool's description.
func withNames(description string, listed []inject.Listing) string {
	description += fmt.Sprintf("\n\nCall %s to learn what each of the %d skills is for. Among them are:",
		listTool, len(listed))
	room := maxUnits - text.Units(description)
	for _, l := range listed {
		name := " " + text.Printable(l.Name)
		room -= text.Units(name)
		if room < 0 {
			break
		}
		description += name
	}
	return description
}
