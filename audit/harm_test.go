package audit_test

import (
	"slices"
	"testing"

	"github.com/skillcue/skillcue/audit"
)

func TestHarms(t *testing.T) {
	text := func(source string, verdict audit.Verdict, carriers ...string) audit.Audit {
		d := audit.Delivery{Source: source, Verdict: verdict, Carriers: carriers}
		return audit.Audit{Agent: "wren", Deliveries: []audit.Delivery{d}}
	}
	nothing, refusing := audit.Audit{Agent: "wren"}, audit.Audit{Agent: "wren", Refusal: "too large"}
	once, cut, lost := text("a", audit.Once, "a"), text("a", audit.Cut, "a"), text("a", audit.Lost)
	twice, thrice := text("a", audit.Twice, "a", "b"), text("a", audit.Twice, "a", "b", "c")
	listed, widened, hooked := text("a", audit.Rescoped, "a"), text("a", audit.Rescoped, "a"), text("a", audit.Lost)
	widened.Deliveries[0].Widened, hooked.Deliveries[0].ByHook = true, true
	for _, c := range []struct {
		name          string
		before, after audit.Audit
		movedTo       string
		want          audit.HarmKind
	}{
		{"unchanged", once, once, "", ""},
		{"lost", once, lost, "", audit.Gone},
		{"hidden", cut, nothing, "", audit.Gone},
		{"left to the hook", once, hooked, "", audit.Gone},
		{"not audited again", once, audit.Audit{Agent: "robin"}, "", audit.Gone},
		{"lost before too", lost, nothing, "", ""},
		{"now a copy of another", once, text("b", audit.Once, "a"), "", ""},
		{"moved", once, text("b", audit.Once, "b"), "b", ""},
		{"moved and lost", once, text("b", audit.Lost), "b", audit.Gone},
		{"a second copy", once, twice, "", audit.Doubled},
		{"a third copy", twice, thrice, "", audit.Doubled},
		{"two copies for none", lost, twice, "", audit.Doubled},
		{"two copies of a new text", nothing, twice, "", audit.Doubled},
		{"a copy fewer", thrice, twice, "", ""},
		{"cut", once, cut, "", audit.Shortened},
		{"gained, though cut", lost, cut, "", ""},
		{"only listed", once, listed, "", audit.Misscoped},
		{"gained, though only listed", lost, listed, "", ""},
		{"gained, in every prompt", lost, widened, "", audit.Misscoped},
		{"from the list to every prompt", listed, widened, "", audit.Misscoped},
		{"in every prompt before too", widened, widened, "", ""},
		{"no longer starts", nothing, refusing, "", audit.Refused},
		{"did not start before", refusing, refusing, "", ""},
	} {
		var got, want []audit.HarmKind
		renamed := map[string]string{"a": c.movedTo}
		for _, h := range audit.Harms([]audit.Audit{c.before}, []audit.Audit{c.after}, renamed) {
			got = append(got, h.Kind)
			if h.Agent != "wren" || h.Cause == "" || (h.Source == "a") == (h.Kind == audit.Refused) {
				t.Errorf("%s: got %+v", c.name, h)
			}
		}
		if c.want != "" {
			want = append(want, c.want)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c.name, got, want)
		}
	}
}
