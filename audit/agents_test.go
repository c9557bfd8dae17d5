package audit_test

import (
	"slices"
	"testing"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit"
	"github.com/skillcue/skillcue/legacy"
)

func reads(agent skillcue.Profile, folders ...string) bool {
	return slices.ContainsFunc(audit.Readers(folders...), func(p skillcue.Profile) bool { return p.Name == agent.Name })
}

func TestReadersAreTheAgentsThatSearchAFolder(t *testing.T) {
	opts := skillcue.Options{Workdir: t.TempDir(), NoHome: true}
	views, err := audit.LookAll(t.Context(), opts, skillcue.Profiles()[1:])
	if err != nil {
		t.Fatal(err)
	}
	var places []legacy.Place
	for _, v := range views {
		places = append(places, v.Places()...)
	}
	for _, v := range views {
		agent := v.Profile()
		for _, place := range places {
			if want := slices.Contains(v.Places(), place); reads(agent, "web/"+place.Path+"/pdf") != want {
				t.Errorf("%s reads %s: want %v", agent.Name, place.Path, want)
			}
		}
		if !reads(agent, ".cursor/rules", "collection/pdf") || reads(agent) {
			t.Errorf("%s must read a loose collection, and nothing of no folder", agent.Name)
		}
	}
}
