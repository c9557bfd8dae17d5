package inject_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/skill"
)

func TestMembersSayWhoMayInvoke(t *testing.T) {
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		OnlySources: true,
		Skills: []skillcue.Skill{
			{Name: "both", Body: "x"},
			{Name: "user", Body: "x", DisableModelInvocation: true},
			{Name: "model", Body: "x", DisableUserInvocation: true},
			{Name: "unselected", Body: "x"},
		},
		Selection: skillcue.Selection{IDs: []skillcue.ID{"code/both", "code/user", "code/model"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	members, err := skills.NewConversation().Members(t.Context())
	var got []string
	for _, m := range members {
		got = append(got, fmt.Sprintln(m.Name, m.ByModel, m.ByUser))
	}
	want := []string{"both true true\n", "user false true\n", "model true false\n"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAtRestAgreesWithExplain(t *testing.T) {
	skills, err := skillcue.Open(t.Context(), skillcue.Options{
		OnlySources: true, Model: "gpt-5",
		Skills: []skillcue.Skill{
			{Name: "always", Body: "x", Kind: skill.Always},
			{Name: "gated", Body: "x", Kind: skill.Always, Vendors: []string{"anthropic_claude"}},
			{Name: "keyword", Body: "x", Triggers: []string{"docker"}},
			{Name: "listed", Body: "x", Description: "d"},
			{Name: "hidden", Body: "x", DisableModelInvocation: true},
			{Name: "unselected", Body: "x"},
		},
		Selection: skillcue.Selection{
			IDs: []skillcue.ID{"code/always", "code/gated", "code/keyword", "code/listed", "code/hidden"},
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	conv := skills.NewConversation()
	explanations, err := conv.Explain(t.Context(), skillcue.Question{})
	if err != nil {
		t.Fatal(err)
	}
	var all []*skill.Skill
	var explained []inject.Reason
	for _, e := range explanations {
		all = append(all, e.Skill)
		explained = append(explained, e.Reason)
	}
	got, err := conv.AtRest(t.Context(), all)
	want := []inject.Reason{
		inject.AlwaysOn, inject.VendorGated, inject.NoMatch,
		inject.ModelDecides, inject.UserDecides, inject.NotSelected,
	}
	if err != nil || !slices.Equal(got, want) || !slices.Equal(explained, want) {
		t.Errorf("got %q, %v, and Explain gave %q; want %q", got, err, explained, want)
	}
}
