package ui

import (
	"regexp"
	"strings"
	"testing"
)

func TestColourDoesNotMoveColumns(t *testing.T) {
	table := func(colour bool) string {
		var out strings.Builder
		(&Printer{Out: &out, Colour: colour}).Table([]string{"NAME", "N"}, [][]Cell{
			{{Text: "发版流程", Style: Strong}, {Text: "7", Right: true}},
			{{Text: "a\x1b[2J\u202e", Style: Bad}, {Text: "100", Right: true}},
		})
		return out.String()
	}
	const want = "NAME        N\n发版流程    7\na [2J     100\n"
	plain, coloured := table(false), table(true)
	if plain != want || coloured == want || regexp.MustCompile("\x1b\\[\\d*m").ReplaceAllString(coloured, "") != want {
		t.Errorf("got %q and %q", plain, coloured)
	}
}

func TestOnlyATerminalGetsColour(t *testing.T) {
	if New(new(strings.Builder)).Colour {
		t.Error("a buffer got colour")
	}
}

func TestClippingKeepsWithinTheWidthAndSplitsNoCharacter(t *testing.T) {
	for _, c := range []struct {
		text       string
		width      int
		head, tail string
	}{
		{"docker", 6, "docker", "docker"},
		{"docker", 4, "doc…", "…ker"},
		{"中文文档", 4, "中…", "…档"},
		{"e\u0301e\u0301e\u0301", 2, "e\u0301…", "…e\u0301"},
	} {
		if head, tail := Clip(c.text, c.width), ClipStart(c.text, c.width); head != c.head || tail != c.tail {
			t.Errorf("%q in %d columns gives %q and %q, not %q and %q", c.text, c.width, head, tail, c.head, c.tail)
		}
	}
}
