package rank

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/internal/text"
)

// Tool returns a search tool to offer a model, for a library that is too large for a catalog.
// [Index.Call] answers it.
func Tool() inject.Tool {
	return inject.Tool{
		Name: "search_skills",
		Description: "Finds the skills whose names, descriptions and instructions share the most words with a query. " +
			"It compares words, not meanings, so try other words if nothing fits. Then invoke a skill by its name.",
		Schema: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string",` +
			`"description":"What the task is about, in a few words."}},"required":["query"]}`),
	}
}

// Call returns the result of a call of [Tool]. Its error is meant for the model too.
func (x *Index) Call(input []byte) (string, error) {
	const mostMatches, mostRunes = 8, 500
	var call struct{ Query string }
	if err := json.Unmarshal(input, &call); err != nil || strings.TrimSpace(call.Query) == "" {
		return "", errors.New(`the input must be {"query": "some words"}`)
	}
	matches := x.Search(call.Query, mostMatches)
	if len(matches) == 0 {
		return "No skill shares a word with the query.", nil
	}
	var b strings.Builder
	b.WriteString("These skills share the most words with the query:\n")
	for _, m := range matches {
		description := text.HeadRunes(strings.Join(strings.Fields(m.Skill.Description), " "), mostRunes)
		fmt.Fprintf(&b, "- %s: %s\n", text.Printable(m.Skill.Name), text.Printable(description))
	}
	return b.String(), nil
}
