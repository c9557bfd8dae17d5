// Package phrase puts a report's numbers and lists into English.
package phrase

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Number returns "1,234". x/text/message would add to the size of every program that embeds skillcue.
func Number(n int) string {
	s := strconv.Itoa(n)
	for at := len(s) - 3; at > 0 && s[at-1] != '-'; at -= 3 {
		s = s[:at] + "," + s[at:]
	}
	return s
}

// Signed returns "+1,234", "-5" or "0".
func Signed(n int) string {
	if n > 0 {
		return "+" + Number(n)
	}
	return Number(n)
}

// Count returns "1 miss" or "1,234 misses".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Percent returns a share as "35%" or "4.2%". Only 0 and 1 give "0%" and "100%".
func Percent(share float64) string {
	switch percent := 100 * share; {
	case share > 0 && percent < 0.1:
		return "<0.1%"
	case share > 0 && percent < 9.95:
		return fmt.Sprintf("%.1f%%", percent)
	case share < 1:
		return fmt.Sprintf("%.0f%%", min(math.Round(percent), 99))
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

// List returns "a, b and c", or with more than most items, "a, b and 5 more".
func List(items []string, most int) string {
	shown, more := Shorten(items, most)
	return shown + more
}

// Shorten returns a [List] in two parts, of which the second is "and 5 more" or empty.
func Shorten(items []string, most int) (shown, more string) {
	switch n := len(items); {
	case n > most && n-most > 1:
		return strings.Join(items[:most], ", ") + " ", "and " + Number(n-most) + " more"
	case n > 1:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1], ""
	}
	return strings.Join(items, ""), ""
}
