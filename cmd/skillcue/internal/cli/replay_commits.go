package cli

import (
	"context"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/replay"
	"github.com/skillcue/skillcue/skill"
)

// replay plays the commits, or else the inputs.
func (f *replayFlags) replay(ctx context.Context, p *project, inputs []string, opts replay.Options,
) (*replay.Report, error) {
	if f.commits == 0 {
		return replay.Run(ctx, inputs, opts)
	}
	// Commits are no agent's. One in use may read a rule otherwise, and then pays another price.
	p.whoseAnswer(ctx, func(_ context.Context, skills *skillcue.Skills) []string {
		return lists.Map(skills.Loaded().Skills, func(s *skill.Skill) string { return role(s, string(s.Kind)) })
	})
	return replay.Commits(ctx, f.commits, opts)
}
