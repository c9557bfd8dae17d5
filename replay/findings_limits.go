package replay

import (
	"fmt"

	"github.com/skillcue/skillcue/internal/phrase"
)

const codeCountLimit = "count-limit"

// limitFindings names the counts of p that a fixed limit left incomplete.
func (p *project) limitFindings() []Finding {
	var found []Finding
	add := func(message string) {
		found = append(found, Finding{Code: codeCountLimit, Message: message, Remedy: "The other figures are whole. For this one, replay a part of the input at a time."})
	}
	forms := 0
	for _, t := range p.tallies {
		for _, by := range t.triggers {
			for _, miss := range by.misses {
				forms += miss.forms.uncounted
			}
		}
	}
	for _, c := range []struct {
		what      string
		uncounted int
	}{
		{"names in labels that are no loaded skill", p.labels.unknown.uncounted},
		{"invoked skills that are not loaded", p.unloadedInvocations.uncounted},
		{"forms of a near miss", forms},
	} {
		if c.uncounted > 0 {
			add(fmt.Sprintf("Only the first %s different %s are listed, which leaves out %s.",
				phrase.Number(maxCounted), c.what, phrase.Count(c.uncounted, "occurrence")))
		}
	}
	if p.unpaired > 0 {
		add(fmt.Sprintf("Only the first %d arrivals in a conversation count as firing together, which leaves out %s.",
			maxPaired, phrase.Count(p.unpaired, "later arrival")))
	}
	return found
}
