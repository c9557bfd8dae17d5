package plugin

import (
	"encoding/json"
	"path"
	"strings"
)

// Where the manifests stand, from a plugin's or a marketplace's folder.
const (
	ClaudeManifest  = ".claude-plugin/plugin.json"
	MarketplaceFile = ".claude-plugin/marketplace.json"
)

// AnyManifest returns the places of every agent's manifest.
func AnyManifest() []string {
	return []string{
		ClaudeManifest, ".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", ".plugin/plugin.json", "plugin.json",
	}
}

// A Marketplace is a marketplace.json.
type Marketplace struct {
	Plugins  []Entry
	Metadata struct{ PluginRoot string }
}

// An Entry is one plugin of a marketplace.
type Entry struct {
	Name   string
	Source json.RawMessage // a path, or an object that names another repository
	parts
}

// Folder returns the slash-separated path of an entry's plugin from the marketplace's
// folder, or "" if the plugin is elsewhere.
func (m Marketplace) Folder(e Entry) string {
	var source string
	if json.Unmarshal(e.Source, &source) != nil || source == "" || path.IsAbs(source) || strings.Contains(source, ":") {
		return ""
	}
	if strings.HasPrefix(source, ".") {
		return path.Clean(source)
	}
	return path.Join(m.Metadata.PluginRoot, source)
}
