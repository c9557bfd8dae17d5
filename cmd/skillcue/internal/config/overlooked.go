package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// nearName matches what people write when they mean [Name]. A backup, such as
// .skillcue.yaml.bak, is set aside on purpose and does not match.
var nearName = lazy.Regexp(`(?i)^(?:[._]?skills?[-_]?cue(?:rc|[.-]config)?\.ya?ml(?:\.txt)?|\.skillcue(?:rc)?(?:\.(?:json|toml))?) *$`)

// Overlooked returns a sentence for each file that looks meant as the settings for
// the absolute path workdir, but that [Find] does not use.
func Overlooked(workdir string) []string {
	_, dirs := searched(workdir)
	used, err := Find(workdir)
	if err != nil {
		return nil // the caller of Find reports it
	}
	var notes []string
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed shows no slip
		for _, e := range entries {
			if e.IsDir() || !strings.Contains(strings.ToLower(e.Name()), "cue") || !nearName().MatchString(e.Name()) {
				continue
			}
			if path := filepath.Join(dir, e.Name()); !sameFile(path, used.Path) {
				notes = append(notes, fmt.Sprintf("%s is ignored: %s", path, whyIgnored(used)))
			}
		}
		if used.Path != "" && dir == filepath.Dir(used.Path) {
			break
		}
	}
	return notes
}

func whyIgnored(used File) string {
	if filepath.Base(used.Path) == Name {
		return fmt.Sprintf("%s applies; move its settings there, or rename it to %s", used.Path, Name)
	}
	return "settings are read from a YAML file named " + Name
}

// sameFile also knows a link, and a disk that ignores case.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
