package replay

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/replay/transcript"
	"github.com/skillcue/skillcue/trigger"
)

// A Sample is an excerpt of a message around a match, a touched path, or a held call.
// With nothing to highlight, After is the start of the message. An ellipsis marks a cut.
type Sample struct {
	File   string        `json:"file"`
	Line   int           `json:"line"`
	Before string        `json:"before,omitempty"`
	Match  string        `json:"match,omitempty"`
	After  string        `json:"after,omitempty"`
	Place  trigger.Place `json:"place,omitempty"`
	// Judgement is "right" or "wrong" on a gained or lost fire whose message has a label.
	Judgement string `json:"judgement,omitempty"`
}

// contextBytes is how much of a message a sample keeps on each side of the match.
const contextBytes = 120

// A sampler cuts samples, and says how many of a sort to keep.
type sampler struct {
	most int // 0 keeps no text at all
}

// cut copies the excerpt, so that it does not keep a large message alive.
func (s sampler) cut(e *transcript.Event, span trigger.Span, place trigger.Place) Sample {
	sample := Sample{File: e.File, Line: e.Line, Place: place}
	switch {
	case s.most == 0:
	case e.Call != nil:
		files := strings.Join(slices.Concat(e.Call.Writes, e.Call.Reads), " ")
		sample.Match = head(cmp.Or(e.Call.Line, files, e.Call.Tool), 2*contextBytes)
	case e.Kind != transcript.Message:
		sample.Match = head(e.Path, 2*contextBytes)
	case span.End == 0:
		sample.After = head(text.Trim(e.Text), 2*contextBytes)
	default:
		sample.Before = tail(e.Text[:span.Start], contextBytes)
		sample.Match = head(e.Text[span.Start:span.End], 2*contextBytes)
		sample.After = head(e.Text[span.End:], contextBytes)
	}
	return sample
}

// add appends a sample to a list that has room for it. Messages often come from a
// template, so a repeat is left out.
func (s sampler) add(list *[]Sample, e *transcript.Event, span trigger.Span, place trigger.Place) {
	if len(*list) < s.most {
		sample := s.cut(e, span, place)
		if !slices.ContainsFunc(*list, func(old Sample) bool {
			return old.Match == sample.Match && old.Before == sample.Before && old.After == sample.After
		}) {
			*list = append(*list, sample)
		}
	}
}

func head(s string, n int) string {
	if len(s) <= n {
		return strings.Clone(s)
	}
	return text.HeadBytes(s, n) + "…"
}

func tail(s string, n int) string {
	if len(s) <= n {
		return strings.Clone(s)
	}
	at := len(s) - n
	for at < len(s) && !utf8.RuneStart(s[at]) {
		at++
	}
	return "…" + s[at:]
}
