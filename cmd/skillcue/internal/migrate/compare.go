package migrate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
	"github.com/skillcue/skillcue/trigger"
)

// loadAlone returns what a profile makes of data at the path rel of an otherwise
// empty skills folder. A file that does not load is an error.
func loadAlone(
	ctx context.Context, profile skillcue.Profile, rel string, data []byte, limits skill.Limits,
) (*skill.Skill, []skill.Diagnostic, error) {
	skills, err := skillcue.Open(ctx, skillcue.Options{
		Profile: profile, OnlySources: true, Limits: limits,
		Sources: []skillcue.Source{{FS: fstest.MapFS{rel: {Data: data}}}},
	})
	if err != nil {
		return nil, nil, err
	}
	inv := skills.Loaded()
	if len(inv.Skills) == 1 {
		return inv.Skills[0], inv.Diagnostics, nil
	}
	if len(inv.Skipped) == 0 {
		return nil, nil, errors.New("a file of that name is not read")
	}
	cause := inv.Skipped[0].Cause
	// What the fault costs the rest of this made-up folder is of no interest.
	cause.Message = cmp.Or(inv.Skipped[0].Fault, cause.Message)
	return nil, nil, fault(cause)
}

// fault is a diagnostic as a reason to leave a file.
func fault(d skill.Diagnostic) error {
	if d.Remedy == "" {
		return errors.New(d.Message)
	}
	return fmt.Errorf("%s; %s", d.Message, d.Remedy)
}

// difference names the first thing that decides when a skill applies or what it
// says, and that got has otherwise than want. It returns "" if there is none.
func difference(want, got *skill.Skill) string {
	narrows := func(s *skill.Skill) bool { return len(s.Triggers) > 0 && s.TriggerScope == string(trigger.ScopeProse) }
	for _, check := range []struct {
		what string
		same bool
	}{
		{"body", want.Body == got.Body},
		{"name", want.Name == got.Name},
		{"triggers", slices.Equal(want.Triggers, got.Triggers)},
		{"paths", slices.Equal(want.Paths, got.Paths)},
		{"inputs", slices.EqualFunc(want.Inputs, got.Inputs, sameInput)},
		{"kind", want.Kind == got.Kind && want.Format == got.Format},
		{"description", want.Description == text.Trim(got.Description)},
		{"trigger-scope", narrows(want) == narrows(got)},
		{"trigger-except", len(want.Triggers) == 0 || slices.Equal(want.TriggerExcept, got.TriggerExcept)},
		{"when_to_use", want.WhenToUse == got.WhenToUse},
		{"disable-model-invocation", want.DisableModelInvocation == got.DisableModelInvocation},
		{"user-invocable", want.DisableUserInvocation == got.DisableUserInvocation},
		{"arguments", slices.Equal(want.Arguments, got.Arguments)},
		{"argument-hint", want.ArgumentHint == got.ArgumentHint},
		{"context", want.Context == got.Context && want.Agent == got.Agent},
		{"model", want.Model == got.Model},
		{"allowed-tools", slices.Equal(want.AllowedTools, got.AllowedTools)},
		{"license", want.License == text.Trim(got.License)},
		{"compatibility", want.Compatibility == text.Trim(got.Compatibility)},
		{"metadata", maps.Equal(want.Metadata, got.Metadata)},
		{"mcp_tools", bytes.Equal(want.MCPTools, got.MCPTools)},
		{"name, which limits it to one vendor's models,", slices.Equal(want.Vendors, got.Vendors)},
	} {
		if !check.same {
			return check.what
		}
	}
	return ""
}

func sameInput(want, got skill.Input) bool {
	return want.Name == got.Name && want.Description == text.Trim(got.Description)
}
