package loader

import (
	"github.com/skillcue/skillcue/loader/forgiving"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/skill"
)

// A Layout is one agent's way to find and read skills.
type Layout struct {
	Passes []Pass // in order of precedence
	Clash  Clash
	// LinksCountOnce loads a file once, however many links lead to it.
	LinksCountOnce bool
	// Confine says that the agent is itself confined, so a refusal is no departure from it.
	// A load is confined whatever this holds: see [Config.Unconfined].
	Confine bool
	// FileBytes, if not zero, is the agent's own limit on one file.
	FileBytes int
	// Settle, if set, has the last word on the files that have loaded so far, given in
	// order of precedence. It may sort found in place, change a skill, or keep a file
	// from loading. It is called once for the load, and once for each sub-folder that
	// a touch searches. earlier is then the load's files, which it must not change.
	Settle func(found, earlier []*parse.File)
}

// A Pass looks in each of its places at each of its levels, level by level.
type Pass struct {
	Levels         []Level
	OutermostFirst bool // takes the folders of Levels in reverse
	Places         []Place
	Order          Order // sorts what the whole pass found
	// Only, if set, is asked about each folder of Levels, by its path.
	Only func(folder string) bool
	// Live marks a pass over instruction files that the agent reads again for each request; see [Set.Reread].
	Live bool

	exceptByGit func(folder string) bool
}

// A Level stands for zero or more folders.
type Level int

// The levels.
const (
	Managed       Level = iota // the enterprise skills folder itself
	ManagedRoot                // the folder that holds it, for one agent; see Place.Path for others
	Home                       // the user's home folder
	Workdir                    // the working folder
	GitRoot                    // the nearest folder with a .git entry, if that is another
	Parents                    // each folder above the working folder, up to the repository root
	ParentsToHome              // as Parents; with no repository, up to home or the top
	Ancestors                  // every folder above the working folder
	Workspaces                 // the further workspaces
	Extras                     // each extra skills folder itself
	Subfolders                 // every folder below the working folder, searched at load
	Touched                    // the same folders, each searched when a path in it is touched
	Beside                     // with Touched: the project's folders beside the working folder are listed too
	Plugins                    // each folder of Config.Plugins itself
)

// A Place is a folder or a file within a level.
type Place struct {
	// Path is slash-separated, and "" is the level's folder. It may be absolute, for
	// a folder that settings name. The level still decides where links may lead.
	Path   string
	Else   string // searched instead when Path is no folder
	Find   Finder
	Read   Reader
	Format skill.Format // of the files that are not a SKILL.md; Plain if empty
	Order  Order
	// LastWins lets a later file take the place of an earlier one with the same
	// name in its group of [ByGroup].
	LastWins bool
	Base     Base
	Role     Role
	Ignore   Ignore // for Subfolders and Touched
	// NamedByProject marks a place of the user's whose file names the project's settings
	// chose. A confined load reads only the Markdown files directly in it.
	NamedByProject bool
}

// A Finder lists the files of a place, by [Search.Add] or [Search.In]. [Walk] and
// [OneFile] serve most agents. A finder may be called from many goroutines at once.
type Finder interface {
	Find(*Search)
}

// A NameFinder is a finder that looks for a few names in a folder. It can use [Search.Wanted],
// and a touch searches only the folders with an entry that it wants.
type NameFinder interface {
	Finder
	Wants(name string) bool
}

// A Reader makes a skill of a file. It may be called from many goroutines at once.
// It also gets the files that already cannot load, with no data, so that it can name them.
type Reader interface {
	Read(*parse.File)
}

// ReaderFunc makes a [Reader] of a function.
type ReaderFunc func(*parse.File)

// Read calls read.
func (read ReaderFunc) Read(f *parse.File) { read(f) }

// Forgiving reads every tool's files as their authors meant them: key by key,
// taking the text as typed wherever it is not the YAML that the key needs.
type Forgiving struct{}

// Read makes Forgiving a [Reader].
func (Forgiving) Read(f *parse.File) { forgiving.Read(f) }

// An Order sorts skills. Every order is stable.
type Order int

// The orders.
const (
	ByPath   Order = iota // as found: by path segment, each by code point
	ByGroup               // always-on single files, other single files, then SKILL.md folders
	ByLocale              // by name, as JavaScript's localeCompare does
	ByTitle               // by lower-cased title
)

// A Base says what a place's globs are relative to.
type Base int

// The bases.
const (
	AtWorkdir        Base = iota // the working folder
	AtLevel                      // a project level's own folder, else the working folder
	AtLevelOrProject             // a project level's own folder, else the repository root
)

// A Role lets one place stand in for another.
type Role int

// The roles.
const (
	Ordinary  Role = iota
	Preferred      // if it loads a file, no later Fallback is read
	Fallback
)

// Ignore says which sub-folders' files are passed over.
type Ignore int

// The ways to ignore.
const (
	IgnoreNothing   Ignore = iota
	IgnoreGitFolder        // all in a folder that git ignores
	IgnoreGitFile          // files that git ignores; with no git, hidden folders and node_modules
)

// A Clash says what happens when two skills have one name.
type Clash int

// The rules for clashes.
const (
	FirstWins Clash = iota
	// FirstWinsOrRename is FirstWins, but an instruction file takes the name NAME:FOLDER,
	// and within one place the file that lies highest wins.
	FirstWinsOrRename
	// FirstVisibleWins keeps a later skill for as long as the model cannot see the earlier ones.
	FirstVisibleWins
	KeepTwins
)
