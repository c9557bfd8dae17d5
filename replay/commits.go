package replay

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/skill"
)

// A History says that a report's conversations are commits.
type History struct {
	// Shallow is set if the clone ends before the commits that were asked for.
	Shallow bool `json:"shallow"`
	// Note says what the figures are worth. Show it with them.
	Note string `json:"note"`
}

// Commits is [Run] on the last n commits, other than merges, of the repository that holds the
// working folder. Each is a conversation: its subject is the message, and each changed path is
// a file that was read. The File of a sample or a fire is the start of the commit's id.
func Commits(ctx context.Context, n int, opts Options) (*Report, error) {
	if n < 1 {
		return nil, fmt.Errorf("the number of commits must be at least 1, not %d", n)
	}
	return replay(ctx, opts, func(r *run) error {
		root, workdir := r.projects[0].skills.Project(), r.projects[0].skills.Workdir()
		if !git.IsRoot(root) {
			return fmt.Errorf("%s is in no git repository, so it has no commits to replay", workdir)
		}
		prepare := r.newPrepare()
		isCut, err := git.History(ctx, root, n, func(c git.Commit) error {
			for i, path := range c.Paths {
				rel, _ := filepath.Rel(workdir, filepath.Join(root, path)) // both are absolute
				c.Paths[i] = filepath.ToSlash(rel)
			}
			return cmp.Or(ctx.Err(), r.takeCommit(c, prepare))
		})
		const note = "Commits show what was changed and not what was read, so the cost is a lower bound."
		r.report.History = &History{Shallow: isCut, Note: note}
		switch {
		case err != nil || r.report.Messages+r.ahead.messages > 0:
			return err
		case isCut:
			return fmt.Errorf("%w: the clone is too shallow to show any change. %s", transcript.ErrNoMessages, deepen)
		}
		return fmt.Errorf("%w: %s has no commit yet", transcript.ErrNoMessages, root)
	})
}

const deepen = "Run git fetch --unshallow, or give actions/checkout fetch-depth: 0."

// takeCommit wants the commit's paths from the working folder.
func (r *run) takeCommit(c git.Commit, prepare func(string) probes) error {
	const shortID = 10
	e := transcript.Event{Kind: transcript.Message, File: c.ID[:shortID], Conversation: c.ID, Last: len(c.Paths) == 0}
	e.Text = strings.ToValidUTF8(c.Subject, "\uFFFD")
	if err := r.take(&e, prepare(e.Text)); err != nil {
		return err
	}
	e.Kind, e.Text = transcript.Touch, ""
	for i, path := range c.Paths {
		e.Path, e.Last = path, i == len(c.Paths)-1
		if err := r.take(&e, probes{}); err != nil {
			return err
		}
	}
	return nil
}

// touched makes a path absolute if it leads out of the working folder, as a commit's may.
// An agent that does not clean paths would take it for one inside.
func (p *project) touched(path string) string {
	if strings.HasPrefix(path, "../") {
		return filepath.Join(p.skills.Workdir(), path)
	}
	return path
}

func (f *finder) shallowClone() {
	if f.History != nil && f.History.Shallow {
		commits := phrase.Count(f.Conversations, "commit")
		f.add("shallow-clone", nil, "The clone is shallow, and shows the changes of only "+commits+".", deepen)
	}
}

// rulesEverywhere names the path rules that fire in over four fifths of the conversations.
func (f *finder) rulesEverywhere() {
	const leastConversations = 5
	rules := lists.Keep(f.Skills, func(s Skill) bool {
		return s.Kind == skill.Path && s.Status == Fired && 5*s.Conversations > 4*f.Conversations
	})
	if len(rules) == 0 || f.Conversations < leastConversations {
		return
	}
	names := lists.Map(rules, func(s Skill) string {
		return fmt.Sprintf("%s (%s, %s)", s.Name, phrase.Percent(s.Share), phrase.Count(s.BodyTokens, "token"))
	})
	const message = "A path rule that fires in nearly every conversation costs almost as much as always-on text: "
	const remedy = "Narrow its paths, or move the parts that few files need to a rule of their own."
	f.add("rule-everywhere", nil, message, remedy).endWith(names, mostNamed, ".")
}
