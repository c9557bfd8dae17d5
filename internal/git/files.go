package git

import (
	"context"
	"strings"

	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/internal/vfs"
)

// Ask is [Run], done once for all who read through files. Git knows nothing of the changes laid over them.
func Ask(ctx context.Context, files *vfs.FS, dir string, args ...string) ([]byte, error) {
	type question struct{ dir, args string }
	key := question{dir, strings.Join(args, "\x00")}
	return memo.Do(files.Lasting(), key, func() ([]byte, error) { return Run(ctx, dir, args...) })
}

// Files returns the files below dir that git does not ignore, from there and with slashes. They include those
// that were laid over the disk. A tracked file is listed even if it is gone.
func Files(ctx context.Context, files *vfs.FS, dir string) ([]string, error) {
	out, err := Ask(ctx, files, dir, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	names := strings.Split(string(out), "\x00")
	names = names[:len(names)-1]
	// Git refuses a path below a link that is still on the disk. All then count as not ignored.
	type ignoredKey struct{}
	written := files.Written()
	ignored, _ := memo.Do(files.Current(), ignoredKey{}, func() (map[string]Rule, error) {
		return Ignored(ctx, written)
	})
	for _, path := range written {
		if name, inside := fspath.Rel(files.Real(dir), path); inside && ignored[path] == (Rule{}) {
			names = append(names, name)
		}
	}
	return names, nil
}
