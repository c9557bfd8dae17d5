package lint

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
)

// Fingerprints returns a name for each of the diagnostics, made of its path, code, agent and subject.
// It stays the same when lines move, a message is reworded, or the project is in another folder than root.
func (r Report) Fingerprints(root string) []string {
	local := strings.NewReplacer(root+string(filepath.Separator), "", root+"\x00", ".\x00", `\`, "/")
	seen := map[string]int{}
	prints := make([]string, len(r.Diagnostics))
	for i, d := range r.Diagnostics {
		name := local.Replace(strings.Join([]string{d.Path, string(d.Code), d.Agent, d.Subject}, "\x00"))
		seen[name]++
		prints[i] = fmt.Sprintf("v2:%.8x:%d", sha256.Sum256([]byte(name)), seen[name])
	}
	return prints
}
