package frontmatter

import (
	"bytes"
	"strings"
	"testing"
)

// FuzzIndentWrapped holds that the indents change no value.
func FuzzIndentWrapped(f *testing.F) {
	for _, block := range []string{
		"a: \"x\ny\"\n", "a: [x,\ny]\nb: 1\n", "a:\n  b: 'x\n  y'\n",
		"a:\n- \"x\"\n# c\n-\n  b: {c: 1,\n  d: 2\n}\n", "a: &m\n  b: \"x\n   y\"\n",
	} {
		f.Add(block)
	}
	valueOf := func(src string) []byte {
		head, _ := Locate(src)
		root, err := Parse(src[head.Start:head.End], editLimits)
		if err != nil {
			return nil
		}
		return Value{Node: root, Schema: YAML12}.JSON()
	}
	f.Fuzz(func(t *testing.T, block string) {
		src := "---\n" + strings.TrimSuffix(block, "\n") + "\n---\n"
		mended := IndentWrapped(src)
		if !bytes.Equal(valueOf(mended), valueOf(src)) {
			t.Errorf("%q became %q, which has another value", src, mended)
		}
	})
}
