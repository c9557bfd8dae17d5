package ui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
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
	if plain, coloured := table(false), table(true); plain != want || coloured == want || ansi.Strip(coloured) != want {
		t.Errorf("got %q and %q", plain, coloured)
	}
}

func TestOnlyATerminalGetsColour(t *testing.T) {
	if New(new(strings.Builder)).Colour {
		t.Error("a buffer got colour")
	}
}
