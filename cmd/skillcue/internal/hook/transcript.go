package hook

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
	"os"
	"strings"
)

// This file looks into an agent's transcript, for what no payload tells.

// An excerpt is a range of bytes of a transcript.
type excerpt struct {
	Path string `json:"path"`
	From int64  `json:"from,omitempty"`
	To   int64  `json:"to"`
}

const (
	toTheEnd = math.MaxInt64
	// maxExcerptBytes is far more than any model's context holds.
	maxExcerptBytes = 32 << 20
)

// read returns the last maxExcerptBytes of the range, and their offset. A transcript that
// cannot be read has nothing in it.
func (x excerpt) read() (data []byte, offset int64) {
	info, err := os.Stat(x.Path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, x.From
	}
	f, err := os.Open(x.Path)
	if err != nil {
		return nil, x.From
	}
	defer f.Close()
	to := min(x.To, info.Size())
	from := max(x.From, to-maxExcerptBytes, 0)
	data, _ = io.ReadAll(io.NewSectionReader(f, from, max(to-from, 0)))
	return data, from
}

// findCompaction reads the rows that are new since the last event. A summary among them
// is followed by copies of the turns that the agent kept.
func (m *memory) findCompaction(transcript, mark string) {
	unread := excerpt{Path: transcript, To: toTheEnd}
	isFollowed := m.Scanned != nil && m.Scanned.Path == transcript
	if isFollowed {
		unread.From = m.Scanned.To
	}
	data, offset := unread.read()
	end := offset + int64(len(data))
	m.Scanned = &excerpt{Path: transcript, To: end}
	if at := lastSummary(data, mark); at >= 0 && isFollowed {
		m.compact()
		m.Kept = &excerpt{Path: transcript, From: offset + int64(at), To: end}
	}
}

// lastSummary returns the offset after the last row that holds a summary, or -1. The
// mark may also stand in a file that a tool read.
func lastSummary(rows []byte, mark string) int {
	found, offset := -1, 0
	for row := range bytes.Lines(rows) {
		offset += len(row)
		var message struct {
			Type    string
			Content []struct{ Text string }
		}
		if !bytes.Contains(row, []byte(mark)) || json.Unmarshal(row, &message) != nil || message.Type != "user" {
			continue
		}
		if len(message.Content) > 0 && strings.Contains(message.Content[0].Text, mark) {
			found = offset
		}
	}
	return found
}

// holdsText reports whether one of the JSON strings in rows holds s.
func holdsText(rows []byte, s string) bool {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return bytes.Contains(rows, quoted.Bytes()[len(`"`):quoted.Len()-len("\"\n")])
}
