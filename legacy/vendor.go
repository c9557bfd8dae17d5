package legacy

import "strings"

// Family returns the family of a model, such as "claude" or "openai", or "" if
// its name has no known mark. As in OpenHands, the first mark found anywhere in
// the name decides.
func Family(model string) string {
	model = strings.ToLower(model)
	for _, mark := range []string{"gpt-", "o1", "o3", "o4"} {
		if strings.Contains(model, mark) {
			return "openai"
		}
	}
	for _, family := range []string{"claude", "gemini", "llama", "mistral", "deepseek", "qwen"} {
		if strings.Contains(model, family) {
			return family
		}
	}
	return ""
}

// Vendors returns the families that a skill of this name is meant for, or nil if
// it is meant for all.
func Vendors(name string) []string {
	for _, file := range instructionFiles {
		if file.isVendors && strings.EqualFold(name, file.name) {
			return []string{file.name}
		}
	}
	return nil
}
