package codex

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/plugin"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/profiles"
)

// An installedPlugin is an enabled plugin in Codex's cache.
type installedPlugin struct {
	owner
	marketplace string   // the folder of the cache that holds it
	skills      []string // its skills folders
}

// installedPlugins takes the highest version of each enabled plugin. One with no manifest does not load.
func installedPlugins(setup *profiles.Setup, home parse.Node, c config) (all []installedPlugin) {
	for _, id := range slices.Sorted(maps.Keys(c.Plugins)) {
		name, marketplace, ok := strings.Cut(id, "@")
		cache := home.Join("plugins/cache/" + marketplace)
		versions := reading.Folders(cache.Join(name))
		if !ok || len(versions) == 0 || !reading.ValueOr(c.Plugins[id].Enabled, true) {
			continue
		}
		folder := cache.Join(name + "/" + slices.MaxFunc(versions, compareVersions))
		manifest, err := plugin.ReadManifest(folder, "plugin.json")
		if !strings.Contains(manifest.Schema, "agent-plugins.org") {
			manifest, err = plugin.ReadManifest(folder, manifestFiles...)
		}
		if manifest.File == nil {
			manifest.File, err = folder.Join(manifestFiles[0]), fs.ErrNotExist
		}
		if err == nil && manifest.Rel != "plugin.json" {
			err = checkTypes(manifest.File)
		}
		if err != nil {
			setup.Refuse(manifest.File, err, "Codex does not load the plugin "+id)
			continue
		}
		all = append(all, installedPlugin{ownerFrom(manifest, folder), cache.Real(), skillsFolders(manifest, folder)})
	}
	return all
}

// checkTypes refuses a manifest that gives a key of no bearing on skills the wrong type.
// Such a manifest still names the skills below it.
func checkTypes(manifest parse.Node) error {
	var typed struct {
		Version, Description string
		Keywords             []string
		Interface            struct{}
	}
	data, _ := manifest.ReadFile() // the caller has read it
	return reading.JSON(data, &typed)
}

// skillsFolders returns the manifest's paths that start with "./", or else the usual folder.
func skillsFolders(manifest plugin.Manifest, folder parse.Node) (paths []string) {
	for _, written := range manifest.Skills {
		if strings.HasPrefix(written, "./") && written != "./" && filepath.IsLocal(written) {
			paths = append(paths, folder.Join(written).Path())
		}
	}
	if paths == nil {
		return []string{folder.Join("skills").Path()}
	}
	return paths
}

// compareVersions orders two semantic versions by their numbers, with a pre-release
// before its release. Any other pair is ordered as text.
func compareVersions(a, b string) int {
	numbersA, numbersB := versionNumbers(a), versionNumbers(b)
	if numbersA == nil || numbersB == nil {
		return strings.Compare(a, b)
	}
	return cmp.Or(slices.Compare(numbersA, numbersB), strings.Compare(a, b))
}

// versionNumbers returns the three numbers, and a fourth that is 0 for a pre-release.
func versionNumbers(version string) []int {
	version, _, _ = strings.Cut(version, "+")
	core, _, isPreRelease := strings.Cut(version, "-")
	var numbers []int
	for part := range strings.SplitSeq(core, ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	switch {
	case len(numbers) != 3:
		return nil
	case isPreRelease:
		return append(numbers, 0)
	}
	return append(numbers, 1)
}

// An owner is the plugin whose manifest stands in or above a folder. The zero value is none.
type owner struct {
	name, folder string
	// portable is set where the manifest is a plugin.json at the plugin's top.
	portable bool
}

// ownerOf returns the nearest plugin with a valid manifest, from a skill's real folder upwards.
func (l *load) ownerOf(folder parse.Node) owner {
	for _, above := range upwards(folder) {
		known, ok := l.manifests.Load(above.Path())
		if !ok {
			known = readOwner(above)
			l.manifests.Store(above.Path(), known)
		}
		if found := known.(owner); found.name != "" {
			return found
		}
	}
	return owner{}
}

var manifestFiles = []string{".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"}

func readOwner(folder parse.Node) owner {
	manifest, err := plugin.ReadManifest(folder, manifestFiles...)
	if err != nil || manifest.File == nil {
		return owner{}
	}
	return ownerFrom(manifest, folder)
}

func ownerFrom(manifest plugin.Manifest, folder parse.Node) owner {
	return owner{
		name:     cmp.Or(strings.TrimSpace(manifest.Name), filepath.Base(folder.Path())),
		folder:   folder.Real(),
		portable: filepath.Dir(manifest.File.Path()) == folder.Path(),
	}
}
