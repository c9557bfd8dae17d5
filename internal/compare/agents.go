package compare

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue"
)

// IsMarked reports whether a project has a file or a folder that is named for an agent.
func IsMarked(project string, agent skillcue.Profile) bool {
	return slices.ContainsFunc(agent.Marks, func(mark string) bool {
		_, err := os.Lstat(filepath.Join(project, mark))
		return err == nil
	})
}

// Concerns reports whether a project is judged by a profile that nobody chose. Every
// project is held to four of them, and to another only where its agent is in use.
func Concerns(project string, profile skillcue.Profile) bool {
	always := []string{"universal", "openhands", "claude-code", "mework"}
	return slices.Contains(always, profile.Name) || IsMarked(project, profile)
}
