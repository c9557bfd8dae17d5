package reading

import (
	"slices"
	"sync"

	"github.com/agnivade/levenshtein"

	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

var actingKeys = sync.OnceValue(func() (names []string) {
	for _, key := range legacy.Keys() {
		names = append(append(names, key.Name), key.Synonyms...)
	}
	return names
})

// innocentKeys are near an acting key, and have a meaning of their own.
var innocentKeys = []string{
	"mode", "models", "content", "contact", "contexts", "game", "names", "outputs", "parts",
	"date", "same", "blobs", "module", "modes",
}

// MisspeltKey returns the key that written is a slip of, or "" if it is a known key or near none.
func MisspeltKey(written string) string {
	if legacy.KeyMeant(written).Name != "" || slices.Contains(innocentKeys, skill.FoldKey(written)) {
		return ""
	}
	return Misspelling(written, actingKeys())
}

// Misspelling returns the known word that word is nearest to, if it is near
// enough: one slip in a short word, and two in a long one.
func Misspelling(word string, known []string) (meant string) {
	sorted := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	word, least := skill.FoldKey(word), 3
	for _, candidate := range known {
		folded := skill.FoldKey(candidate)
		if len(word) > len(folded)+2 || len(folded) > len(word)+2 {
			continue
		}
		distance := levenshtein.ComputeDistance(word, folded)
		// Two letters that changed places are two edits, but one slip.
		if near := distance <= 1 || len(folded) >= 7 || sorted(word) == sorted(folded); near && distance < least {
			meant, least = candidate, distance
		}
	}
	return meant
}
