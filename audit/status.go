package audit

import (
	"github.com/skillcue/skillcue/skill"
)

// A Status is what an agent does with a file.
type Status string

// The statuses. With the last three, no text of the file can reach the model.
const (
	AlwaysOn        Status = "always-on"
	Keyword         Status = "keyword"
	Path            Status = "path"
	Tool            Status = "tool"
	Listed          Status = "listed"
	NameOnly        Status = "name only"
	ReadsOutside    Status = "reads outside"
	NotRead         Status = "not read"
	Rejected        Status = "rejected"
	TakesFolderDown Status = "takes its folder down"
)

// Loads reports whether the file's text can reach the model.
func (s Status) Loads() bool { return s != NotRead && s != Rejected && s != TakesFolderDown }

// An Outcome is what one agent does with one file, and why.
type Outcome struct {
	Status Status `json:"status"`
	Reason string `json:"reason"`
	// Fault is set if Reason tells of something that went wrong, whatever the Status.
	Fault bool `json:"fault"`

	code   skill.Code
	remedy string
	// skipped and winner are those of a file that did not load.
	skipped skill.SkipReason
	winner  string
}

func faulty(status Status, reason string) Outcome {
	return Outcome{Status: status, Reason: reason, Fault: true}
}
