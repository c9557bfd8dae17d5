package anthropic

import (
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/skillcue/skillcue/chat"
)

// apply returns the messages with the plan carried out, and leaves them as they were.
func apply(plan chat.Plan, messages []sdk.BetaMessageParam, origin []int) []sdk.BetaMessageParam {
	ours := map[*sdk.BetaUserMessageParam]bool{}
	out := chat.Apply(plan, messages, origin, appended, func(text string) sdk.BetaMessageParam {
		m := sdk.NewBetaUserMessage(sdk.NewBetaTextBlock(text))
		ours[m.OfUser] = true
		return m
	})
	for i := range out {
		out[i] = withResultTexts(out[i], plan.IntoResult)
		// Only the model may speak after a system message.
		for at := i; at > 0 && ours[out[at].OfUser] && out[at-1].OfSystem != nil; at-- {
			out[at-1], out[at] = out[at], out[at-1]
		}
	}
	return out
}

// appended returns a copy of a user's message with a block for each text.
func appended(m sdk.BetaMessageParam, texts []string) sdk.BetaMessageParam {
	longer := *m.OfUser
	longer.Content = slices.Clone(longer.Content)
	for _, text := range texts {
		longer.Content = append(longer.Content, sdk.NewBetaTextBlock(text))
	}
	m.OfUser = &longer
	return m
}

// withResultTexts returns m with texts appended to its tool results, by the ids of their calls.
func withResultTexts(m sdk.BetaMessageParam, texts map[string][]string) sdk.BetaMessageParam {
	if m.OfUser == nil || len(texts) == 0 {
		return m
	}
	m = appended(m, nil)
	for i, block := range m.OfUser.Content {
		if block.OfToolResult != nil {
			result := *block.OfToolResult
			result.Content = withTexts(result.Content, texts[result.ToolUseID]...)
			m.OfUser.Content[i].OfToolResult = &result
		}
	}
	return m
}
