package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/fsnotify/fsnotify"
)

// A system is the calls to fsnotify that the operating system may refuse.
type system struct {
	open func() (*fsnotify.Watcher, error)
	add  func(w *fsnotify.Watcher, dir string) error
}

func realSystem() system { return system{open: fsnotify.NewWatcher, add: (*fsnotify.Watcher).Add} }

// watches are those of one plan.
type watches struct {
	notifier *fsnotify.Watcher
	readers  sync.WaitGroup
}

// watch sets as many of the plan's watches as it can, and sends what they report
// to changes. retry is set if err may pass with no event to say so.
func (sys system) watch(p plan, changes *pending) (_ *watches, retry bool, err error) {
	notifier, err := sys.open()
	if err != nil {
		return nil, true, fmt.Errorf("cannot watch for changes: %w%s", err, remedy(err))
	}
	w := &watches{notifier: notifier}
	// Add and Close can wait for these channels to be read, so the readers come first.
	w.readers.Go(func() {
		for event := range notifier.Events {
			if path := filepath.Clean(event.Name); p.concerns(path, event.Op) {
				changes.add(path)
			}
		}
	})
	w.readers.Go(func() {
		for err := range notifier.Errors {
			// EINVAL is fsnotify removing the watch of a folder that was moved and then deleted.
			if errors.Is(err, fsnotify.ErrEventOverflow) || errors.Is(err, syscall.EINVAL) {
				changes.add("")
			} else {
				changes.fail(fmt.Errorf("watching for changes: %w", err))
			}
		}
	})
	// A folder sorts before its children, so that it reports one that is replaced meanwhile.
	for _, dir := range slices.Sorted(maps.Keys(p.folders)) {
		refusal := sys.add(notifier, dir)
		denied := errors.Is(refusal, fs.ErrPermission)
		switch {
		case refusal == nil, denied && !p.folders[dir]:
		case errors.Is(refusal, fs.ErrNotExist), errors.Is(refusal, syscall.ENOTDIR):
			// It has just gone. Its parent's watch, or the next plan, says so.
		case err == nil, !denied && !retry:
			retry, err = !denied, fmt.Errorf("cannot watch %s: %w%s", dir, refusal, remedy(refusal))
		}
	}
	return w, retry, err
}

// remedy explains the errors by which the system reports a limit on watches.
func remedy(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC):
		return " (on Linux, raise the limit fs.inotify.max_user_watches with sysctl)"
	case errors.Is(err, syscall.EMFILE):
		return " (raise the limit with ulimit -n, or on Linux fs.inotify.max_user_instances with sysctl)"
	}
	return ""
}

// close frees the watches, if there are any. It may be called more than once.
func (w *watches) close() {
	if w != nil && w.notifier.Close() == nil {
		w.readers.Wait()
	}
}
