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
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/atomicfile"
	"github.com/skillcue/skillcue/internal/lazy"
)

// stateVersion is the version that is written. A change to the meaning of state
// raises it, and decodeState goes on reading every earlier one.
const stateVersion = 2

const (
	maxAge   = 30 * 24 * time.Hour // of a state that is not used
	lockWait = 20 * time.Second    // well within an agent's time for a hook
)

// A state is one session. It names skills by file and content, not by id, since ids
// differ between the two profiles.
type state struct {
	Version int `json:"version"`
	// Start is the folder that the agent was started in. Its skills apply, wherever the model goes.
	Start string `json:"start"`
	// Contexts holds each sub-agent's memory under its id, and the main one under "".
	Contexts map[string]*memory `json:"contexts"`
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

// A store is one session's file, locked against the hook's other processes. Where state
// cannot be kept it warns, since to repeat a skill is better than to lose it.
type store struct {
	path  string // "" if state cannot be kept
	lock  *flock.Flock
	saved []byte
	warn  func(string)
}

// openStore waits for the lock. The id is only ever hashed, so any text is safe as one.
func openStore(ctx context.Context, cfg Config, e event) *store {
	s := &store{warn: cfg.Warn}
	dir, err := stateDir(cfg)
	if err == nil {
		base := filepath.Join(dir, digest(e.session))
		s.path, s.lock = base+".json", flock.New(base+".lock")
		ctx, cancel := context.WithTimeout(ctx, lockWait)
		defer cancel()
		_, err = s.lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err != nil {
		s.giveUp(err)
	}
	return s
}

func stateDir(cfg Config) (string, error) {
	dir := cfg.StateDir
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(cache, "skillcue", cfg.Host.Name)
	}
	return dir, os.MkdirAll(dir, 0o700)
}

func (s *store) giveUp(err error) {
	s.path = ""
	s.warn("cannot keep state, so skills may fire again, and no call is held: " + err.Error())
}

// isKept reports whether every step so far has succeeded.
func (s *store) isKept() bool { return s.path != "" }

func (s *store) close() {
	if s.lock != nil {
		_ = s.lock.Unlock() // the process is about to end, which unlocks it too
	}
}

// load returns nil if there is no state that can be used. A new session clears the expired ones away.
func (s *store) load() *state {
	if s.path == "" {
		return nil
	}
	info, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && time.Since(info.ModTime()) > maxAge {
		sweep(filepath.Dir(s.path), s.path)
		return nil
	}
	var st *state
	s.saved, err = os.ReadFile(s.path)
	if err == nil {
		st, err = decodeState(s.saved)
	}
	if err != nil {
		s.warn(fmt.Sprintf("starting afresh, so skills may fire again: %s: %v", s.path, err))
	}
	return st
}

// peek returns another session's state, or nil. It needs no lock, since a state is replaced whole.
func (s *store) peek(session string) *state {
	data, err := os.ReadFile(filepath.Join(filepath.Dir(s.path), digest(session)+".json"))
	if s.path == "" || err != nil {
		return nil
	}
	st, _ := decodeState(data) // that session reports its own damage
	return st
}

func (s *store) save(st *state) {
	if s.path == "" {
		return
	}
	st.Version = stateVersion
	data, err := json.Marshal(st)
	switch now := time.Now(); {
	case err != nil:
	case bytes.Equal(data, s.saved):
		err = os.Chtimes(s.path, now, now)
	default:
		s.saved = data
		err = atomicfile.Replace(s.path, data, 0o600)
	}
	if err != nil {
		s.giveUp(err)
	}
}

var ownFile = lazy.Regexp(`^[0-9a-f]{32}\.`)

// sweep removes the files of expired sessions, but for those of the state file keep, whose lock is held.
// What it cannot remove waits for the next sweep.
func sweep(dir, keep string) {
	entries, _ := os.ReadDir(dir)
	lastUse := map[string]time.Time{}
	for _, e := range entries {
		session := ownFile().FindString(e.Name())
		if info, err := e.Info(); err == nil && info.ModTime().After(lastUse[session]) {
			lastUse[session] = info.ModTime()
		}
	}
	for _, e := range entries {
		session := ownFile().FindString(e.Name())
		if session != "" && !strings.HasPrefix(filepath.Base(keep), session) && time.Since(lastUse[session]) > maxAge {
			_ = os.Remove(filepath.Join(dir, e.Name()))
		}
	}
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:16])
}
