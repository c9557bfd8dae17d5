package reportfile

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/replay"
)

// A Kind is a sort of report. A report replaces only one of its own kind.
type Kind struct {
	// isEarlier recognises what any release wrote. If it is nil, no file is replaced, not even an empty one.
	isEarlier func(io.Reader) bool
	refusal   string
	isPrivate bool
}

// The kinds. All but a baseline come from people's conversations, and so are for their owner alone.
var (
	Page     = Kind{isEarlier: isPage, refusal: "it is not a page that --html wrote", isPrivate: true}
	Events   = Kind{isEarlier: isEvents, refusal: "it is not a list that --events wrote", isPrivate: true}
	Labels   = Kind{refusal: "it exists, and may hold someone's labels", isPrivate: true}
	Baseline = Kind{isEarlier: isBaseline, refusal: "it is not a baseline"}
)

func isPage(r io.Reader) bool {
	head, _ := io.ReadAll(io.LimitReader(r, 1024)) // what cannot be read is no page
	return strings.HasPrefix(string(head), "<!doctype html>") &&
		strings.Contains(string(head), "\n<title>Skill replay: ")
}

// isEvents reads to the end, since someone may have added lines or fields of their own.
func isEvents(r io.Reader) bool {
	decoder := json.NewDecoder(r)
	decoder.DisallowUnknownFields()
	for {
		var fire replay.Fire
		if err := decoder.Decode(&fire); err != nil || fire.Cause == "" {
			return errors.Is(err, io.EOF)
		}
	}
}

func isBaseline(r io.Reader) bool {
	var baseline struct {
		Fingerprints []string `json:"fingerprints"`
	}
	decoder := json.NewDecoder(text.NewReader(r))
	return decoder.Decode(&baseline) == nil && baseline.Fingerprints != nil && !decoder.More()
}
