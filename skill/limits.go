package skill

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Limits bound the work that files and messages can cause. A zero field takes its default.
type Limits struct {
	FileBytes        int // one skill file; 4 MiB, or the profile's own limit
	FrontMatterBytes int // front matter, aliases expanded; 256 KiB
	Nesting          int // depth of front matter; 64
	Skills           int // files in all; 100,000
	TotalBytes       int // their bytes in all; 1 GiB
	Depth            int // folders below a skills folder; 16
	GlobBytes        int // one glob; 1,024
	BraceExpansions  int // alternatives of one glob; 1,024
	MessageBytes     int // a message, arguments, or a line of the protocol or a transcript; 64 MiB
	CommandSeconds   int // one inline command; 10
	CommandBytes     int // its output; 50 KiB

	// These bound the memory that patterns, such as globs, take once compiled.
	CompiledBytes      int // those of one file; 8 MiB
	TotalCompiledBytes int // those of one load; 64 MiB
}

type limit struct {
	name     string
	value    *int
	fallback int
}

func (l *Limits) table() []limit {
	return []limit{
		{"file-bytes", &l.FileBytes, 4 << 20},
		{"front-matter-bytes", &l.FrontMatterBytes, 256 << 10},
		{"nesting", &l.Nesting, 64},
		{"skills", &l.Skills, 100_000},
		{"total-bytes", &l.TotalBytes, 1 << 30},
		{"depth", &l.Depth, 16},
		{"glob-bytes", &l.GlobBytes, 1024},
		{"brace-expansions", &l.BraceExpansions, 1024},
		{"compiled-bytes", &l.CompiledBytes, 8 << 20},
		{"total-compiled-bytes", &l.TotalCompiledBytes, 64 << 20},
		{"message-bytes", &l.MessageBytes, 64 << 20},
		{"command-seconds", &l.CommandSeconds, 10},
		{"command-bytes", &l.CommandBytes, 50 << 10},
	}
}

// WithDefaults returns l with each zero field set to its default. A field may be
// [math.MaxInt] for no limit: it is lowered to where sums of limits cannot overflow.
func (l Limits) WithDefaults() Limits {
	for _, entry := range l.table() {
		*entry.value = cmp.Or(min(max(*entry.value, 0), math.MaxInt/2), entry.fallback)
	}
	return l
}

// CommandTime returns CommandSeconds as a duration.
func (l Limits) CommandTime() time.Duration {
	return time.Duration(min(l.CommandSeconds, math.MaxInt32)) * time.Second
}

// Set takes "NAME=NUMBER", where NAME is a field in lower case with hyphens, such
// as "file-bytes=8000000".
func (l *Limits) Set(setting string) error {
	name, number, _ := strings.Cut(setting, "=")
	var names []string
	for _, entry := range l.table() {
		if entry.name != name {
			names = append(names, entry.name)
			continue
		}
		// 32 bits keep limit+1 and the like from overflowing.
		n, err := strconv.ParseInt(number, 10, 32)
		if err != nil || n <= 0 {
			return fmt.Errorf("limit %s needs a whole number from 1 to 2147483647, not %q", name, number)
		}
		*entry.value = int(n)
		return nil
	}
	return fmt.Errorf("unknown limit %q: the limits are %s", name, strings.Join(names, ", "))
}

// Raise returns the remedy for input past the limit of that name, as [Limits.Set] spells it.
func Raise(name string) string {
	field := ""
	for word := range strings.SplitSeq(name, "-") {
		field += strings.ToUpper(word[:min(1, len(word))]) + word[min(1, len(word)):]
	}
	return fmt.Sprintf("raise it with --limit %s=N (Limits.%s in Go)", name, field)
}
