package lint

import (
	"context"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

func callRules() []Rule {
	return []Rule{{
		Code: "call-never-matches", Severity: skill.Warning, Run: eachCallPattern(whyNoCallMatches),
		Summary: "A pattern of trigger-before can match no call.",
		Explanation: "A command is matched without its leading assignments, and `*` is the only wildcard. An MCP " +
			"server's tools are `mcp__SERVER__*`. A glob that matches no file yet is fine, " +
			"since a call may create one.",
		Remedy: "correct it, and try it with skillcue explain --call",
	}, {
		Code: "call-too-broad", Severity: skill.Info, Run: eachCallPattern(whyMostCallsMatch),
		Summary: "A pattern of trigger-before matches every tool, every command or every read.",
		Explanation: "Nearly every session then gets the skill, and pays one more request for the held call. " +
			"A bare `Edit` is not reported, since many sessions edit nothing.",
		Remedy: "name the calls that it is for, or make the text always-on",
	}}
}

// eachCallPattern reports the patterns in which judge finds a fault. The loader reports those that cannot be read.
func eachCallPattern(judge func(trigger.CallPattern) (fault string)) func(context.Context, *Pass) error {
	return each(func(p *Pass, s *skill.Skill) {
		for _, written := range s.TriggerBefore {
			pattern, err := trigger.ParseCallPattern(written)
			if fault := judge(pattern); err == nil && fault != "" {
				p.Reportf(s, s.Line("trigger-before"), "the pattern %.80q %s", skill.About(written), fault)
			}
		}
	})
}

var (
	leadingAssignment = lazy.Regexp(`^\w+=`)
	commandAsRegexp   = lazy.Regexp(`^\^|^[\w -]*\([\w -]+\|[\w |-]+\)|^\w+\\s`)
)

func whyNoCallMatches(p trigger.CallPattern) string {
	const never = "can never match: "
	isServer := strings.HasPrefix(p.Text, "mcp__") && strings.Count(p.Text, "__") == 1 && !strings.Contains(p.Text, "*")
	switch {
	case p.Subject == trigger.ToolName && isServer:
		return never + "it names a server, whose tools are " + p.Text + "__*"
	case p.Subject == trigger.Command && leadingAssignment().MatchString(p.Text):
		return never + "a command is matched without its leading assignments"
	case p.Subject == trigger.Command && commandAsRegexp().MatchString(p.Text):
		return never + "it looks like a regular expression, and only * is a wildcard"
	case p.Subject > trigger.Command && p.Text != "":
		_, faults := trigger.CompileGlobs([]string{p.Text}, trigger.GlobOptions{Dialect: trigger.Extended})
		if reason, isDead := trigger.NeverMatches(p.Text, trigger.Extended); isDead && len(faults) == 0 {
			return never + reason
		}
	}
	return ""
}

func whyMostCallsMatch(p trigger.CallPattern) string {
	if p.Subject == trigger.FileWritten || strings.Trim(strings.TrimPrefix(p.Text, "**/"), "*") != "" {
		return ""
	}
	return "holds one of the first calls of nearly every session"
}
