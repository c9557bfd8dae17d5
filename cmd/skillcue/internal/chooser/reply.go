package chooser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/replay"
)

// A completion is the reply to a chat request. Gateways report some errors in it, under status 200.
type completion struct {
	Error   any
	Choices []struct {
		Error   any
		Message *struct {
			Refusal   string
			ToolCalls []struct {
				Function struct{ Name, Arguments string }
			} `json:"tool_calls"`
		}
		FinishReason string `json:"finish_reason"`
	}
	Usage struct {
		PromptTokens int `json:"prompt_tokens"`
	}
}

// wholeAnswers are the values of finish_reason, across servers, for a model that said all that it wanted to.
var wholeAnswers = []string{"", "stop", "eos", "eos_token", "end_turn", "stop_sequence"}

// smallestWindow is a number of tokens that every model takes whole.
const smallestWindow = 512

// chosenIn returns no names only if the model read the whole prompt, of at least sent tokens, and called no tool.
func chosenIn(reply []byte, catalog []replay.Entry, sent int) ([]string, error) {
	var c completion
	if json.Unmarshal(reply, &c) != nil || len(c.Choices) == 0 {
		return nil, fmt.Errorf("the endpoint's answer is no chat completion: %s", respelled(reply))
	}
	first := c.Choices[0]
	isCall := first.Message != nil && len(first.Message.ToolCalls) > 0 && first.FinishReason == "tool_calls"
	switch read := c.Usage.PromptTokens; {
	case c.Error != nil || first.Error != nil:
		cause, _ := json.Marshal(cmp.Or(c.Error, first.Error))
		return nil, fmt.Errorf("the endpoint reported an error: %s", cause)
	case !isCall && !slices.Contains(wholeAnswers, strings.ToLower(first.FinishReason)):
		// It may have been about to call the tool.
		return nil, fmt.Errorf("the model's answer was cut short: %s", first.FinishReason)
	case first.Message == nil:
		return nil, fmt.Errorf("the endpoint's answer has no message: %s", respelled(reply))
	case first.Message.Refusal != "":
		return nil, fmt.Errorf("the model refused: %s", first.Message.Refusal)
	case read > 0 && sent > max(read, smallestWindow):
		return nil, fmt.Errorf("the endpoint cut the prompt to %d tokens, of more than %d; "+
			"raise the model's context length, or lower --budget", read, sent)
	}
	names := []string{}
	for _, call := range first.Message.ToolCalls {
		var arguments struct{ Name string }
		err := json.Unmarshal([]byte(call.Function.Arguments), &arguments)
		if err != nil || call.Function.Name != "invoke_skill" || arguments.Name == "" {
			return nil, fmt.Errorf("the model made a malformed call: %s", call.Function)
		}
		if !slices.ContainsFunc(catalog, func(e replay.Entry) bool { return e.Name == arguments.Name }) {
			return nil, fmt.Errorf("the model chose %q, which is not in the catalog", arguments.Name)
		}
		names = append(names, arguments.Name)
	}
	return names, nil
}

// fewestTokens is a low estimate for any tokenizer: nine tokens for ten words, and one for
// three characters of Chinese or Japanese, which have no spaces.
func fewestTokens(prompt string) int {
	unspaced := 0
	words := strings.FieldsFunc(prompt, func(r rune) bool {
		if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			unspaced++
		}
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return max(len(words)*9/10, unspaced/3)
}

// respelled gives JSON the escapes of encoding/json, so that a key in it has one known spelling.
func respelled(reply []byte) []byte {
	var value any
	if json.Unmarshal(reply, &value) == nil {
		reply, _ = json.Marshal(value)
	}
	return reply
}
