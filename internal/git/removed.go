package git

import (
	"context"
	"path"
	"strings"
)

// A Removal says what became of a file or a folder.
type Removal struct {
	Commit string // "" for a change that is only staged
	To     string // its new path; "" if it was deleted
}

// Removals returns the latest removal of each of the slash-separated paths, among the staged
// changes and the last 1,000 commits of the repository at root. Where git cannot say, there is none.
func Removals(ctx context.Context, root string, paths []string) map[string]Removal {
	if len(paths) == 0 || !IsRoot(root) {
		return nil
	}
	// Unlike "git log", these commands run no program that the repository's settings name.
	query := "HEAD\n^HEAD~1000\n--\n" + strings.Join(paths, "\n") + "\n"
	commits, _ := offline(ctx, root, query, "--literal-pathspecs", "rev-list", "--ignore-missing", "--stdin")
	const format = " -r -z --name-status --diff-filter=DR "
	out, _ := offline(ctx, root, "", strings.Fields("diff-index --cached -M"+format+"HEAD --")...)
	if commits != "" {
		committed, err := offline(ctx, root, commits, strings.Fields("diff-tree --stdin -M"+format)...)
		if err != nil { // a partial clone lacks the old contents, which exact renames do not need
			committed, _ = offline(ctx, root, commits, strings.Fields("diff-tree --stdin -M100%"+format)...)
		}
		out += committed
	}
	return parseRemovals(out)
}

// offline runs git with no transport, so that a partial clone fetches nothing.
func offline(ctx context.Context, dir, input string, args ...string) (string, error) {
	cmd := Command(ctx, dir, args...)
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=")
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	return string(out), err
}

// parseRemovals reads a list of changes, newest first.
func parseRemovals(out string) map[string]Removal {
	removals, commit := map[string]Removal{}, ""
	for fields := strings.Split(out, "\x00"); len(fields) > 2; {
		from, to := fields[1], ""
		switch fields[0][0] {
		case 'D':
			fields = fields[2:]
		case 'R':
			to, fields = fields[2], fields[3:]
		default:
			commit, fields = fields[0], fields[1:]
			continue
		}
		for at := from; at != "."; at = path.Dir(at) {
			// A folder went where a file of it went, if the rest of that file's path is the same.
			folder, isSame := strings.CutSuffix(to, from[len(at):])
			known, isKnown := removals[at]
			if isSame && (!isKnown || known == Removal{Commit: commit}) {
				removals[at] = Removal{commit, folder}
			} else if !isKnown {
				removals[at] = Removal{Commit: commit}
			}
		}
	}
	return removals
}
