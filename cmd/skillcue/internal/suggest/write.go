package suggest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/edit"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	wording "github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// Plan returns the edits of the suggestions that beat today's triggers. Where a file cannot
// take them, it sets Left. It fails if such a skill is no longer the one that was learnt from.
func (r *Report) Plan(ctx context.Context, skills *skillcue.Skills) (edit.Plan, error) {
	project := skills.Project()
	changes := map[*Suggestion]edit.Change{}
	var better []*Suggestion
	leave := func(s *Suggestion, why error) { s.Left, s.refinements = why.Error(), nil }
	for i := range r.Skills {
		s := &r.Skills[i]
		if !s.IsBetter {
			continue
		}
		change, err := s.change(ctx, project)
		if err != nil {
			leave(s, err)
			continue
		}
		changes[s], better = change, append(better, s)
	}
	// The editor notices a change after the files were read above, and this load one before that.
	if err := skills.Reload(ctx); err != nil {
		return nil, err
	}
	better, err := edit.Sift(ctx, project, nil, better, func(s *Suggestion) edit.Change { return changes[s] }, leave)
	var plan edit.Plan
	for _, s := range better {
		if !slices.ContainsFunc(skills.Loaded().Skills, s.wasLearntFrom) {
			return nil, fmt.Errorf("%s %w", s.Source, edit.ErrChanged)
		}
		plan = append(plan, changes[s])
	}
	return plan, err
}

func (s *Suggestion) wasLearntFrom(now *skill.Skill) bool {
	then := s.skill
	return now.Source == then.Source && now.Kind == then.Kind && now.TriggerScope == then.TriggerScope &&
		slices.Equal(now.Triggers, then.Triggers) && slices.Equal(now.TriggerPatterns, then.TriggerPatterns) &&
		slices.Equal(now.TriggerExcept, then.TriggerExcept)
}

// readSource reads a file, or in place of a copy by sync the file that it is still the same as.
func readSource(project, rel string) (edit.File, error) {
	file, err := edit.Peek(project, rel)
	synced, _ := syncfile.Read(project) // a damaged record names no output
	sources := synced.Sources[file.Path]
	if len(sources) == 1 && synced.IsCopy(project, filepath.Join(project, file.Path)) {
		if source, err := edit.Peek(project, sources[0]); err == nil && source.Text == file.Text {
			return source, nil
		}
	}
	return file, err
}

var errNotEditable = errors.New("its front matter cannot be edited; run skillcue lint --fix first")

func (s *Suggestion) change(ctx context.Context, project string) (edit.Change, error) {
	rel, inside := fspath.Rel(project, s.Source)
	switch format := s.skill.Format; {
	case !inside:
		return edit.Change{}, errors.New("it is outside the project; name its folder with --workdir")
	case s.skill.Kind == skill.Always:
		return edit.Change{}, errors.New("it is always-on, and triggers would take it out of every prompt")
	case format == skill.CursorRule || format == skill.CopilotRule:
		return edit.Change{}, errors.New("a rule of this format has no keywords; make it a skill")
	}
	file, err := readSource(project, rel)
	if err != nil {
		return edit.Change{}, err
	}
	src, hasMark := strings.CutPrefix(file.Text, reading.BOM)
	commands := lists.Keep(s.skill.Triggers, func(k string) bool {
		return strings.HasPrefix(k, "/") && (s.skill.Kind != skill.Task || k != "/"+s.Name)
	})
	keywords := slices.Concat(commands, s.Triggers)
	var refinements []string
	for _, key := range []struct {
		name, value string
		isChanged   bool
	}{
		{"triggers", frontmatter.QuoteList(keywords), !slices.Equal(s.Triggers, plainKeywords(s.skill))},
		{"trigger-patterns", frontmatter.QuoteList(s.Patterns), !slices.Equal(s.Patterns, s.skill.TriggerPatterns)},
		{"trigger-except", frontmatter.QuoteList(s.Exceptions), !slices.Equal(s.Exceptions, s.skill.TriggerExcept)},
		{"trigger-scope", string(s.Scope), s.Scope != ""},
	} {
		if !key.isChanged {
			continue
		}
		var isSet bool
		src, isSet = frontmatter.Set(src, key.name, key.value)
		if !isSet {
			return edit.Change{}, errNotEditable
		}
		if key.name != "triggers" {
			refinements = append(refinements, key.name)
		}
	}
	after, _, err := skillcue.Parse(ctx, "skill/SKILL.md", src)
	isAsMeant := slices.Equal(plainKeywords(&after), s.Triggers) && slices.Equal(after.TriggerExcept, s.Exceptions)
	if err != nil || !utf8.ValidString(src) || !isAsMeant {
		return edit.Change{}, errNotEditable
	}
	if hasMark {
		src = reading.BOM + src
	}
	s.refinements = refinements
	return edit.Replace(file, src), nil
}

// WarnOfIgnored adds a warning for each edit of [Report.Plan] that refines the keywords of a
// skill that agent loads. The agent must be one that matches keywords by itself, which it does
// without patterns, exceptions or a scope.
func (r *Report) WarnOfIgnored(agent *audit.View) {
	for _, s := range r.Skills {
		isThis := func(loaded *skill.Skill) bool { return loaded.Source == s.Source }
		if s.refinements != nil && slices.ContainsFunc(agent.Inventory.Skills, isThis) {
			const warning = "%s: %s ignores %s. The keywords alone have precision %.2f, recall %.2f."
			r.Warnings = append(r.Warnings, fmt.Sprintf(warning,
				s.Name, agent.Profile().Name, wording.List(s.refinements, len(s.refinements)), s.Precision, s.Recall))
		}
	}
}
