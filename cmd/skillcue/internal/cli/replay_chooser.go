package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"

	"github.com/skillcue/skillcue/internal/lineproc"
	"github.com/skillcue/skillcue/internal/words"
	"github.com/skillcue/skillcue/replay"
)

// A chooserProgram is the user's --chooser. It starts at the first question.
type chooserProgram struct{ *lineproc.Process }

func newChooser(command string) (chooserProgram, error) {
	argv := words.Split(command)
	if len(argv) == 0 {
		return chooserProgram{}, errors.New("--chooser names no program")
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return chooserProgram{}, fmt.Errorf("cannot start the chooser: %w", err)
	}
	return chooserProgram{lineproc.New(command, lineproc.Options{})}, nil
}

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
