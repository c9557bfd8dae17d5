//go:build !wasm

package vfs

import (
	"os"
	"syscall"
)

// ReadFlags keep a FIFO that was put in a file's place from blocking the open.
const ReadFlags = os.O_RDONLY | syscall.O_NONBLOCK
