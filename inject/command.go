package inject

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/expand"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/proc"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/templates"
)

// A Command is an inline command of an invoked skill.
type Command struct {
	Skill  *skill.Skill
	Shell  string   // "sh" or "bash"
	Script string   // holds no argument's text, only references to Env
	Env    []string // NAME=value, to add to the environment
	Dir    string
	// Merge asks for standard error in Stdout, in the order written.
	Merge bool
	// MaxBytes is how much output is wanted; a runner may stop one byte past it.
	MaxBytes int
}

// CommandOutput is what a [Command] did.
type CommandOutput struct {
	Stdout, Stderr string
	ExitCode       int
}

// A CommandRunner runs a command until ctx ends. Its error says that the command
// could not run; an exit code does not go there.
type CommandRunner func(ctx context.Context, cmd Command) (CommandOutput, error)

// RunLocally runs a command on this machine, with no standard input, and then
// ends every process that it left behind.
func RunLocally(ctx context.Context, c Command) (CommandOutput, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &capped{limit: c.MaxBytes + 1, full: stop}, &capped{limit: c.MaxBytes + 1, full: stop}
	cmd := proc.Command(ctx, c.Shell, "-c", c.Script)
	cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), c.Env...)
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if c.Merge {
		cmd.Stderr = stdout
	}
	if err := cmd.Start(); err != nil {
		return CommandOutput{}, err
	}
	err := cmd.Wait()
	_ = proc.Kill(cmd) // there is usually nothing left to end
	_, exited := errors.AsType[*exec.ExitError](err)
	if exited || errors.Is(err, exec.ErrWaitDelay) || ctx.Err() != nil {
		err = nil
	}
	return CommandOutput{stdout.buf.String(), stderr.buf.String(), cmd.ProcessState.ExitCode()}, err
}

type capped struct {
	buf   bytes.Buffer
	limit int
	full  func()
}

func (c *capped) Write(p []byte) (int, error) {
	c.buf.Write(p[:min(len(p), c.limit-c.buf.Len())])
	if c.buf.Len() == c.limit {
		c.full()
	}
	return len(p), nil
}

func (s CommandSyntax) scan(body string) []expand.Command {
	switch s {
	case OutsideFences:
		return expand.OutsideFences(body)
	case OutsideCode:
		return expand.OutsideCode(body)
	case AfterSpace:
		return expand.AfterSpace(body)
	case Anywhere:
		return expand.Anywhere(body)
	}
	return nil
}

func (inv *invocation) warn(code skill.Code, offset int, message, remedy string) {
	s := inv.Skill
	inv.Diagnostics = append(inv.Diagnostics, skill.Diagnostic{
		Path: s.Source, Line: max(s.BodyLine, 1) + text.Line(s.Body, min(offset, len(s.Body))) - 1,
		Code: code, Severity: skill.Warning, Message: message, Remedy: remedy,
	})
}

// warnNotRun warns of the first command that would have run.
func (inv *invocation) warnNotRun(commands []expand.Command) {
	if at := slices.IndexFunc(commands, func(c expand.Command) bool { return !c.Escaped }); at >= 0 {
		inv.warn(skill.CodeCommandNotRun, commands[at].Start,
			"inline commands are not allowed, so this one and any after it stay as text",
			"allow them with --allow-commands (Options.AllowCommands)")
	}
}

// commandText runs a command, and returns the text that takes its place.
func (t *turn) commandText(inv *invocation, script expand.Script, run CommandRunner) (string, error) {
	output, failure := t.runCommand(inv, script, run)
	if failure == nil || t.ctx.Err() != nil {
		return output, t.ctx.Err()
	}
	message := fmt.Sprintf("the command `%s` %v", script.Written, failure)
	if t.cfg.Rules.Invocation.Commands.Strict {
		return "", refuse(CommandFailed, "Skill '%s' was not loaded: %s", inv.Skill.Name, message)
	}
	inv.warn(skill.CodeCommandFailed, script.Offset, message, "")
	return "[Error: " + message + "]", nil
}

var (
	// endsInGrep is a script whose exit code 1 means only that nothing was found.
	endsInGrep        = lazy.Regexp(`(?:^|[|;&\n])\s*(?:[ef]?grep|rg)\s(?:[^|;&\n'"]|[<>]&|'[^']*'|"[^"]*")*\s*$`)
	leadingBlankLines = lazy.Regexp(`^(?:[ \t\r]*\n)+`)
)

func (t *turn) runCommand(inv *invocation, script expand.Script, run CommandRunner) (string, error) {
	if script.Err != nil {
		return "", fmt.Errorf("was not run: %w", script.Err)
	}
	rules, maxBytes, maxTime := t.cfg.Rules.Invocation.Commands, t.cfg.Limits.CommandBytes, t.cfg.Limits.CommandTime()
	ctx, cancel := context.WithTimeout(t.ctx, maxTime)
	defer cancel()
	out, err := run(ctx, Command{
		Skill: inv.Skill, Shell: rules.Shell, Script: script.Text, Env: script.Env,
		Dir: t.cfg.Workdir, Merge: rules.Strict, MaxBytes: maxBytes,
	})
	if rules.Strict {
		out.Stdout, out.Stderr = out.Stdout+out.Stderr, out.Stdout+out.Stderr
	}
	clip := func(s string) string { return text.HeadBytes(strings.ToValidUTF8(s, "\uFFFD"), maxBytes) }
	switch {
	case len(out.Stdout) > maxBytes:
		message := fmt.Sprintf("the output of `%s` was cut at the limit of %d bytes", script.Written, maxBytes)
		inv.warn(skill.CodeOverLimit, script.Offset, message, skill.Raise("command-bytes"))
		inv.events = append(inv.events, Event{Kind: Cut, Name: inv.Skill.Name, Detail: "command"})
		return clip(out.Stdout) + "\n[" + message + "]", nil
	case len(out.Stderr) > maxBytes:
		return "", fmt.Errorf("wrote more than the limit of %d bytes to standard error; %s",
			maxBytes, skill.Raise("command-bytes"))
	case ctx.Err() != nil:
		return "", fmt.Errorf("was ended at the limit of %v; %s", maxTime, skill.Raise("command-seconds"))
	case err != nil:
		return "", fmt.Errorf("could not run: %w", err)
	case rules.Verbatim:
		return clip(out.Stdout), nil
	case out.ExitCode != 0 && (!rules.Strict || out.ExitCode != 1 || !endsInGrep().MatchString(script.Written)):
		message := fmt.Sprintf("exited with code %d: %s", out.ExitCode, text.Trim(clip(out.Stderr)))
		return "", errors.New(strings.TrimSuffix(message, ": "))
	case !rules.Strict:
		return text.Trim(clip(out.Stdout)), nil
	case text.Trim(out.Stdout) == "":
		return t.cfg.Templates.Render(templates.EmptyOutput, templates.Data{Tool: t.cfg.Rules.Invocation.Tool})
	}
	return strings.TrimRightFunc(leadingBlankLines().ReplaceAllString(clip(out.Stdout), ""), text.IsSpace), nil
}
