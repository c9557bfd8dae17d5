package transcript

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// entry is one step of an input: a file to read, a folder of SDK events, or a notice.
type entry struct {
	path   string
	size   int64    // as stored; -1 for a pipe
	named  bool     // by the caller, and so always read
	events []string // the files of a folder of OpenHands SDK events, in order
	notice *Event   // Passed or Bad, in place of reading
}

// list returns the entries of one input. A folder is walked by name, depth first.
func list(ctx context.Context, input string) ([]entry, error) {
	if input == "-" {
		return []entry{{path: input, size: -1, named: true}}, nil
	}
	info, err := os.Stat(input)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", input, bare(err))
	case info.IsDir():
		entries := walk(ctx, nil, input)
		return entries, ctx.Err()
	case info.Mode().IsRegular():
		return []entry{{path: input, size: info.Size(), named: true}}, nil
	}
	return []entry{{path: input, size: -1, named: true}}, nil
}

// sdkState is the file beside a folder of OpenHands SDK events.
const sdkState = "base_state.json"

var eventFile = lazy.Regexp(`^event-(\d+)-.*\.json(\.gz)?$`)

func walk(ctx context.Context, entries []entry, dir string) []entry {
	note := func(kind Kind, path, cause string) {
		entries = append(entries, entry{notice: &Event{Kind: kind, File: path, Cause: cause}})
	}
	children, err := os.ReadDir(dir)
	if err != nil {
		note(Bad, dir, reason(err))
	}
	if only := transcriptsAmong(dir, children); only != nil {
		count := len(children)
		children = slices.DeleteFunc(children, func(c fs.DirEntry) bool { return !slices.Contains(only, c.Name()) })
		if len(children) < count && only[0] != copilotEvents {
			const why = " is read; the rest repeats it, or holds no messages"
			note(Passed, dir, "in this folder of an agent, only "+only[0]+why)
		}
	}
	// A session's file comes before the folder of its sub-agents, which may copy from it.
	slices.SortFunc(children, func(a, b fs.DirEntry) int { return strings.Compare(a.Name()+"/", b.Name()+"/") })
	events := entry{path: dir}
	for _, child := range children {
		if ctx.Err() != nil {
			break
		}
		name := child.Name()
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		switch {
		case err != nil:
			note(Passed, path, reason(err))
		case info.IsDir() && !child.IsDir():
			note(Passed, path, "it is a link to a folder, which is read only if named")
		case info.IsDir() && (name == ".git" || name == "node_modules" || name == "tool-results"):
			// Claude Code keeps tools' output in tool-results, in any format at all.
			note(Passed, path, "a folder of this name is read only if named")
		case info.IsDir():
			entries = walk(ctx, entries, path)
		case !info.Mode().IsRegular():
			note(Passed, path, "it is not a regular file")
		case name == sdkState:
			note(Passed, path, "it holds the settings of an OpenHands conversation")
		case eventFile().MatchString(name):
			events.events = append(events.events, path)
			events.size += info.Size()
		default:
			entries = append(entries, entry{path: path, size: info.Size()})
		}
	}
	if events.events == nil {
		return entries
	}
	slices.SortStableFunc(events.events, func(a, b string) int { return eventNumber(a) - eventNumber(b) })
	return append(entries, events)
}

const copilotEvents = "events.jsonl"

// transcriptsAmong returns the names that hold the transcripts, if dir is a folder that an
// agent keeps. Its other files, such as history.jsonl, would count a message again.
func transcriptsAmong(dir string, children []fs.DirEntry) []string {
	has := func(name string) bool {
		return slices.ContainsFunc(children, func(c fs.DirEntry) bool { return c.Name() == name })
	}
	for _, f := range formats() {
		for _, folder := range f.folders {
			isSigned := filepath.Base(dir) == folder.signs[0] || slices.ContainsFunc(folder.signs, has)
			if isSigned && has(folder.transcripts[0]) {
				return folder.transcripts
			}
		}
	}
	return nil
}

func eventNumber(path string) int {
	n, _ := strconv.Atoi(eventFile().FindStringSubmatch(filepath.Base(path))[1])
	return n
}

// bare strips the operation and path from a file error.
func bare(err error) error {
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		return path.Err
	}
	return err
}

func reason(err error) string { return bare(err).Error() }
