package hook

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/skillcue/skillcue/internal/fspath"
)

// A stamp tells whether any of some paths has changed, appeared or gone, and opens none.
// As in git's index, it rests on the time of a file's last change, which no program can set.
type stamp struct {
	Paths  []string `json:"paths"`
	Digest string   `json:"digest"`
}

// stampOf stamps paths that were read from the time began on. It reports false if one of
// them changed so near that time that a further change might leave no trace.
func stampOf(read []string, began time.Time) (_ stamp, ok bool) {
	present, absent := map[string]bool{}, map[string]bool{}
	for _, path := range read {
		if top := firstAbsent(path); top == "" {
			present[path] = true
		} else {
			absent[top] = true
		}
	}
	paths := slices.Collect(maps.Keys(present))
	var parents []string // their change may be the removal of a file that was read
	for path := range absent {
		if parent := filepath.Dir(path); !present[parent] { // else the folder's own stamp shows a new entry
			paths, parents = append(paths, path), append(parents, parent)
		}
	}
	slices.Sort(paths)
	digest, newest := survey(paths)
	_, newestParent := survey(parents)
	return stamp{paths, digest}, fspath.IsSettled(newest, began) && fspath.IsSettled(newestParent, began)
}

func (s stamp) holds() bool {
	digest, _ := survey(s.Paths)
	return digest == s.Digest
}

// firstAbsent returns path as far as its first name that does not exist, or "" if all do.
func firstAbsent(path string) (absent string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); err == nil {
			break
		}
		absent = path
	}
	return absent
}

// survey returns a digest of the paths' states, and the latest change to any of them.
func survey(paths []string) (digest string, newest time.Time) {
	var states []byte
	for _, path := range paths {
		var changed time.Time
		states, changed = appendState(states, path)
		if changed.After(newest) {
			newest = changed
		}
	}
	sum := sha256.Sum256(states)
	return hex.EncodeToString(sum[:]), newest
}
