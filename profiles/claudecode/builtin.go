package claudecode

import (
	"maps"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// This file holds the names that Claude Code has taken, and what becomes of a file that uses one.

// bundledColumns is what each bundled skill takes of the listing's budget. Those with none are not listed.
var bundledColumns = map[string]int{
	"dataviz": 1448, "claude-api": 1185, "code-review": 1076, "update-config": 708, "run": 369, "loop": 345,
	"plugin-authoring": 276, "workflow-authoring": 253, "keybindings-help": 249, "fewer-permission-prompts": 192,
	"simplify": 189, "security-review": 18, "init": 7,
	"batch": 0, "debug": 0, "deep-research": 0, "run-skill-generator": 0, "verify": 0,
}

const (
	builtinCommands = `add-dir agents auto-mode-setup autocompact background branch btw bug cd clear color compact
config context copy diff doctor effort exit export fast feedback focus fork goal heapdump help hooks ide init insights
keybindings list-agents login logout mcp memory mobile model output-style passes permissions plan plugin powerup radio
recap release-notes reload-plugins reload-skills rename resume rewind sandbox scroll-speed security-review
setup-bedrock setup-vertex skills status statusline stickers subtask tasks team-onboarding terminal-setup theme tui
usage workflows`
	// A short form renames a sub-folder's skill, but takes no alias.
	shortForms = `allowed-tools bashes checkpoint checkup continue cost new plugins quit reset settings share stats
undo`
	bundledShortForms = "proactive review"
)

// applyBuiltins counts the commands, and the bundled skills if the host asks for them.
func applyBuiltins(setup *profiles.Setup, all settings) {
	bundled, short := map[string]int{}, strings.Fields(shortForms)
	isOff := reading.ValueOr(all.NoBundled, false) || all.getenv(setup, "CLAUDE_CODE_DISABLE_BUNDLED_SKILLS") == "1"
	switch {
	case setup.Bundled && isOff:
		bundled["plugin-authoring"] = bundledColumns["plugin-authoring"]
	case setup.Bundled:
		bundled, short = maps.Clone(bundledColumns), append(short, strings.Fields(bundledShortForms)...)
	}
	for name := range bundled {
		switch all.Overrides[name] {
		case "off", "user-invocable-only":
			bundled[name] = 0
		case "name-only":
			bundled[name] = min(bundled[name], len("- "+name+"\n"))
		}
	}
	if own, ok := setup.Rules.Catalog.(listing); ok && setup.Catalog.Reserved == 0 {
		own.Bundled = bundled
		setup.Rules.Catalog = own
	}
	names := slices.AppendSeq(strings.Fields(builtinCommands), maps.Keys(bundled))
	setup.Rules.Invocation.TakenNames = slices.Concat(names, short)
	eachLoaded(setup, func(f *parse.File) {
		s := &f.Skill
		if slices.Contains(names, s.Alias) {
			f.Warn(skill.CodeIgnoredKey, s.Line("name"), "write the folder's name there",
				"/%s is built into Claude Code, so only /%s invokes this skill", s.Alias, s.Name)
			s.Alias = ""
		}
		if _, isBundled := bundled[s.Name]; isBundled && s.Below == "" {
			reading.NoteReplacement(f, "Claude Code")
		}
	})
}

// refuseReserved drops a skill or a command whose name or alias Claude Code keeps for itself.
func refuseReserved(f *parse.File) {
	s := &f.Skill
	for _, name := range []string{s.Name, s.Alias} {
		lower := strings.ToLower(name)
		isKeptFromProjects := lower == "claude-api" || lower == "workflow-authoring"
		isSynced := lower == "synced" && name == s.Name && s.Format == skill.AgentSkill
		if isKeptFromProjects && s.Workspace > 0 || isSynced || strings.HasPrefix(lower+":", "anthropic-skills:") {
			f.Fail(parse.ThisFile, skill.CodeInvalidName, s.Line("name"), "rename it",
				"Claude Code keeps the name %q for itself, and drops this file", name)
		}
	}
}
