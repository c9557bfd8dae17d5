package audit

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/skill"
)

// An Action is the kind of thing that a [Remedy] asks for.
type Action string

// The actions.
const (
	Edit        Action = "edit"         // a person changes a file or decides, as Remedy.Text says
	Fix         Action = "fix"          // skillcue lint --fix
	Sync        Action = "sync"         // skillcue sync
	Move        Action = "move"         // skillcue sync --move
	RemoveStale Action = "remove-stale" // skillcue sync --write, for a link whose source is gone
	InstallHook Action = "install-hook" // skillcue hook AGENT --install
	Share       Action = "share"        // decide whether one agent's instruction file is for all
	None        Action = "none"         // the agent cannot express the text, and has no hook
)

// A Remedy is what to do about a [Delivery]. The zero value asks for nothing. In JSON it is its String.
type Remedy struct {
	Action Action
	// Text says what a person has to do or to decide, for an Edit.
	Text string
	// Command is set on a Sync or a Move that a trial has proved. An audit makes no trial, so
	// its Sync promises nothing.
	Command string
	// Obstacle, if set, is why a trial has ruled sync out.
	Obstacle string
	// Else, if set, is for when Action does not help: InstallHook, Share or None.
	Else  Action
	Agent string // of InstallHook and None
}

// Offers reports whether one of the actions is the remedy's first choice or its second.
func (r Remedy) Offers(actions ...Action) bool {
	return slices.Contains(actions, r.Action) || slices.Contains(actions, r.Else)
}

// String returns the remedy in lower case, as the end of a message.
func (r Remedy) String() string {
	s := r.words(r.Action)
	if r.Obstacle != "" {
		s = "sync cannot mend this, since " + r.Obstacle + "; " + s
	}
	if r.Else != "" && r.Else != None { // that is no second choice
		s += ", or " + r.words(r.Else)
	}
	return s
}

func (r Remedy) words(action Action) string {
	if r.Command != "" {
		return "run " + r.Command
	}
	switch action {
	case Fix:
		return "run skillcue lint --fix"
	case Sync:
		return "see whether skillcue sync can mend it"
	case Move:
		return "add --move"
	case RemoveStale:
		return "run skillcue sync --write, which removes a link whose source is gone"
	case InstallHook:
		return "run skillcue hook " + r.Agent + " --install"
	case Share:
		return "decide whether it is meant for every agent, as only a file named " + sharedFile + " is"
	case None:
		return r.Agent + " cannot express this, and has no hook"
	default:
		return r.Text
	}
}

// MarshalText returns the String.
func (r Remedy) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// byHand returns an Edit, or with no text the zero remedy.
func byHand(text string) Remedy {
	if text == "" {
		return Remedy{}
	}
	return Remedy{Action: Edit, Text: text}
}

// or returns r with a second choice.
func (r Remedy) or(other Remedy) Remedy {
	if other.Action != Edit { // Else has no text
		r.Else, r.Agent = other.Action, other.Agent
	}
	return r
}

// remedy says how a skill that the agent does not find can reach it.
func (v *View) remedy(s *skill.Skill) Remedy {
	rules, skills, file := v.RulePlaces(), v.SkillPlaces(), v.InstructionFile()
	hook := hookRemedy(v.Profile().Name, s)
	isListed := s.Format == skill.AgentSkill || s.Kind == skill.OnDemand
	switch scope := scopeOf(s); {
	case s.Below != "" && s.Format != skill.Instructions:
	case len(s.TriggerBefore) > 0 && hook.Action == InstallHook: // no file makes an agent hold a call
	case isListed && len(skills) > 0:
		return Remedy{Action: Sync}
	case s.Format == skill.Instructions && s.Below == "" && file != "":
		if _, err := v.opts.Cache.Lstat(filepath.Join(v.Project(), file)); err == nil && len(rules) == 0 {
			return byHand("decide whether " + file + ", which it does read, should have this text too").or(hook)
		}
		return Remedy{Action: Sync}
	case (scope == skill.Always || scope == skill.Path) && s.Below == "" && len(rules) > 0:
		return Remedy{Action: Sync}
	case scope == skill.Always && file != "":
		return Remedy{Action: Sync}.or(hook)
	}
	return hook
}

// builtIn is built once, since a remedy is chosen for each file.
var builtIn = sync.OnceValue(skillcue.Profiles)

// hookRemedy says what to do about a text that no added file can bring to an agent.
func hookRemedy(agent string, s *skill.Skill) Remedy {
	if s.Format == skill.Instructions && len(s.Vendors) > 0 { // a hook keeps it from other vendors' models
		return Remedy{Action: Share}
	}
	if !slices.ContainsFunc(builtIn(), func(p skillcue.Profile) bool { return p.Name == agent && p.Hook.File != "" }) {
		return Remedy{Action: None, Agent: agent}
	}
	return Remedy{Action: InstallHook, Agent: agent}
}

// InstructionFile returns the name of the instruction file that is the agent's own, else of
// the shared one if it reads that, or "".
func (v *View) InstructionFile() string {
	if own := v.Profile().Instructions; own != "" {
		return own
	}
	searched := v.Searched()
	if slices.Contains(searched, filepath.Join(v.Project(), sharedFile)) || slices.Contains(searched, v.Project()) {
		return sharedFile
	}
	return ""
}
