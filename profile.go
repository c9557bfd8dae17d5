package skillcue

import (
	"fmt"
	"strings"

	"github.com/skillcue/skillcue/inject"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/templates"
)

// A Profile is one agent's rules for finding, reading, matching and rendering
// skills. It is a plain value: a host may change a copy, or build its own.
type Profile struct {
	Name      string
	Layout    loader.Layout
	Rules     inject.Rules
	Templates templates.Family

	// DefaultModel stands in for an empty Options.Model.
	DefaultModel string
	// BundledCatalog is what the agent's own bundled skills take of its catalog
	// budget. Open reserves none of it: a tool that predicts a real installation
	// passes it as CatalogOptions.Reserved.
	BundledCatalog int
}

// Profiles returns the built-in profiles, the default first.
func Profiles() []Profile { return []Profile{Universal(), OpenHands(), ClaudeCode(), Mework()} }

// ProfileNamed returns a built-in profile. The empty name is the default.
func ProfileNamed(name string) (Profile, error) {
	var names []string
	for _, p := range Profiles() {
		if p.Name == name || name == "" {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Profile{}, fmt.Errorf("unknown profile %q: use one of %s", name, strings.Join(names, ", "))
}
