// Package plugin reads the manifests of plugins and marketplaces, for every profile.
package plugin

import (
	"encoding/json"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
)

// A Manifest is a plugin.json.
type Manifest struct {
	File parse.Node `json:"-"` // nil if the plugin has none
	Rel  string     `json:"-"` // the path of File from the plugin's folder
	Name string     `json:"name"`
	// Schema is set by a manifest in the format of agent-plugins.org.
	Schema string `json:"$schema"`
	parts
}

// parts are the paths that a manifest or a marketplace gives for a plugin's parts, as
// written. Nil stands for a key that is absent.
type parts struct {
	Skills   Paths `json:"skills"`
	Commands Paths `json:"commands"`
}

// Paths is one path or a list of them. A value of any other shape names no path.
type Paths []string

// UnmarshalJSON never fails, since an agent that ignores the key accepts any value.
func (p *Paths) UnmarshalJSON(data []byte) error {
	var one string
	var many []string
	if json.Unmarshal(data, &many) == nil {
		*p = many
	} else if json.Unmarshal(data, &one) == nil {
		*p = Paths{one}
	}
	return nil
}

// ReadManifest reads the first of files, given from the plugin's folder, that exists.
// With an error, the result still has its File.
func ReadManifest(folder parse.Node, files ...string) (Manifest, error) {
	for _, name := range files {
		file := folder.Join(name)
		if _, err := file.Stat(); err != nil {
			continue
		}
		var manifest Manifest
		data, err := file.ReadFile()
		if err == nil {
			err = reading.JSON(data, &manifest)
		}
		if err != nil {
			return Manifest{File: file, Rel: name}, err
		}
		manifest.File, manifest.Rel = file, name
		return manifest, nil
	}
	return Manifest{}, nil
}
