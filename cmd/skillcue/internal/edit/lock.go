package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockName = "lock"
	lockWait = 30 * time.Second
)

var lockFile = filepath.Join(workFolder, lockName)

func (e *Editor) waitForLock(ctx context.Context) error {
	busy := fmt.Errorf("another skillcue is changing %s; run this again when it has finished", e.project)
	ctx, cancel := context.WithTimeoutCause(ctx, lockWait, busy)
	defer cancel()
	for {
		locked, err := e.tryLock()
		if locked {
			return nil
		}
		// The last holder may remove the work folder at any point of tryLock.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot lock %s: %w", e.project, err)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (e *Editor) tryLock() (bool, error) {
	if err := e.hideFolder(workFolder); err != nil {
		return false, err
	}
	if info, err := e.root.Lstat(lockFile); err == nil && !info.Mode().IsRegular() {
		return false, fmt.Errorf("%s is not a regular file; remove it", lockFile)
	}
	e.lock = flock.New(e.abs(lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	if locked, err := e.lock.TryLock(); !locked {
		return false, err
	}
	// A lock on a file that its last holder has removed keeps nobody out.
	held, heldErr := e.lock.Stat()
	named, namedErr := e.root.Lstat(lockFile)
	if err := errors.Join(heldErr, namedErr); err != nil || !os.SameFile(held, named) {
		return false, errors.Join(err, e.lock.Unlock())
	}
	// The last holder may also have removed the rule for git.
	if err := e.hideFolder(workFolder); err != nil {
		return false, errors.Join(err, e.lock.Unlock())
	}
	return true, nil
}

// unlock leaves the lock file and its folder only if another editor needs them.
func (e *Editor) unlock() (err error) {
	_ = e.root.Remove(filepath.Join(workFolder, ignoreName)) // while no other editor can count on it
	if runtime.GOOS == "windows" {
		err = e.lock.Unlock()
		_ = os.Remove(e.abs(lockFile)) // it fails while another editor has the file open
	} else {
		err = errors.Join(e.root.Remove(lockFile), e.lock.Unlock())
	}
	_ = e.root.Remove(workFolder) // it fails if the folder is not empty
	return err
}
