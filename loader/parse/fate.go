package parse

import (
	"cmp"
	"fmt"

	"github.com/skillcue/skillcue/skill"
)

// This file holds the ways to keep a file from loading. The first reason given
// stands, and later calls do nothing.

// Reach is what an agent loses to a fault in one file.
type Reach int

// The reaches.
const (
	ThisFile     Reach = iota
	WholeFolder        // every file of its place
	WholeProject       // every file of the project, in all places
)

// Loads reports whether nothing has kept the file from loading so far.
func (f *File) Loads() bool { return f.Skipped == nil }

func (f *File) diagnostic(severity skill.Severity, code skill.Code, line int, remedy string) skill.Diagnostic {
	return skill.Diagnostic{Path: f.Skill.Source, Line: line, Code: code, Severity: severity, Remedy: remedy}
}

// Warn notes something that does not work as the author meant, in a file that still loads.
// Here and in [File.Fail], a [skill.About] among args names what it is about.
func (f *File) Warn(code skill.Code, line int, remedy, format string, args ...any) {
	f.Notes = append(f.Notes, f.diagnostic(skill.Warning, code, line, remedy).Saying(format, args...))
}

func (f *File) skip(reason skill.SkipReason, cause skill.Diagnostic, winner string) {
	if f.Loads() {
		f.Skipped = &skill.Skipped{Reason: reason, Cause: cause, Winner: winner}
	}
}

// Fail says that the agent refuses the file. It gives an error.
func (f *File) Fail(reach Reach, code skill.Code, line int, remedy, format string, args ...any) {
	if f.Loads() {
		f.Reach = reach
	}
	f.skip(skill.Rejected, f.diagnostic(skill.Error, code, line, remedy).Saying(format, args...), "")
}

// PassOver says that the agent does not look at the file. It gives a warning.
func (f *File) PassOver(remedy, format string, args ...any) {
	f.skip(skill.NotRead, f.diagnostic(skill.Warning, skill.CodeNotRead, 0, remedy).Saying(format, args...), "")
}

// SetAside leaves out a file whose author loses nothing by that, such as an empty
// or a disabled one. It gives no diagnostic, and explain tells why.
func (f *File) SetAside(reason skill.SkipReason, why string) {
	f.skip(reason, skill.Diagnostic{Path: f.Skill.Source, Message: why}, "")
}

// SetAsideAsEmpty is [File.SetAside] for an instruction file that has no text for the model.
func (f *File) SetAsideAsEmpty() {
	if f.Loads() {
		f.SetAside(skill.NotRead, "the file is empty")
		f.Skipped.Empty = true
	}
}

// DuplicateOf leaves out a link to, or a copy of, a file that loads. It gives no diagnostic.
func (f *File) DuplicateOf(winner *File) {
	cause := skill.Diagnostic{Path: f.Skill.Source, Message: "it is the same as " + winner.Skill.Source}
	f.skip(skill.Duplicate, cause, winner.Skill.Source)
}

// ShadowedBy says that another file takes this one's name. It gives a warning,
// unless the two are copies that apply to the same files.
func (f *File) ShadowedBy(winner *File) {
	isCopy := f.Text == winner.Text && f.Text != ""
	if isCopy && (f.Skill.Kind != skill.Path || f.Skill.Base == winner.Skill.Base) {
		f.DuplicateOf(winner)
		return
	}
	by := cmp.Or(winner.Skill.Source, "a skill built into the host")
	message := fmt.Sprintf("the name %q is taken by %s, so this file is not used", f.Skill.Name, by)
	if isCopy {
		message += "; it has the same text, but its globs start at " + winner.Skill.Base
	}
	cause := f.diagnostic(skill.Warning, skill.CodeShadowed, f.Skill.Line("name"), "rename or remove one of them")
	cause.Message, cause.Subject = message, winner.Skill.Source
	f.skip(skill.Shadowed, cause, winner.Skill.Source)
}
