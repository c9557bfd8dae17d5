package loader

import "slices"

// At returns a pass over some levels, as yet with no place.
func At(levels ...Level) Pass { return Pass{Levels: levels} }

// In returns the pass with further places.
func (pass Pass) In(places ...Place) Pass {
	pass.Places = slices.Concat(pass.Places, places)
	return pass
}

// Downwards returns the pass with OutermostFirst set.
func (pass Pass) Downwards() Pass {
	pass.OutermostFirst = true
	return pass
}

// Except returns the pass for only the folders, given by their paths, that isLeftOut does not accept.
func (pass Pass) Except(isLeftOut func(folder string) bool) Pass {
	pass.Only = func(folder string) bool { return !isLeftOut(folder) }
	return pass
}

// ExceptByGit is Except for a test that looks for repositories on disk. A project in an fs.FS is not tested.
func (pass Pass) ExceptByGit(isLeftOut func(folder string) bool) Pass {
	pass.exceptByGit = isLeftOut
	return pass
}
