package cli

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/reportfile"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

// replayOutputs are the files that the flags name. One that is not asked for is nil.
type replayOutputs struct{ page, events, labels *reportfile.File }

// outputs refuses, before a long run, a file that the run must not write.
func (f *replayFlags) outputs(inputs []string, opts replay.Options) (out replayOutputs, err error) {
	if f.export != "" && opts.NoSamples {
		return out, errors.New("--export-labels writes the messages' text, which --no-samples forbids")
	}
	flagOf := map[string]string{}
	for _, output := range []struct {
		flag, name string
		kind       reportfile.Kind
		file       **reportfile.File
	}{
		{"--html", f.html, reportfile.Page, &out.page},
		{"--events", f.events, reportfile.Events, &out.events},
		{"--export-labels", f.export, reportfile.Labels, &out.labels},
	} {
		if output.name == "" {
			continue
		}
		if slices.ContainsFunc(inputs, func(input string) bool { return fspath.Same(input, output.name) }) {
			return out, fmt.Errorf("will not write %s: it is an input", output.name)
		}
		file, err := reportfile.New(git.Project(opts.Skills.Workdir), output.name, output.kind)
		if err != nil {
			return out, err
		}
		if first := flagOf[file.Target()]; first != "" {
			return out, fmt.Errorf("%s and %s both name %s", first, output.flag, output.name)
		}
		flagOf[file.Target()] = output.flag
		*output.file = file
	}
	return out, nil
}

func (o replayOutputs) discard() {
	o.page.Discard()
	o.events.Discard()
	o.labels.Discard()
}

// jsonLines returns a function that writes each value as one line.
func jsonLines[T any](w io.Writer) func(T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return func(value T) error { return encoder.Encode(value) }
}

// labelLines returns a function that writes each text once, and keeps its hash in seen.
func labelLines(w io.Writer, seen map[[sha256.Size]byte]bool) func(replay.Candidate) error {
	write := jsonLines[replay.Candidate](w)
	return func(c replay.Candidate) error {
		key := sha256.Sum256([]byte(c.Text))
		if seen[key] {
			return nil
		}
		seen[key] = true
		return write(c)
	}
}

// suggestCommand returns the command that learns from the exported labels. They hold only what
// fired or came close, so it takes the replayed messages as the background.
func (f *replayFlags) suggestCommand(cmd *cobra.Command, inputs []string) string {
	// Standard input is spent, and suggest would apply the flags of a format to the labels too.
	if slices.Contains(inputs, "-") || f.opts.Format+f.opts.TextField != "" {
		inputs = []string{"MESSAGES"}
	}
	words := []string{"skillcue", "suggest", f.export}
	for _, input := range inputs {
		words = append(words, "--background", input)
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		// A limit has no text to repeat, and a git URL may hold a password.
		if _, isShared := flag.Annotations[sharedFlag]; !isShared || flag.Name == "limit" || flag.Name == "skills-git" {
			return
		}
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.NoOptDefVal != "" {
				words = append(words, "--"+flag.Name+"="+value)
			} else {
				words = append(words, "--"+flag.Name, value)
			}
		}
	})
	return commandLine(words, shellSigns)
}

// shellSigns are those for which a word needs quotes.
const shellSigns = " \t\n'\"\\$`&|;<>()*?[]{}#!~"

// A progressLine rewrites one line of a terminal. A short run never shows it.
type progressLine struct {
	to    *ui.Printer
	last  time.Time
	width int // of what is shown
}

func (l *progressLine) show(p replay.Progress) {
	if time.Since(l.last) < 250*time.Millisecond {
		return
	}
	line := "Replaying: " + phrase.Count(p.Messages, "message")
	if p.TotalBytes > 0 && p.Bytes > 0 {
		line += fmt.Sprintf(", %d%% of the input", 100*p.Bytes/p.TotalBytes)
	}
	l.to.Printf("\r%-*s", l.width, line)
	l.last, l.width = time.Now(), max(l.width, len(line))
}

func (l *progressLine) clear() {
	if l.width > 0 {
		l.to.Printf("\r%*s\r", l.width, "")
	}
}
