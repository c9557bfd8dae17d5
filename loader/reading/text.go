package reading

import (
	"strings"

	"golang.org/x/text/encoding/unicode"

	"github.com/skillcue/skillcue/internal/memo"
	"github.com/skillcue/skillcue/loader/parse"
)

// ReplaceBadBytes puts U+FFFD for each invalid sequence, as Rust and JavaScript do.
func ReplaceBadBytes(s string) string {
	valid, _ := unicode.UTF8.NewDecoder().String(s) // this decoder never fails
	return valid
}

// DecodeUTF8 returns data as text, with bad bytes replaced and no byte order mark.
func DecodeUTF8(data []byte) string { return strings.TrimPrefix(ReplaceBadBytes(string(data)), BOM) }

// UTF8 is [DecodeUTF8] on a file, done once for all the profiles of a comparison.
func UTF8(f *parse.File) string {
	if len(f.Data) == 0 {
		return ""
	}
	type textKey struct {
		start *byte // the loads of one cache share a file's bytes
		size  int
	}
	key := textKey{&f.Data[0], len(f.Data)}
	return memo.Get(f.Origin.Cache.Lasting(), key, func() string { return DecodeUTF8(f.Data) })
}
