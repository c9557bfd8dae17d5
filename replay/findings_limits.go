package replay

import (
	"fmt"

	"github.com/skillcue/skillcue/internal/phrase"
)

const codeCountLimit = "count-limit"

// countLimits names the counts of p that a fixed limit left incomplete. Each message ends in suffix.
func (f *finder) countLimits(p *project, suffix string) {
	const remedy = "The other figures are whole. For this one, replay a part of the input at a time."
	forms := 0
	for _, t := range p.tallies {
		for _, by := range t.triggers {
			for _, miss := range by.misses {
				forms += miss.forms.uncounted
			}
		}
	}
	for _, uncounted := range []Count{
		{"names in labels that are no loaded skill", p.labels.unknown.uncounted},
		{"invoked skills that are not loaded", p.unloadedInvocations.uncounted},
		{"forms of a near miss", forms},
	} {
		if uncounted.Count > 0 {
			message := fmt.Sprintf("Only the first %s different %s are listed, which leaves out %s.",
				phrase.Number(maxCounted), uncounted.Text, phrase.Count(uncounted.Count, "occurrence"))
			f.add(codeCountLimit, nil, message+suffix, remedy)
		}
	}
	if p.unpaired > 0 {
		message := fmt.Sprintf("Only the first %d arrivals in a conversation count as firing together, "+
			"which leaves out %s.", maxPaired, phrase.Count(p.unpaired, "later arrival"))
		f.add(codeCountLimit, nil, message+suffix, remedy)
	}
}
