package fspath

import "time"

// IsSettled reports whether a change after the time at would get another time than changed.
// File systems stamp changes with a coarse clock: a timer tick, or on some, two seconds.
func IsSettled(changed, at time.Time) bool {
	tick := 50 * time.Millisecond
	if changed.Nanosecond() == 0 {
		tick = 2 * time.Second
	}
	return at.Sub(changed) > tick
}
