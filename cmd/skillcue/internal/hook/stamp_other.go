//go:build !unix

package hook

import "time"

// canStamp is false where a program can give a changed file its old times.
const canStamp = false

func appendState(states []byte, _ string) ([]byte, time.Time) { return states, time.Time{} }
