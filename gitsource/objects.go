package gitsource

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/skillcue/skillcue/internal/git"
)

// The modes that git records, apart from that of a plain file.
const (
	modeExecutable = "100755"
	modeLink       = "120000"
	modeSubmodule  = "160000"
)

// An entry is one file of a commit.
type entry struct {
	mode, id string
	size     int64
	path     string // as the repository has it, which may be anything
}

// parseEntry reads one record of "git ls-tree -z --long", without its NUL.
func parseEntry(record string) (entry, error) {
	head, path, ok := strings.Cut(record, "\t")
	if f := strings.Fields(head); ok && len(f) == 4 {
		size, err := strconv.ParseInt(f[3], 10, 64)
		if err == nil && size >= 0 || f[0] == modeSubmodule {
			return entry{mode: f[0], id: f[2], size: max(size, 0), path: path}, nil
		}
	}
	return entry{}, fmt.Errorf("git listed %.200q", record)
}

// list stops as soon as a limit is passed: a few nested trees can name billions of files.
func (r remote) list(ctx context.Context, commit string, opts Options) ([]entry, error) {
	var entries []entry
	room := opts.MaxBytes
	err := r.stream(ctx, nil, []string{"ls-tree", "-r", "-z", "--long", commit}, func(out *bufio.Reader) error {
		for {
			record, err := out.ReadString(0)
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			e, err := parseEntry(strings.TrimSuffix(record, "\x00"))
			if err != nil {
				return err
			}
			entries = append(entries, e)
			if len(entries) > opts.MaxFiles {
				return fmt.Errorf("the commit has more than %d files, the limit that Options.MaxFiles raises",
					opts.MaxFiles)
			}
			room -= e.size
			if room < 0 {
				return fmt.Errorf("the commit holds more than %d bytes, the limit that Options.MaxBytes raises",
					opts.MaxBytes)
			}
		}
	})
	return entries, err
}

// read visits the content of each entry, as it was committed. Both checkout and
// archive would apply the filters that the repository's attributes name.
func (r remote) read(ctx context.Context, entries []entry, visit func(entry, io.Reader) error) error {
	var ids bytes.Buffer
	for _, e := range entries {
		ids.WriteString(e.id + "\n")
	}
	return r.stream(ctx, &ids, []string{"cat-file", "--batch", "--buffer"}, func(out *bufio.Reader) error {
		for _, e := range entries {
			if header, _ := out.ReadString('\n'); header != fmt.Sprintf("%s blob %d\n", e.id, e.size) {
				return fmt.Errorf("git cannot read %q", e.path)
			}
			content := &io.LimitedReader{R: out, N: e.size}
			if err := visit(e, content); err != nil {
				return err
			}
			// Skip what visit did not read, and the closing line break.
			if _, err := io.CopyN(io.Discard, out, content.N+1); err != nil {
				return fmt.Errorf("git cannot read %q: %w", e.path, err)
			}
		}
		return nil
	})
}

// stream hands git's output to consume, and ends git if that fails.
func (r remote) stream(ctx context.Context, stdin io.Reader, args []string, consume func(*bufio.Reader) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := git.Command(ctx, r.dir, r.args(args...)...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	if err := consume(bufio.NewReader(out)); err != nil {
		cancel()
		_ = cmd.Wait() // it was killed
		return err
	}
	if err := cmd.Wait(); err != nil {
		return fmt.Errorf("git: %w: %s", err, r.src.redact(stderr.String()))
	}
	return nil
}
