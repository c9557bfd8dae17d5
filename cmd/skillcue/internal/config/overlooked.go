package config

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/lists"
)

// nearName matches what people write when they mean [Name]. A backup, such as
// .skillcue.yaml.bak, is set aside on purpose and does not match.
var nearName = lazy.Regexp(
	`(?i)^(?:[._]?skills?[-_]?cue(?:rc|[.-]config)?\.ya?ml(?:\.txt)?|\.skillcue(?:rc)?(?:\.(?:json|toml))?) *$`)

// Overlooked returns a sentence for each file that looks meant as the settings for
// the absolute path workdir, but that [Find] does not use.
func Overlooked(workdir string) []string {
	paths, used := overlooked(workdir)
	return lists.Map(paths, func(path string) string { return path + " is ignored: " + whyIgnored(used) })
}

// gateKeys match, by command, a line that makes its check stricter.
var gateKeys = map[string]func() *regexp.Regexp{
	"replay": lazy.Regexp(`(?m)^[^#\n]*(?:min[-_]precision|min[-_]recall|max[-_]token[-_]growth)`),
	"lint":   lazy.Regexp(`(?m)^[^#\n]*\b(?:(?:strict|spec)"? *[:=] *true|enable"? *[:=])`),
}

// OverlookedGates returns an error if such a file sets a gate of the command, which would pass unjudged.
func OverlookedGates(workdir, command string) error {
	gateKey := gateKeys[command]
	if gateKey == nil {
		return nil
	}
	paths, used := overlooked(workdir)
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
			continue
		}
		if data, _ := os.ReadFile(path); gateKey().Match(data) {
			return fmt.Errorf("the gates in %s cannot be judged: %s", path, whyIgnored(used))
		}
	}
	return nil
}

func overlooked(workdir string) (paths []string, used File) {
	_, dirs := searched(workdir)
	used, err := Find(workdir)
	if err != nil {
		return nil, used // the caller of Find reports it
	}
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // a folder that cannot be listed shows no slip
		for _, e := range entries {
			if e.IsDir() || !strings.Contains(strings.ToLower(e.Name()), "cue") || !nearName().MatchString(e.Name()) {
				continue
			}
			if path := filepath.Join(dir, e.Name()); !fspath.Same(path, used.Path) {
				paths = append(paths, path)
			}
		}
		if used.Path != "" && dir == filepath.Dir(used.Path) {
			break
		}
	}
	return paths, used
}

func whyIgnored(used File) string {
	if filepath.Base(used.Path) == Name {
		return fmt.Sprintf("%s applies; move its settings there, or rename it to %s", used.Path, Name)
	}
	return "settings are read from a YAML file named " + Name
}
