package skill

// An Inventory is what a search for skills found.
type Inventory struct {
	Skills      []*Skill // in order of precedence
	Skipped     []Skipped
	Diagnostics []Diagnostic
}

// Append adds other to the end of inv.
func (inv *Inventory) Append(other Inventory) {
	inv.Skills = append(inv.Skills, other.Skills...)
	inv.Skipped = append(inv.Skipped, other.Skipped...)
	inv.Diagnostics = append(inv.Diagnostics, other.Diagnostics...)
}

// A SkipReason says why a file that was found is not among the skills.
type SkipReason string

// The reasons.
const (
	Rejected  SkipReason = "rejected"  // the file has a fault
	Lost      SkipReason = "lost"      // another file's fault took it down
	NotRead   SkipReason = "not-read"  // the agent passes over it where it stands
	Shadowed  SkipReason = "shadowed"  // another file has its name
	Duplicate SkipReason = "duplicate" // it is a link to, or a copy of, a file that loaded
	Disabled  SkipReason = "disabled"  // the host left it out
)

// Skipped is a file that was found and is not among the skills.
type Skipped struct {
	Name   string // what it would have been called
	Source string
	Reason SkipReason
	// Cause says why. Its Path is that of another file when Reason is Lost. For
	// Duplicate and Disabled it has no Code, since nothing is wrong.
	Cause Diagnostic
	// Winner is the Source of the skill that stands in for a Shadowed or Duplicate file.
	Winner string
	// Fault is what is wrong with the file itself, where Cause also says what that costs others.
	Fault string
	// Empty is set on an instruction file that has no text for the model.
	Empty bool
}
