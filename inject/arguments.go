package inject

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/skillcue/skillcue/internal/expand"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// An Expander makes the text of an invoked skill. It may be called from many goroutines at once.
type Expander interface {
	// Expand may stop once the body has more than limit bytes, since the call is then refused.
	Expand(s *skill.Skill, call Call, limit int) Expansion
}

// An Expansion is an invoked skill, ready for the template.
type Expansion struct {
	Body string // with the arguments filled in
	Note string // for the template, such as a list of the skill's files
	// Lasting, if set, is the body that a compaction puts back.
	Lasting string

	// IsTemplate says that Body is still as written, and valid UTF-8. The conversation applies
	// Fills, runs the inline commands by the profile's [Commands], and trims the result. No
	// value is searched for commands, and one reaches a command only as data.
	IsTemplate bool
	Fills      []Fill // in order
}

// A Fill puts Value in the place of the bytes from Start to End.
type Fill = expand.Fill

// expand sets inv.expansion.
func (t *turn) expand(inv *invocation, call Call, run CommandRunner) (err error) {
	// The sum leaves room for a body of any allowed size around the largest message.
	limit := t.cfg.Limits.MessageBytes + len(inv.Skill.Body) + 1<<20
	if own := t.cfg.Rules.Invocation.Expander; own != nil {
		inv.expansion = own.Expand(inv.Skill, call, limit)
	} else {
		inv.expansion.Body, err = t.fillIn(inv, call.Args, limit, run)
	}
	if own := &inv.expansion; own.IsTemplate {
		commands, output := t.commandsOf(inv, own.Body, run)
		own.Body, err = expand.Template(own.Body, own.Fills, commands, limit, output)
		own.Body = text.Trim(own.Body)
	}
	if errors.Is(err, expand.ErrTooLarge) || len(inv.expansion.Body) > limit {
		return refuse(OverLimit, "with its arguments filled in, skill '%s' is over the limit of %d bytes; %s",
			inv.Skill.Name, limit, skill.Raise("message-bytes"))
	}
	return err
}

// fillIn applies the built-in rules for arguments and commands.
func (t *turn) fillIn(inv *invocation, args string, limit int, run CommandRunner) (string, error) {
	body := strings.ToValidUTF8(inv.Skill.Body, "\uFFFD")
	values := t.values(inv, args)
	if values != nil && args != "" {
		if surplus := expand.Surplus(body, *values); len(surplus) > 0 {
			const unusedArguments = "no placeholder takes the arguments from %.80q on, so they are left out"
			inv.Diagnostics = append(inv.Diagnostics, skill.Diagnostic{
				Path: inv.Skill.Source, Code: skill.CodeArgumentsUnused, Severity: skill.Warning,
				Message: fmt.Sprintf(unusedArguments, surplus[0]),
				Remedy:  "put a value of several words in quotes, or add $ARGUMENTS to the skill",
			})
		}
	}
	commands, output := t.commandsOf(inv, body, run)
	return expand.Body(body, values, commands, limit, output)
}

// commandsOf returns the inline commands of a body, and what turns each into its text if they may run.
func (t *turn) commandsOf(inv *invocation, body string, run CommandRunner) ([]expand.Command, expand.Runner) {
	commands := t.cfg.Rules.Invocation.Commands.Syntax.scan(body)
	if run == nil {
		inv.warnNotRun(commands)
		return commands, nil
	}
	return commands, func(script expand.Script) (string, error) { return t.commandText(inv, script, run) }
}

func (t *turn) values(inv *invocation, args string) *expand.Values {
	s, style := inv.Skill, t.cfg.Rules.Invocation.Arguments
	if style == NoArguments {
		return nil
	}
	if inv.session == "" && expand.UsesSession(s.Body) {
		inv.session = rand.Text()
	}
	folder := ""
	if s.Source != "" && s.Format != skill.Command {
		folder = folderOf(s)
	}
	v := &expand.Values{Raw: args, Names: s.Arguments, Variables: expand.Variables(t.cfg.Workdir, folder, inv.session)}
	maps.Copy(v.Variables, t.cfg.Variables)
	if style == EagerArguments {
		v.Digits, v.InFences, v.Defuse = true, true, true
		return v
	}
	v.Digits = len(s.Arguments) > 0 || s.ArgumentHint != ""
	for _, input := range s.Inputs {
		v.Inputs = append(v.Inputs, input.Name)
	}
	return v
}
