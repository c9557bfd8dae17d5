package cli

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/config"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
)

// warnOfOverlookedSettings names, once each, the settings files that have no effect
// on the projects of a command line. One that sets a gate of the command is an error.
func warnOfOverlookedSettings(cmd *cobra.Command, args []string) error {
	workdir := cmd.Flags().Lookup("workdir")
	if workdir == nil || cmd.Parent().Name() == "hook" && !cmd.Flags().Changed("install") {
		return nil // the command reads no settings, or learns its project from its input
	}
	paths := []string{workdir.Value.String()}
	if against := cmd.Flags().Lookup("against"); against != nil && against.Changed {
		paths = append(paths, against.Value.String())
	}
	if cmd.Name() == "lint" {
		paths = append(paths, args...)
	}
	return warnOfOverlookedIn(cmd, paths...)
}

// warnOfOverlookedIn does so for the projects that hold paths.
func warnOfOverlookedIn(cmd *cobra.Command, paths ...string) error {
	stderr, short, said := ui.New(cmd.ErrOrStderr()), pathShortener(), map[string]bool{}
	for _, path := range paths {
		dir, err := filepath.Abs(path)
		if err != nil {
			continue // the command reports it
		}
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			dir = filepath.Dir(dir)
		}
		if err := config.OverlookedGates(dir, cmd.Name()); err != nil {
			return err
		}
		for _, note := range config.Overlooked(dir) {
			if !said[note] {
				stderr.Line(ui.Warn, "skillcue: "+short(note))
			}
			said[note] = true
		}
	}
	return nil
}
