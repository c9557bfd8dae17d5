package mework

import "embed"

// Templates holds the agent's wording, in the folder "templates".
//
//go:embed templates/*.j2
var Templates embed.FS
