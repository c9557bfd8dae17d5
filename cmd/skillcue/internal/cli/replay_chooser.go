package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/skillcue/skillcue/cmd/skillcue/internal/chooser"
	"github.com/skillcue/skillcue/internal/lineproc"
	"github.com/skillcue/skillcue/internal/words"
	"github.com/skillcue/skillcue/replay"
	"github.com/spf13/cobra"
)

type chooserFlags struct {
	program, url, model string
	fields              []string
	workers             int
	noCache             bool
}

func (f *chooserFlags) add(cmd *cobra.Command, opts *replay.Options) {
	flags := cmd.Flags()
	flags.StringVar(&f.url, "chooser-url", "",
		"ask a model at this OpenAI-compatible `URL` which skills it would choose, with OPENAI_API_KEY")
	flags.StringVar(&f.model, "chooser-model", "", "the `NAME` of that model")
	flags.StringArrayVar(&f.fields, "chooser-field", nil,
		"add `NAME=VALUE` to each request, such as reasoning_effort=none; repeatable")
	flags.IntVar(&f.workers, "chooser-workers", 4, "make `N` calls to it at once")
	flags.BoolVar(&f.noCache, "no-chooser-cache", false, "neither use nor keep its earlier answers")
	flags.StringVar(&f.program, "chooser", "", "ask the program `CMD` instead")
	flags.IntVar(&opts.ChooserCalls, "chooser-calls", 1000, "call the chooser at most `N` times")
	flags.DurationVar(&opts.ChooserTimeout, "chooser-timeout", 30*time.Second,
		"the `TIME` that the chooser has for each answer")
	cmd.MarkFlagsMutuallyExclusive("chooser", "chooser-url")
	cmd.MarkFlagsRequiredTogether("chooser-url", "chooser-model")
}

// startChooser puts the chooser that the flags name, if any, in opts.
func (f *chooserFlags) startChooser(ctx context.Context, opts *replay.Options) (stop func(), err error) {
	switch {
	case opts.ChooserCalls <= 0 || opts.ChooserTimeout <= 0 || f.workers <= 0:
		return nil, errors.New("--chooser-calls, --chooser-timeout and --chooser-workers must be above 0")
	case f.url == "" && f.fields != nil:
		return nil, errors.New("--chooser-field needs --chooser-url")
	case f.url != "":
		key := strings.TrimSpace(os.Getenv("OPENAI_API_KEY"))
		endpoint := &chooser.Endpoint{URL: f.url, Model: f.model, Key: key, Fields: f.fields}
		if dir, err := os.UserCacheDir(); err == nil && !f.noCache {
			endpoint.CacheDir = filepath.Join(dir, "skillcue", "chooser")
		}
		opts.Chooser, opts.ChooserWorkers = endpoint.Choose, f.workers
		return func() {}, endpoint.Check()
	case f.program == "":
		return func() {}, nil
	}
	argv := words.Split(f.program)
	if len(argv) == 0 {
		return nil, errors.New("--chooser names no program")
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return nil, fmt.Errorf("cannot start the chooser: %w", err)
	}
	program := chooserProgram{lineproc.New(f.program, lineproc.Options{})}
	opts.Chooser = program.choose
	// A signal must end it even while the replay waits for standard input.
	stopWatching := context.AfterFunc(ctx, program.Close)
	return func() {
		stopWatching()
		program.Close()
	}, nil
}

// A chooserProgram is the user's --chooser. It starts at the first question.
type chooserProgram struct{ *lineproc.Process }

func (c chooserProgram) choose(ctx context.Context, q replay.Question) ([]string, error) {
	request, err := json.Marshal(q)
	if err != nil {
		return nil, err
	}
	line, err := c.Ask(ctx, request)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Skills []string `json:"skills"`
		Error  string   `json:"error"`
	}
	if bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")) {
		err = json.Unmarshal(line, &answer.Skills)
	} else {
		err = json.Unmarshal(line, &answer)
	}
	switch {
	case answer.Error != "":
		return nil, errors.New(answer.Error)
	case err != nil || answer.Skills == nil:
		c.Close() // its real answer may yet come, and would be taken for the next
		return nil, fmt.Errorf(`the answer %.80q is not {"skills": [NAMES]}`, line)
	}
	return answer.Skills, nil
}
