package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/hook"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
)

func newHook() *cobra.Command {
	var names []string
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Give an agent the triggers and the rules that it lacks",
		Long: `Give an agent the triggers and the rules that it lacks. Run it once with --install, in the
folder where you start the agent. Then skillcue explain MESSAGE shows what the hook adds.`,
		Example: "  skillcue hook claude-code --install",
		// The default, help on standard output, would reach the model as context.
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("there is no hook for %q: use one of %s", args[0], strings.Join(names, ", "))
			}
			return errors.New("name the agent: one of " + strings.Join(names, ", "))
		},
	}
	// Without these, a wrong or missing agent would be reported as an unknown flag.
	for _, name := range []string{"install", "uninstall"} {
		cmd.Flags().Bool(name, false, "")
		cmd.Flags().Lookup(name).Hidden = true
	}
	for _, host := range hook.Hosts() {
		names = append(names, host.Name)
		cmd.AddCommand(newHostHook(host))
	}
	return cmd
}

func newHostHook(host hook.Host) *cobra.Command {
	var install, uninstall bool
	cmd := &cobra.Command{
		Use:   host.Name,
		Short: "Bring keywords, path rules and other tools' files to " + host.Title,
		Long: fmt.Sprintf(`Bring keywords, path rules, and the files that %[1]s does not read, to %[1]s.
Run it once with --install. %[1]s then runs it for each prompt and around each
tool call, with a JSON payload on standard input. See docs/hook.md.

A failure never blocks a prompt or a call: it explains on standard error, and exits 1.`, host.Title),
		Example:           "  skillcue hook " + host.Name + " --install",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	cmd.Flags().BoolVar(&install, "install", false, "add the hook to the project's "+host.Hook.File+", or upgrade it")
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "remove it from there")
	cmd.MarkFlagsMutuallyExclusive("install", "uninstall")
	flags := addSomeLoadFlags(cmd, "workdir", "home", "skills", "plugin", "managed", "disabled", "trigger-scope",
		"budget", "allow-outside-links", "limit")
	workdir := cmd.Flags().Lookup("workdir")
	workdir.Usage = "the project's `DIR`, for --install and --uninstall (default: the current folder)"
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if install || uninstall {
			return editHookSettings(cmd, host, flags.workdir, install)
		}
		if flags.workdir != "" {
			return errors.New("--workdir goes with --install or --uninstall; the hook works in its payload's cwd")
		}
		if in, ok := cmd.InOrStdin().(*os.File); ok && term.IsTerminal(in.Fd()) {
			return fmt.Errorf("this is for %s to run, with a payload on standard input; set that up with --install",
				host.Title)
		}
		stderr := ui.New(cmd.ErrOrStderr())
		return hook.Run(cmd.Context(), cmd.InOrStdin(), ui.Strict(cmd.OutOrStdout()), hook.Config{
			Host: host, ProjectDir: os.Getenv(host.ProjectVariable), Limits: flags.limits,
			Warn: func(message string) { stderr.Line(ui.Warn, "skillcue: "+message) },
			Options: func(workdir string) (skillcue.Options, error) {
				flags.workdir = workdir
				_ = warnOfOverlookedIn(cmd, workdir) // a hook has no gates
				return flags.options(cmd)
			},
		})
	}
	return cmd
}

func editHookSettings(cmd *cobra.Command, host hook.Host, project string, install bool) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if !slices.Contains([]string{"install", "uninstall", "workdir"}, f.Name) {
			err = fmt.Errorf("--%s is not saved; put it in .skillcue.yaml, or add it to the commands in %s",
				f.Name, host.Hook.File)
		}
	})
	if err != nil {
		return err
	}
	if project != "" && !isFolder(project) {
		return fmt.Errorf("there is no folder %s", project)
	}
	start, err := filepath.Abs(project)
	if err != nil {
		return err
	}
	start = git.Anchor(start)
	// One above may serve this folder already, and a second would run beside it.
	installed := host.Hook.InstalledIn(start, host.Name)
	dir := cmp.Or(installed, host.Hook.Folders(start)[0])
	executable, _ := os.Executable() // without it, the hook looks on the PATH
	host.Program = hook.NPMProgram(dir, executable)
	out := ui.New(cmd.OutOrStdout())
	fileIn := func(dir string) string { return filepath.Join(project, fspath.From(start, dir), host.Hook.File) }
	edit, done, already := host.Uninstall, "Removed the hook from %s.", "The hook is not in %s."
	if install {
		edit, done, already = host.Install, "Added the hook to %s.", "The hook is in %s already."
	}
	if install && installed != "" {
		done = "Upgraded the hook in %s."
	}
	changed, err := edit(cmd.Context(), dir)
	if err != nil {
		return err
	}
	if !changed {
		done = already
	}
	out.Linef(ui.Plain, done, fileIn(dir))
	if !slices.Contains(host.Hook.Folders(start), start) {
		removed, err := host.Uninstall(cmd.Context(), start)
		if err != nil {
			return err
		}
		if removed {
			out.Linef(ui.Plain, "Removed it from %s, which %s never reads.", fileIn(start), host.Title)
		}
	}
	if !install {
		return nil
	}
	if root := git.Project(start); dir != root {
		out.Linef(ui.Warn, "It does not run where %s starts in the repository's root. For that, install it in %s.",
			host.Title, root)
	}
	out.Line(ui.Plain, host.AfterInstall)
	// npx puts a folder of node_modules on the PATH for this run alone.
	onPath, err := exec.LookPath("skillcue")
	if host.Program == "" && (err != nil || strings.Contains(onPath, "node_modules")) {
		ui.New(cmd.ErrOrStderr()).Line(ui.Warn, "skillcue is not on PATH, where "+host.Title+" will look for it.")
	}
	return nil
}

// callsHook reports whether a command line is, or may have been meant as, a hook's.
func callsHook(root *cobra.Command, args []string) bool {
	cmd, _, _ := root.Find(args) // an unknown command gives root
	for cmd.HasParent() && cmd.Parent() != root {
		cmd = cmd.Parent()
	}
	return cmd.Name() == "hook" || cmd == root && slices.Contains(args, "hook")
}

// neverBlocking runs a hook so that it cannot exit 2, which makes an agent drop
// the user's prompt, and which is also the Go runtime's code for a panic.
func neverBlocking(run func() int) (code int) {
	// A panic on another goroutine, or a fatal error, cannot be recovered. This makes it an abort.
	debug.SetTraceback("crash")
	defer func() {
		if r := recover(); r != nil {
			ui.New(os.Stderr).Block(fmt.Sprintf("skillcue: internal error: %v\n%s", r, debug.Stack()))
			code = exitCheckFailed
		}
	}()
	code = run()
	if code == exitWrongCall {
		return exitCheckFailed
	}
	return code
}
