package cli

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/report"
	"github.com/skillcue/skillcue/cmd/skillcue/internal/ui"
	"github.com/skillcue/skillcue/internal/phrase"
	"github.com/skillcue/skillcue/replay"
)

// checkOutputs refuses, before a long run, a file that has no folder or would replace an input.
func (f *replayFlags) checkOutputs(inputs []string, noSamples bool) error {
	if _, err := os.Lstat(f.export); err == nil {
		return fmt.Errorf("will not write %s: it exists, and may hold someone's labels; name a new file", f.export)
	}
	if f.export != "" && noSamples {
		return errors.New("--export-labels writes the messages' text, which --no-samples forbids")
	}
	flagOf := map[string]string{}
	for i, output := range []string{f.html, f.events, f.export} {
		if output == "" {
			continue
		}
		flag := []string{"--html", "--events", "--export-labels"}[i]
		if first := flagOf[filepath.Clean(output)]; first != "" {
			return fmt.Errorf("%s and %s both name %s", first, flag, output)
		}
		flagOf[filepath.Clean(output)] = flag
		if dir, err := os.Stat(filepath.Dir(output)); err != nil || !dir.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", output, filepath.Dir(output))
		}
		existing, _ := os.Stat(output) // nil if it is new
		if existing != nil && existing.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder", output)
		}
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
				return fmt.Errorf("will not write %s: it is an input", output)
			}
		}
	}
	return nil
}

func writeHTML(path string, r *replay.Report, opts report.Options) error {
	var page bytes.Buffer
	if err := report.HTML(&page, r, opts); err != nil {
		return err
	}
	return os.WriteFile(path, page.Bytes(), 0o666)
}

// An eventFile is created at the first fire, so that a run that cannot start leaves an older one alone.
type eventFile struct {
	path    string
	file    *os.File
	buffer  *bufio.Writer
	encoder *json.Encoder
}

func (e *eventFile) write(fire replay.Fire) (err error) {
	if e.file == nil {
		e.file, err = os.Create(e.path)
		if err != nil {
			return err
		}
		e.buffer = bufio.NewWriter(e.file)
		e.encoder = json.NewEncoder(e.buffer)
		e.encoder.SetEscapeHTML(false)
	}
	return e.encoder.Encode(fire)
}

func (e *eventFile) close(succeeded bool) error {
	switch {
	case e.file != nil:
		return errors.Join(e.buffer.Flush(), e.file.Close())
	case succeeded:
		return os.WriteFile(e.path, nil, 0o666)
	}
	return nil
}

// A labelFile collects each text once, and is written only after a whole run.
type labelFile struct {
	lines bytes.Buffer
	seen  map[[sha256.Size]byte]bool
}

func (l *labelFile) add(c replay.Candidate) error {
	key := sha256.Sum256([]byte(c.Text))
	if l.seen[key] {
		return nil
	}
	if l.seen == nil {
		l.seen = map[[sha256.Size]byte]bool{}
	}
	l.seen[key] = true
	encoder := json.NewEncoder(&l.lines)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(c)
}

func (l *labelFile) create(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = l.lines.WriteTo(file)
	return errors.Join(err, file.Close())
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
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'\"\\$`&|;<>()*?[]{}#!~") {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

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
