package markdown

import (
	"cmp"
	"testing"
)

func TestRedirect(t *testing.T) {
	for _, c := range [][2]string{
		{"[a](x.md) and ![b](./i/x.png 'title')", "[a](up/x.md) and ![b](up/i/x.png 'title')"},
		{"[a](x.md#part) [b](<my x.md>) [c](my%20x)", "[a](up/x.md#part) [b](<up/my%20x.md>) [c](up/my%20x)"},
		{"[a]: x.md \"title\"\r\n[^1]: note.md\n", "[a]: up/x.md \"title\"\r\n[^1]: note.md\n"},
		{`<img src="x.png">`, `<img src="up/x.png">`},
		{"See @./x.md, **@y.md** and @my\\ z.md.", "See @up/x.md, **@up/y.md** and @up/my\\ z.md."},
		{"[a](https://example.com/x) [b](/x) [c](#x) [d](mdc:x) me@example.com @~/x.md @/x.md", ""},
		{"`[a](x.md)` `see @x.md`\n```\n@x.md\n```\n", ""},
	} {
		text, want := c[0], cmp.Or(c[1], c[0])
		if got := Redirect(text, func(path string) string { return "up/" + path }); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
