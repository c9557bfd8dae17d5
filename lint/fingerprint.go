package lint

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
)

// Fingerprints returns a name for each of the diagnostics. It stays the same when lines move,
// numbers change, or the project is checked out in another folder than root.
func (r Report) Fingerprints(root string) []string {
	seen := map[string]int{}
	prints := make([]string, len(r.Diagnostics))
	for i, d := range r.Diagnostics {
		local := strings.NewReplacer(root+string(filepath.Separator), "", `\`, "/")
		message := strings.Map(dropDigits, local.Replace(d.Message))
		sum := fmt.Sprintf("%.8x", sha256.Sum256([]byte(local.Replace(d.Path)+"\x00"+string(d.Code)+"\x00"+message)))
		seen[sum]++
		prints[i] = fmt.Sprint(sum, ":", seen[sum])
	}
	return prints
}

func dropDigits(r rune) rune {
	if unicode.IsDigit(r) || r == ',' {
		return -1
	}
	return r
}
