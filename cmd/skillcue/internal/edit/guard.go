package edit

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/lists"
	"github.com/skillcue/skillcue/internal/vfs"
)

// A guard holds one invariant. It refuses each change of a plan that would break it.
type guard func(ctx context.Context, v *vetting) error

// guards are below every writer: [Editor.Apply] carries out no plan that one of them refuses.
var guards = []guard{keepLastCopies, keepIgnored, keepMeaning, keepReferences, readAfresh}

// A vetting is one plan under the guards.
type vetting struct {
	*outcome
	refusals map[int]error
	// isWritten is set once the new files are in place, and the old ones have yet to go.
	isWritten bool
}

// refuse keeps the first reason against a change. The reason follows the name of the file at path.
func (v *vetting) refuse(change int, path, format string, args ...any) {
	if v.refusals[change] == nil {
		v.refusals[change] = fmt.Errorf("%s %w", v.show(path), fmt.Errorf(format, args...))
	}
}

// Vet returns, by their index in the plan, why the editor would refuse some changes. It takes
// no lock and writes nothing, so that a planner can leave those out and a preview can say so.
// A plan without them must be vetted again, since other changes may have counted on them.
func Vet(ctx context.Context, project string, plan Plan) (map[int]error, error) {
	if len(plan) == 0 {
		return nil, nil
	}
	project, err := filepath.Abs(project)
	if err != nil {
		return nil, err
	}
	v := &vetting{outcome: newOutcome(new(vfs.FS), fspath.Real(project), plan), refusals: map[int]error{}}
	for _, guard := range guards {
		if err := errors.Join(guard(ctx, v), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return v.refusals, nil
}

// Sift returns the items whose changes the editor accepts together, and calls refused for the
// others. It takes the changes of before as given.
func Sift[T any](
	ctx context.Context, project string, before Plan, items []T, change func(T) Change, refused func(T, error),
) ([]T, error) {
	for len(items) > 0 {
		refusals, err := Vet(ctx, project, before.Then(lists.Map(items, change)...))
		if err != nil {
			return nil, err
		}
		accepted := make([]T, 0, len(items))
		for i, item := range items {
			if why := refusals[len(before)+i]; why != nil {
				refused(item, why)
			} else {
				accepted = append(accepted, item)
			}
		}
		if len(accepted) == len(items) {
			break
		}
		items = accepted
	}
	return items, nil
}

// readAfresh refuses an output whose source has changed since the plan read it. The files that
// a plan changes are compared later, each just before its step.
func readAfresh(_ context.Context, v *vetting) error {
	for i, c := range v.plan {
		for _, s := range c.sources {
			if path := filepath.Join(v.project, s.Path); c.to != "" && v.text(path) != s.Text {
				v.refuse(i, path, "%w", ErrChanged)
			}
		}
	}
	return nil
}
