//go:build unix

package hook

import (
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"
)

const canStamp = true

// appendState adds the state of the file that path leads to, and returns when that last changed.
func appendState(states []byte, path string) ([]byte, time.Time) {
	var st unix.Stat_t
	if unix.Lstat(path, &st) != nil {
		return append(states, 0), time.Time{}
	}
	if target := st; st.Mode&unix.S_IFMT == unix.S_IFLNK && unix.Stat(path, &target) == nil {
		st = target // a link that leads nowhere has only a state of its own
	}
	states = append(states, 1)
	for _, n := range [...]uint64{st.Ino, uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano())} {
		states = binary.LittleEndian.AppendUint64(states, n)
	}
	return states, time.Unix(st.Ctim.Unix())
}
