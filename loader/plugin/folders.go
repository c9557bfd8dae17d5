package plugin

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/skillcue/skillcue/loader"
	"github.com/skillcue/skillcue/loader/reading"
)

// At returns dir if it is the root of a plugin or a marketplace, and then the marketplace's plugins that
// stand below it. They may be a stranger's, so each is held to the terms of a project.
func At(dir string) (sources []loader.Source) {
	exists := func(rel string) bool {
		_, err := os.Lstat(filepath.Join(dir, rel))
		return err == nil
	}
	// Other programs have a plugin.json too.
	isManifest := func(rel string) bool { return exists(rel) && (rel != "plugin.json" || exists("skills")) }
	if !slices.ContainsFunc(append(AnyManifest(), MarketplaceFile), isManifest) {
		return nil
	}
	folders := []string{"."}
	var market Marketplace
	file := filepath.Join(dir, MarketplaceFile)
	if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
		data, _ := os.ReadFile(file) // the loader reports a fault of the file, and a folder that is missing
		_ = reading.JSON(data, &market)
	}
	for _, entry := range market.Plugins {
		if rel := market.Folder(entry); filepath.IsLocal(rel) && exists(rel) && !slices.Contains(folders, rel) {
			folders = append(folders, rel)
		}
	}
	for _, rel := range folders {
		sources = append(sources, loader.Source{Path: filepath.Join(dir, rel), InProject: true})
	}
	return sources
}

// With returns given, and then those of more that it lacks.
func With(given, more []loader.Source) []loader.Source {
	return slices.Concat(given, slices.DeleteFunc(more, func(source loader.Source) bool {
		return slices.ContainsFunc(given, func(known loader.Source) bool {
			path, _ := filepath.Abs(known.Path) // the loader reports a fault
			return path == source.Path
		})
	}))
}
