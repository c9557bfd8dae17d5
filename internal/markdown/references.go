package markdown

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
)

// A Reference is a link or an @ import that names a file by a relative path.
type Reference struct {
	Start, End int    // the bytes of the path as written, without a fragment
	Path       string // decoded and cleaned
	IsImport   bool
}

var (
	linkTarget = lazy.Regexp(`(?m)\]\(\s*(?:<([^<>\n]+)>|([^\s()]+(?:\([^\s()]*\)[^\s()]*)*))` +
		`(?:\s+["'][^\n]*?["'])?\s*\)` +
		`|^ {0,3}\[[^\]^\n]+\]:[ \t]+<?([^\s<>]+)>?(?:[ \t]+["'(].*)?[ \t\r]*$` +
		`|\b(?:src|href)=["']([^"'\n]+)["']`)
	importTarget = lazy.Regexp(`(?:^|[\s*_(])@([\w.](?:[^\s\\#*]|\\ )*)`)
)

// References returns the references outside code, in order.
func References(text string) (found []Reference) {
	if strings.Contains(text, "](") || strings.Contains(text, "]:") || strings.Contains(text, "<") {
		for _, m := range linkTarget().FindAllStringSubmatchIndex(text, -1) {
			start, end := max(m[2], m[4], m[6], m[8]), max(m[3], m[5], m[7], m[9])
			if at := strings.IndexAny(text[start:end], "#?"); at >= 0 {
				end = start + at
			}
			target, err := url.Parse(text[start:end])
			if err == nil && target.Scheme == "" && target.Path != "" && !path.IsAbs(text[start:end]) {
				found = append(found, Reference{Start: start, End: end, Path: path.Clean(target.Path)})
			}
		}
	}
	if strings.Contains(text, "@") {
		for _, m := range importTarget().FindAllStringSubmatchIndex(text, -1) {
			written := strings.TrimRight(text[m[2]:m[3]], ".,;:!?)]}")
			if written != "" {
				target := path.Clean(strings.ReplaceAll(written, `\ `, " "))
				found = append(found, Reference{Start: m[2], End: m[2] + len(written), Path: target, IsImport: true})
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	slices.SortFunc(found, func(a, b Reference) int { return a.Start - b.Start })
	code, end := Code(text), 0
	return slices.DeleteFunc(found, func(r Reference) bool {
		for len(code) > 0 && code[0].End <= r.Start {
			code = code[1:]
		}
		isHidden := r.Start < end || len(code) > 0 && code[0].Start <= r.Start
		end = max(end, r.End)
		return isHidden
	})
}

// Redirect returns text with the path of each reference replaced by what to returns for it.
// A path that stays the same keeps its spelling, such as "./" in front.
func Redirect(text string, to func(path string) string) string { return redirect(text, to, true) }

func redirect(text string, to func(path string) string, keepsSpelling bool) string {
	var b strings.Builder
	at := 0
	for _, r := range References(text) {
		target := to(r.Path)
		if keepsSpelling && target == r.Path {
			continue
		}
		b.WriteString(text[at:r.Start])
		if r.IsImport {
			b.WriteString(strings.ReplaceAll(target, " ", `\ `))
		} else {
			b.WriteString((&url.URL{Path: target}).String())
		}
		at = r.End
	}
	if at == 0 {
		return text
	}
	return b.String() + text[at:]
}

// WithoutFolders cuts each reference down to its file's name. A text then stays the same when it
// is taken to another folder, and its references are redirected to suit.
func WithoutFolders(text string) string { return redirect(text, path.Base, false) }
