package mcpserver

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Claude Code gives each argument of a prompt one typed word, and drops the words that are
// left. It alone is therefore offered further arguments, which are joined to restArgument.

// maxWords is the number of words that restArgument and those arguments hold together.
const maxWords = 50

func wordArgument(n int) string { return "w" + strconv.Itoa(n) }

// offerWords adds the further arguments to the prompts that Claude Code lists.
func offerWords(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		request, isList := req.(*mcp.ListPromptsRequest)
		list, isListed := result.(*mcp.ListPromptsResult)
		isClaudeCode := isList && request.ClientInfo() != nil && request.ClientInfo().Name == "claude-code"
		if err != nil || !isListed || !isClaudeCode {
			return result, err
		}
		list.Prompts = slices.Clone(list.Prompts)
		for i, p := range list.Prompts {
			list.Prompts[i] = withWords(p)
		}
		return list, nil
	}
}

func withWords(p *mcp.Prompt) *mcp.Prompt {
	longer := *p
	longer.Arguments = slices.Clone(p.Arguments)
	for n := 2; n <= maxWords && hasArgument(p, restArgument); n++ {
		if !hasArgument(p, wordArgument(n)) {
			longer.Arguments = append(longer.Arguments, &mcp.PromptArgument{Name: wordArgument(n)})
		}
	}
	return &longer
}

// joinWords returns the values with the further words in restArgument, and whether the last
// place was filled, so that words may have been dropped.
func joinWords(p *mcp.Prompt, values map[string]string) (joined map[string]string, isFull bool) {
	joined = maps.Clone(values)
	for _, arg := range withWords(p).Arguments[len(p.Arguments):] {
		word := joined[arg.Name]
		delete(joined, arg.Name)
		isFull = word != ""
		if word != "" {
			joined[restArgument] += " " + word
		}
	}
	return joined, isFull
}
