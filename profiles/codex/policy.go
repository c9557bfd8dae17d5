package codex

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// policyFile stands beside a SKILL.md.
const policyFile = "agents/openai.yaml"

// A sidecar is a policyFile. The parts for people are here because a wrong type in them voids it too.
type sidecar struct {
	Interface struct {
		DisplayName      string `yaml:"display_name"`
		ShortDescription string `yaml:"short_description"`
		IconSmall        string `yaml:"icon_small"`
		IconLarge        string `yaml:"icon_large"`
		BrandColor       string `yaml:"brand_color"`
		DefaultPrompt    string `yaml:"default_prompt"`
	}
	Dependencies struct {
		Tools []struct{ Type, Value, Description, Transport, Command, URL string }
	}
	Policy struct {
		Implicit yaml.Node `yaml:"allow_implicit_invocation"`
		Products []string
	}
}

// applyPolicy hides the skill from the model, or sets it aside, as its policyFile says.
func applyPolicy(f *parse.File, file parse.Node) {
	decode := func(data []byte, into any) error { return decodeSidecar(data, into.(*sidecar), reading.YAMLLimits(f)) }
	own, faults := reading.Settings[sidecar](file, decode, "Codex ignores all of it")
	f.Notes = append(f.Notes, faults...)
	f.Skill.DisableModelInvocation = strings.EqualFold(own.Policy.Implicit.Value, "false")
	isCodex := func(product string) bool { return strings.EqualFold(product, "codex") }
	if len(own.Policy.Products) > 0 && !slices.ContainsFunc(own.Policy.Products, isCodex) {
		f.SetAside(skill.Disabled, "policy.products in its "+policyFile+" leaves Codex out")
	}
}

func decodeSidecar(data []byte, into *sidecar, limits frontmatter.Limits) error {
	root, err := frontmatter.Parse(string(data), limits)
	if err != nil || root == nil {
		return err
	}
	if root.Decode(into) != nil {
		return errors.New("a key is repeated, or its value has the wrong type")
	}
	implicit := frontmatter.Value{Node: &into.Policy.Implicit, Schema: frontmatter.YAML12}
	if !implicit.Missing() && implicit.Type() != frontmatter.Bool {
		return errors.New("allow_implicit_invocation is not true or false, without quotes")
	}
	for _, product := range into.Policy.Products {
		known := []string{"codex", "chatgpt", "atlas", "CODEX", "CHATGPT", "ATLAS"}
		if !slices.Contains(known, product) {
			return fmt.Errorf("the product %q is unknown", product)
		}
	}
	return nil
}
