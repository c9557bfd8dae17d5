package hook

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lazy"
)

// npmLink is the command that the npm package of each platform declares. It starts the program without Node.
const npmLink = "skillcue-native"

// plainPath matches a path that no shell needs quoted.
var plainPath = lazy.Regexp(`^[\w.][\w./-]*$`)

// NPMProgram returns the path by which a hook in dir calls the executable, if that lies in the
// project's node_modules, and otherwise "". The path is the same on every platform.
func NPMProgram(dir, executable string) string {
	owner, _, found := strings.Cut(filepath.ToSlash(executable), "/node_modules/")
	if !found {
		return ""
	}
	dir, owner = fspath.Real(dir), fspath.Real(filepath.FromSlash(owner))
	down := fspath.From(dir, owner)
	if fspath.Within(owner, dir) && fspath.Within(git.Project(dir), owner) {
		down = "." // the hook's guard goes up to it
	}
	for _, links := range []string{"node_modules/.bin", "node_modules/.pnpm/node_modules/.bin"} {
		call := path.Join(down, links, npmLink)
		_, err := os.Stat(filepath.Join(owner, links, npmLink))
		if err == nil && filepath.IsLocal(call) && plainPath().MatchString(call) {
			return call
		}
	}
	return ""
}

// withProgram gives Program to a call that would look for skillcue on the PATH.
func (h Host) withProgram(call string) string {
	arguments, bare := strings.CutPrefix(call, "skillcue ")
	if !bare || h.Program == "" {
		return call
	}
	return h.Program + " " + arguments
}
