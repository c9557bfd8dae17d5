package hook

import (
	"errors"
	"fmt"
	"strings"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/skill"
)

// A piece is one skill's share of a reply.
type piece struct {
	skill   *skill.Skill
	whole   string
	pointer string // stands in where whole does not fit; "" if nothing can
	frame   frame  // written once around the whole pieces of its tier
	asked   bool   // the user typed its name just now, so it is delivered even if known
	listing bool   // it only makes the skill known
}

type frame struct{ head, tail string }

func firedPiece(f skillcue.Fire) piece {
	why := fmt.Sprintf(`matches "%s" in the user's message`, line(f.Trigger))
	if f.Invoked {
		why = fmt.Sprintf(`was asked for by the user, who typed "%s"`, line(f.Trigger))
	} else if f.Skill.Kind == skill.Path {
		why = fmt.Sprintf(`holds for every file that matches "%s", as one that you touched does`, line(f.Trigger))
	}
	return piece{skill: f.Skill, whole: f.Text, pointer: pointer(f.Skill, why), asked: f.Invoked}
}

// restoredPiece is a skill that the user invoked before a compaction.
func restoredPiece(f skillcue.Fire) piece {
	const note = "This was asked for earlier in the conversation, and still applies. It is no new request.\n"
	return piece{skill: f.Skill, whole: note + f.Text, pointer: pointer(f.Skill, "was invoked earlier in this conversation")}
}

func pointer(s *skill.Skill, why string) string {
	description := ""
	if s.Description != "" {
		description = "Description: " + line(s.Description) + "\n"
	}
	return fmt.Sprintf("<EXTRA_INFO>\nThe skill \"%s\" %s, but is too long to include.\n%sRead it before you go on: %s\n</EXTRA_INFO>",
		line(s.Name), why, description, safe(s.Source))
}

// alwaysOnPieces cuts REPO_CONTEXT at its markers, which no body can forge.
func alwaysOnPieces(prompt skillcue.Prompt) ([]piece, error) {
	if len(prompt.AlwaysOn) == 0 {
		return nil, nil
	}
	block := prompt.Blocks[0].Text
	at := max(strings.Index(block, "[BEGIN context from ["), 0)
	parts := strings.SplitAfter(block[at:], "\n[END Context]")
	if len(parts) != len(prompt.AlwaysOn)+1 {
		return nil, errors.New("REPO_CONTEXT does not have one part for each always-on skill")
	}
	around := frame{strings.TrimSpace(block[:at]), strings.TrimSpace(parts[len(parts)-1])}
	var pieces []piece
	for i, s := range prompt.AlwaysOn {
		if text.Trim(s.Body) != "" {
			pieces = append(pieces, piece{skill: s, whole: strings.TrimSpace(parts[i]), pointer: pointer(s, "always applies here"), frame: around})
		}
	}
	return pieces, nil
}

// catalogPieces lists skills by path. The engine's own catalog would not do: it
// names a skill tool, and Claude Code's does not know these skills.
func catalogPieces(prompt skillcue.Prompt) []piece {
	around := frame{
		head: "<SKILLS>\nThese further skills are plain files, which your Skill tool does not know. When one fits the task, " +
			"read its file and follow it. Relative paths in it start at that file's folder.",
		tail: "</SKILLS>",
	}
	var pieces []piece
	for _, l := range prompt.Listed {
		s, description := l.Skill, l.Description
		if s.Description+s.WhenToUse == "" {
			if s.Kind != skill.OnDemand {
				continue // its trigger is all that says when it applies
			}
			description, _, _ = strings.Cut(description, "... [") // the first line, without the note that names the tool
		}
		entry := fmt.Sprintf("- %s (%s)", line(l.Name), safe(s.Source))
		if description != "" {
			entry += ": " + line(description)
		}
		pieces = append(pieces, piece{skill: s, whole: entry, frame: around, listing: true})
	}
	return pieces
}

// safe keeps someone's text from ending one of our lines or blocks.
func safe(s string) string { return strings.ReplaceAll(text.Printable(s), "<", "&lt;") }

// line is safe for text that may be cut, at the length that a description may have.
func line(s string) string {
	if head := text.HeadRunes(s, 1024); head != s {
		s = head + "…"
	}
	return safe(s)
}
