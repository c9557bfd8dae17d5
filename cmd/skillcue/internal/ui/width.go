package ui

import (
	"github.com/rivo/uniseg"

	"github.com/skillcue/skillcue/internal/text"
)

// Width returns the columns that a [Printer] takes for s.
func Width(s string) int { return uniseg.StringWidth(text.Printable(s)) }

// Clip shortens s to width columns, by dropping its end.
func Clip(s string, width int) string {
	s = text.Printable(s)
	switch {
	case Width(s) <= width:
		return s
	case width < 1:
		return ""
	}
	end, used := 0, 0
	for g := uniseg.NewGraphemes(s); g.Next() && used+g.Width() < width; used += g.Width() {
		_, end = g.Positions()
	}
	return s[:end] + text.Ellipsis
}

// ClipStart is [Clip] that drops the start.
func ClipStart(s string, width int) string {
	s = text.Printable(s)
	left := Width(s)
	if left <= width {
		return s
	}
	start := 0
	for g := uniseg.NewGraphemes(s); left >= width && g.Next(); left -= g.Width() {
		_, start = g.Positions()
	}
	return text.Ellipsis + s[start:]
}
