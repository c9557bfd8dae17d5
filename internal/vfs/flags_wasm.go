package vfs

import "os"

// ReadFlags open a file for reading. WebAssembly has no flag against blocking.
const ReadFlags = os.O_RDONLY
