//go:build !windows

package ui

import "os"

// enableColour reports whether a terminal obeys escape sequences. Outside Windows, all do.
func enableColour(*os.File) bool { return true }
