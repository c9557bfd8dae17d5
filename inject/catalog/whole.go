package catalog

// Whole lists every skill with all of its description, and has no budget.
type Whole struct{}

// Describe fills in an entry, and reports that it is listed.
func (Whole) Describe(opts Options, e *Entry) bool {
	e.Description = e.Skill.Description
	e.Label, e.Shown = opts.Neutralise(e.Name), opts.Neutralise(e.Description)
	return true
}

// Fit cuts nothing.
func (Whole) Fit(Options, []*Entry) Report { return Report{} }
