package audit

import (
	"slices"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/audit/syncfile"
	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/profiles"
	"github.com/skillcue/skillcue/skill"
)

// WithoutOutputs returns a profile that loads only what people wrote. It takes each unchanged
// output of sync for a duplicate, so that none can hide its source or pass for a second text.
func WithoutOutputs(profile skillcue.Profile, synced syncfile.Record) skillcue.Profile {
	if len(synced.Files) == 0 {
		return profile
	}
	settings := profile.Settings
	profile.Settings = func(setup *profiles.Setup) {
		if settings != nil {
			settings(setup)
		}
		passes := slices.Clone(setup.Layout.Passes)
		for i := range passes {
			passes[i].Places = slices.Clone(passes[i].Places)
			for j, place := range passes[i].Places {
				passes[i].Places[j].Read = &sourceReader{place.Read, synced}
			}
		}
		setup.Layout.Passes = passes
	}
	return profile
}

type sourceReader struct {
	reader loader.Reader
	synced syncfile.Record
}

func (r *sourceReader) Read(f *parse.File) {
	source, isOutput := r.synced.Wrote(f.Origin.Project, f.Skill.Source)
	if isOutput && !f.Loads() && f.Skipped.Cause.Code == skill.CodeUnreadable {
		f.Skipped.Cause.Remedy = Remedy{Action: RemoveStale}.String()
	}
	if !isOutput || !f.Loads() {
		r.reader.Read(f)
		return
	}
	f.SetAside(skill.Duplicate, "skillcue sync wrote it")
	f.Skipped.Winner = source
}
