package lint

import (
	"path/filepath"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/skill"
)

const (
	codeSpecName        skill.Code = "spec-name"
	codeSpecDescription skill.Code = "spec-description"
)

func specRules() []Rule {
	return []Rule{{
		Code: codeSpecName, Severity: skill.Error, Run: eachAgentSkill(checkName),
		Summary: "The name of a SKILL.md breaks the specification.",
		Explanation: "A name is 1 to 64 lower-case letters, digits and single hyphens, and equals its folder's. OpenHands drops a skill " +
			"whose name does not. Agents take a missing name from the folder, so that is a warning, and an error only with `--spec`. " +
			"A mismatch is a warning too where the skill is a whole repository, whose folder may have any name.",
		Remedy: "give the skill and its folder one name, such as pdf-tools",
	}, {
		Code: codeSpecDescription, Severity: skill.Error, Run: eachAgentSkill(checkDescriptionLength),
		Summary:     "The description of a SKILL.md is missing or over 1,024 characters.",
		Explanation: "The description is all that the model knows of a skill before it invokes it. Validators refuse a longer one, and agents cut it.",
		Remedy:      "say what the skill does and when to use it, in 1 to 1,024 characters",
	}, {
		Code: "spec-compatibility", Severity: skill.Error, Run: eachAgentSkill(checkCompatibility),
		Summary:     "The compatibility note is over 500 characters.",
		Explanation: "Validators refuse a longer one.",
		Remedy:      "move the details to the body",
	}, {
		Code: "spec-key", Severity: skill.Error, Run: eachAgentSkill(checkSpecKeys),
		Summary: "A key is one that strict validators refuse (only with --spec).",
		Explanation: "The specification has `name`, `description`, `compatibility`, `license`, `allowed-tools` and `metadata`. " +
			"Agents read more, such as `triggers`, so this matters only where skills are validated, as on upload.",
		Remedy: "remove it, or move it under metadata, where it no longer acts",
	}}
}

func checkName(p *Pass, s *skill.Skill) {
	folder, line := filepath.Base(filepath.Dir(s.Source)), s.Line("name")
	const form = "1 to 64 lower-case letters, digits and single hyphens"
	switch name := s.DeclaredName; {
	case p.reported[position{s.Source, line, skill.CodeInvalidName}]:
	case name == "" && !legacy.IsSpecName(folder):
		p.Reportf(s, line, "there is no name, and the folder's, %.80q, is not %s", folder, form)
	case name == "" && p.run.Spec:
		p.Reportf(s, line, "there is no name")
	case name == "":
		p.reportAs(skill.Warning, s, line, "there is no name, which the specification requires")
	case !legacy.IsSpecName(name):
		p.Reportf(s, line, "the name %.80q is not %s", name, form)
	case name != folder && git.IsRoot(filepath.Dir(s.Source)):
		p.reportAs(skill.Warning, s, line, "the name %q is not that of this checkout's folder, %q, so it must be installed under another", name, folder)
	case name != folder:
		p.Reportf(s, line, "the name %q is not that of its folder, %q", name, folder)
	}
}

func checkDescriptionLength(p *Pass, s *skill.Skill) {
	line := s.Line("description")
	switch n := utf8.RuneCountInString(s.Description); {
	case n == 0 || line == 0:
		p.Reportf(s, line, "there is no description")
	case n > legacy.MaxDescription && !p.reported[position{s.Source, line, skill.CodeDescriptionCut}]:
		p.Reportf(s, line, "the description has %s characters, and the limit is %s", grouped(n), grouped(legacy.MaxDescription))
	}
}

func checkCompatibility(p *Pass, s *skill.Skill) {
	if n := utf8.RuneCountInString(s.Compatibility); n > legacy.MaxCompatibility {
		p.Reportf(s, s.Line("compatibility"), "compatibility has %s characters, and the limit is %d", grouped(n), legacy.MaxCompatibility)
	}
}

func checkSpecKeys(p *Pass, s *skill.Skill) {
	for _, f := range s.Fields {
		if key := legacy.KeyMeant(f.Key); p.run.Spec && (!key.InSpec || key.Name != f.Key) {
			p.Reportf(s, f.Line, "the key %.80q is not in the specification", f.Key)
		}
	}
}
