package inject

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/skillcue/skillcue/templates"

	"github.com/skillcue/skillcue/internal/expand"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/proc"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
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
	out := CommandOutput{Stdout: stdout.buf.String(), Stderr: stderr.buf.String(), ExitCode: cmd.ProcessState.ExitCode()}
	if _, exited := errors.AsType[*exec.ExitError](err); exited || errors.Is(err, exec.ErrWaitDelay) || ctx.Err() != nil {
		return out, nil
	}
	return out, err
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

// commandRunner returns what turns each command into its text, or nil if they stay as they are.
func (t *turn) commandRunner(inv *invocation, commands []expand.Command, run CommandRunner) func(expand.Script) (string, error) {
	if run == nil {
		for _, c := range commands {
			if !c.Escaped {
				inv.warn(skill.CodeCommandNotRun, c.Start, "inline commands are not allowed, so this one and any after it stay as text",
					"allow them with --allow-commands (Options.AllowCommands)")
				break
			}
		}
		return nil
	}
	return func(script expand.Script) (string, error) {
		output, failure := t.runCommand(inv, script, run)
		switch {
		case t.ctx.Err() != nil:
			return "", t.ctx.Err()
		case failure == nil:
			return output, nil
		}
		message := fmt.Sprintf("the command `%s` %v", script.Written, failure)
		if t.cfg.Rules.Invocation.Commands.Strict {
			return "", refuse(CommandFailed, "Skill '%s' was not loaded: %s", inv.Skill.Name, message)
		}
		inv.warn(skill.CodeCommandFailed, script.Offset, message, "")
		return "[Error: " + message + "]", nil
	}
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
	rules, limits := t.cfg.Rules.Invocation.Commands, t.cfg.Limits
	ctx, cancel := context.WithTimeout(t.ctx, limits.CommandTime())
	defer cancel()
	out, err := run(ctx, Command{
		Skill: inv.Skill, Shell: rules.Shell, Script: script.Text, Env: script.Env,
		Dir: t.cfg.Workdir, Merge: rules.Strict, MaxBytes: limits.CommandBytes,
	})
	if rules.Strict {
		out.Stdout, out.Stderr = out.Stdout+out.Stderr, out.Stdout+out.Stderr
	}
	clip := func(s string) string { return text.HeadBytes(strings.ToValidUTF8(s, "\uFFFD"), limits.CommandBytes) }
	switch {
	case len(out.Stdout) > limits.CommandBytes:
		message := fmt.Sprintf("the output of `%s` was cut at the limit of %d bytes", script.Written, limits.CommandBytes)
		inv.warn(skill.CodeOverLimit, script.Offset, message, skill.Raise("command-bytes"))
		inv.events = append(inv.events, Event{Kind: Cut, Name: inv.Skill.Name, Detail: "command"})
		return clip(out.Stdout) + "\n[" + message + "]", nil
	case len(out.Stderr) > limits.CommandBytes:
		return "", fmt.Errorf("wrote more than the limit of %d bytes to standard error; %s", limits.CommandBytes, skill.Raise("command-bytes"))
	case ctx.Err() != nil:
		return "", fmt.Errorf("was ended at the limit of %v; %s", limits.CommandTime(), skill.Raise("command-seconds"))
	case err != nil:
		return "", fmt.Errorf("could not run: %w", err)
	case out.ExitCode != 0 && (!rules.Strict || out.ExitCode != 1 || !endsInGrep().MatchString(script.Written)):
		return "", errors.New(strings.TrimSuffix(fmt.Sprintf("exited with code %d: %s", out.ExitCode, text.Trim(clip(out.Stderr))), ": "))
	case !rules.Strict:
		return text.Trim(clip(out.Stdout)), nil
	case text.Trim(out.Stdout) == "":
		return t.render(templates.EmptyOutput, templates.Data{})
	}
	return strings.TrimRightFunc(leadingBlankLines().ReplaceAllString(clip(out.Stdout), ""), text.IsSpace), nil
}
