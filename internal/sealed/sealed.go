// Package sealed marks public interfaces that only this module implements, so that
// they can gain methods in a later release.
package sealed

// Interface is embedded in such an interface.
type Interface interface{ sealed() }

// Seal is embedded in its implementations.
type Seal struct{}

func (Seal) sealed() {}
