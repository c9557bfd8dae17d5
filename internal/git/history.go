package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A Commit is one change of a history.
type Commit struct {
	ID, Subject string
	// Paths are slash-separated, and start at the repository's root. A renamed file has both of its own.
	Paths []string
}

// History gives take the last n commits of HEAD that are not merges, the newest first. It fetches nothing.
//
// A shallow clone lacks the parents of its oldest commits, which then seem to add every file.
// History leaves those out, and reports that with isCut.
func History(ctx context.Context, root string, n int, take func(Commit) error) (isCut bool, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// The flags overrule each setting that changes the output or runs a program.
	cmd := Command(ctx, root, "log", "--no-merges", "--max-count="+strconv.Itoa(n), "--format=%x00%H %P%x00%s", "-z",
		"--name-only", "--no-renames", "--root", "--ignore-submodules=none", "-O"+os.DevNull, "--encoding=UTF-8",
		"--no-show-signature", "--no-color", "--ignore-missing", "HEAD", "--")
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=", "GIT_FLUSH=0")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err != nil {
		return false, err
	}
	if err := cmd.Start(); err != nil {
		return false, err
	}
	log := bufio.NewReader(out)
	// The end of the output reads as empty fields. Wait tells whether it came too soon.
	next := func() string {
		field, _ := log.ReadString(0)
		return strings.TrimSuffix(field, "\x00")
	}
	next() // an empty field stands before each commit
	for ids := next(); ids != ""; ids = next() {
		id, parents, _ := strings.Cut(ids, " ")
		c := Commit{ID: id, Subject: next()}
		for path := strings.TrimPrefix(next(), "\n"); path != ""; path = next() {
			c.Paths = append(c.Paths, path)
		}
		if parents == "" && !isFirstCommit(ctx, root, id) {
			isCut = true
		} else if err := take(c); err != nil {
			cancel()
			_ = cmd.Wait() // it was just stopped
			return false, err
		}
	}
	if err := cmd.Wait(); err != nil {
		return false, fmt.Errorf("git log: %w: %s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return isCut, nil
}

// isFirstCommit reads the commit's own object, which names a parent even if the clone lacks it.
func isFirstCommit(ctx context.Context, root, id string) bool {
	object, err := offline(ctx, root, "", "cat-file", "commit", id)
	header, _, _ := strings.Cut(object, "\n\n")
	return err == nil && !strings.Contains(header, "\nparent ")
}
