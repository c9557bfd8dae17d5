package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"time"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/lineproc"
)

// probe asks as little as a request can. Any JSON object is a sign of life.
const probe = `{"op":"close"}`

var (
	errNotJSON = errors.New("the reply is not a JSON object in UTF-8")
	errNoReply = errors.New("no reply")
)

// unknownOp matches the reply to an op that the implementation does not have.
var unknownOp = objectPattern{"error": objectPattern{"code": scalarPattern{"unknown-op"}}}

type verdict struct {
	outcome Outcome
	message string
}

// A player holds the state of one run.
type player struct {
	impl     Implementation
	portable bool
	timeout  time.Duration
	answered bool // the implementation has given a reply, right or wrong
}

// play returns an error only for what would fail every other case as well.
func (p *player) play(ctx context.Context, c Case) (verdict, error) {
	t, err := newTree()
	if err != nil {
		return verdict{}, fmt.Errorf("cannot make a temporary folder: %w", err)
	}
	defer t.remove()
	if err := t.setUp(ctx, c); err != nil {
		return verdict{BrokenCase, fmt.Sprintf("setting up: %v", err)}, nil
	}
	for i, s := range c.steps {
		where := fmt.Sprintf("step %d (%s)", i, s.op)
		if s.request == nil {
			if err := t.write(s.files); err != nil {
				return verdict{BrokenCase, fmt.Sprintf("%s: %v", where, err)}, nil
			}
			continue
		}
		reply, err := p.ask(ctx, t.expand(s.request))
		if err != nil {
			return verdict{outcomeOf(err), fmt.Sprintf("%s: %v", where, err)}, p.checkAlive(ctx, err)
		}
		if m := p.want(s).match(t.abstract(reply)); m != nil {
			if c.Level != "" && unknownOp.match(reply) == nil {
				return verdict{Unsupported, where + ": the implementation does not have this op"}, nil
			}
			message := fmt.Sprintf("%s: %s", where, m)
			if refusal := reply["error"]; refusal != nil {
				message += "; the reply's error: " + show(refusal)
			}
			return verdict{WrongAnswer, message}, nil
		}
	}
	return verdict{outcome: Pass}, nil
}

func (p *player) want(s step) objectPattern {
	if !p.portable {
		return s.want
	}
	want := maps.Clone(s.want)
	delete(want, "diagnostics")
	return want
}

func (p *player) ask(ctx context.Context, request []byte) (map[string]any, error) {
	ctx, cancel := context.WithTimeout(ctx, p.timeout)
	defer cancel()
	line, err := p.impl.Ask(ctx, request)
	if err != nil && ctx.Err() != nil && !errors.Is(err, lineproc.ErrStart) && !errors.Is(err, lineproc.ErrCrash) {
		return nil, fmt.Errorf("%w within %s (flush each reply, or raise --timeout or Runner.Timeout): %w",
			errNoReply, p.timeout, err)
	}
	if err != nil {
		return nil, err
	}
	reply, err := decodeReply(line)
	p.answered = p.answered || err == nil
	return reply, err
}

// checkAlive tells a failure of one case from an implementation that cannot answer
// anything, such as an interpreter that starts and does not find its script.
func (p *player) checkAlive(ctx context.Context, failure error) error {
	if errors.Is(failure, lineproc.ErrStart) {
		return failure
	}
	if p.answered {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if _, err := p.ask(ctx, []byte(probe)); err != nil {
		return fmt.Errorf("the implementation answers no request: %w", failure)
	}
	return nil
}

func outcomeOf(err error) Outcome {
	switch {
	case errors.Is(err, errNoReply):
		return Hang
	case errors.Is(err, errNotJSON), errors.Is(err, lineproc.ErrFraming):
		return WrongAnswer
	default:
		return Crash
	}
}

func decodeReply(line []byte) (map[string]any, error) {
	line = bytes.TrimPrefix(line, []byte("\ufeff")) // some runtimes begin their output with one
	var reply map[string]any
	if !utf8.Valid(line) || json.Unmarshal(line, &reply) != nil || reply == nil {
		return nil, fmt.Errorf("%w: %.200q", errNotJSON, line)
	}
	return reply, nil
}
