package inject

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/skill"
)

// This file makes a touch of each @FILE in a message.

var fileMention = lazy.Regexp(`(?:^|\s)@(?:"([^"\n]+)"|([^\s#]+))`)

// maxMentions bounds the look-ups on disk that one message can cause.
const maxMentions = 256

func (cfg *Config) mayMentionFiles(message string) bool {
	return cfg.Rules.Touch.Mentions && strings.Contains(message, "@")
}

func (t *turn) touchMentions(message string) error {
	mentions := fileMention().FindAllStringSubmatch(message, maxMentions+1)
	if len(mentions) > maxMentions {
		mentions = mentions[:maxMentions]
		t.report(skill.Diagnostic{
			Code: skill.CodeOverLimit, Severity: skill.Warning, Remedy: "name the other files in a further message",
			Message: fmt.Sprintf("only the first %d words that start with @ were tried as files, so rules for the others did not fire", maxMentions),
		})
	}
	for _, m := range mentions {
		path := m[1] + strings.TrimRight(m[2], ".,;:!?)")
		if !filepath.IsAbs(path) {
			path = filepath.Join(t.cfg.Workdir, path)
		}
		if _, isFile := t.snap.source.Resolve(path); isFile {
			if err := t.touch(path, byMention); err != nil {
				return err
			}
		}
	}
	return nil
}
