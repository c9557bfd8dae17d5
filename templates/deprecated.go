package templates

import (
	"embed"

	"github.com/skillcue/skillcue/internal/claudecode"
	"github.com/skillcue/skillcue/internal/mework"
)

// The wordings of two profiles.
//
// Deprecated: Give a profile its own files, in Profile.Wording.
const (
	ClaudeCode Family = "claude-code"
	Mework     Family = "mework"
)

// releasedFamily returns the files in which a family differs from Default.
func releasedFamily(family Family) embed.FS {
	switch family {
	case ClaudeCode:
		return claudecode.Templates
	case Mework:
		return mework.Templates
	}
	return embed.FS{}
}
