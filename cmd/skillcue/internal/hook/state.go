package hook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/atomicfile"
)

// stateVersion is the version that is written. A change to the meaning of state
// raises it, and decodeState goes on reading every earlier one.
const stateVersion = 1

const (
	maxAge   = 30 * 24 * time.Hour // of a state that is not used
	lockWait = 20 * time.Second    // well within Claude Code's time for a hook
)

// A state is one session. It names skills by file and content, not by id: ids are
// relative to the working folder, which changes when the model runs cd.
type state struct {
	Version int `json:"version"`
	// Start is the folder that Claude Code was started in, which decides what it reads itself.
	Start string `json:"start"`
	// Contexts holds each sub-agent's memory under its id, and the main one under "".
	Contexts map[string]*memory `json:"contexts"`
}

// A memory is what one model's context holds.
type memory struct {
	// Open is set once the context is known to have begun with no skills of ours.
	// Only then is it sent the always-on skills and the catalog that it lacks.
	Open   bool   `json:"open,omitempty"`
	Has    keySet `json:"has,omitempty"`    // skills whose text it has, or was asked to read
	Listed keySet `json:"listed,omitempty"` // skills that it knows by name
	// ListedUnits is the size of the catalog so far.
	ListedUnits int `json:"listed_units,omitempty"`
	// Invoked are the user's /NAME prompts that the hook served, oldest first.
	Invoked []invocation `json:"invoked,omitempty"`
	// Revealers are the touched paths that made Claude Code list further skills.
	Revealers []string `json:"revealers,omitempty"`
}

type invocation struct {
	Name   string `json:"name"`
	Prompt string `json:"prompt"`
}

func decodeState(data []byte) (*state, error) {
	var st state
	err := json.Unmarshal(data, &st)
	switch {
	case st.Version > stateVersion:
		return nil, fmt.Errorf("it has version %d, and this release reads up to %d", st.Version, stateVersion)
	case err != nil:
		return nil, fmt.Errorf("it is damaged: %w", err)
	case st.Version < 1 || !filepath.IsAbs(st.Start) || st.Contexts == nil:
		return nil, errors.New("it is damaged: a field is missing")
	}
	return &st, nil
}

// A store is one session's file, locked against the hook's other processes.
type store struct {
	path  string
	lock  *flock.Flock
	saved []byte
}

// openStore waits for the lock. The id is only ever hashed, so any text is safe as one.
func openStore(ctx context.Context, dir, session string) (*store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot keep state: %w", err)
	}
	base := filepath.Join(dir, digest(session))
	s := &store{path: base + ".json", lock: flock.New(base + ".lock")}
	ctx, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	if _, err := s.lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", s.lock.Path(), err)
	}
	return s, nil
}

func (s *store) close() { _ = s.lock.Unlock() } // the process is about to end, which unlocks it too

// load returns nil if there is no state, or if it has expired.
func (s *store) load() (*state, error) {
	info, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && time.Since(info.ModTime()) > maxAge {
		return nil, nil
	}
	s.saved, err = os.ReadFile(s.path)
	if err != nil {
		return nil, err
	}
	return decodeState(s.saved)
}

func (s *store) save(st *state) error {
	st.Version = stateVersion
	data, err := json.Marshal(st)
	if err != nil {
		return err
	}
	if now := time.Now(); bytes.Equal(data, s.saved) {
		return os.Chtimes(s.path, now, now)
	}
	s.saved = data
	return atomicfile.Replace(s.path, data, 0o600)
}

var ownFile = regexp.MustCompile(`^[0-9a-f]{32}\.`)

// sweep removes the files of expired sessions. What it cannot remove waits for the next sweep.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	lastUse := map[string]time.Time{}
	for _, e := range entries {
		session := ownFile.FindString(e.Name())
		if info, err := e.Info(); err == nil && info.ModTime().After(lastUse[session]) {
			lastUse[session] = info.ModTime()
		}
	}
	for _, e := range entries {
		if session := ownFile.FindString(e.Name()); session != "" && time.Since(lastUse[session]) > maxAge {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:16])
}
