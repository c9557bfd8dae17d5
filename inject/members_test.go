package inject_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/skillcue/skillcue"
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
	if want := []string{"both true true\n", "user false true\n", "model true false\n"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
