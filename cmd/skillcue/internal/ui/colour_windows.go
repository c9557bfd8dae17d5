package ui

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour asks the console to obey escape sequences, and reports whether it will.
func enableColour(f *os.File) bool {
	var mode uint32
	console := windows.Handle(f.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
