package edit

import (
	"os"
	"testing"

	"github.com/gofrs/flock"
)

// A test cannot replace the lock file between its opening and its locking. So this editor's path
// and its root lead to two folders, which has the same effect: the locked file is not the named one.
func TestALockOnAReplacedFileDoesNotCount(t *testing.T) {
	opened, named := files{lockFile: ""}.write(t), files{lockFile: ""}.write(t)
	root, err := os.OpenRoot(named)
	must(t, err)
	defer root.Close()
	e := &Editor{project: opened, root: root}
	if locked, err := e.tryLock(); locked || err != nil {
		t.Fatalf("got the lock: %t, and the error %v", locked, err)
	}
	other := flock.New(e.abs(lockFile))
	defer other.Close()
	if free, err := other.TryLock(); !free {
		t.Errorf("the replaced file is still locked: %v", err)
	}
}
