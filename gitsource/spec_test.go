package gitsource

import (
	"path/filepath"
	"strings"
	"testing"
)

// These specs are only parsed. No test contacts a host.

func TestSpecsAreShownWithoutCredentials(t *testing.T) {
	local, err := filepath.Abs("C#/kit")
	if err != nil {
		t.Fatal(err)
	}
	for spec, want := range map[string]string{
		"https://example.com/a/b.git":               "https://example.com/a/b.git",
		" HTTPS://example.com/b#release/1\n":        "https://example.com/b#release/1",
		"https://me:SECRET@example.com/b#tool@1.0":  "https://example.com/b#tool@1.0",
		"https://SECRET@example.com/b#":             "https://example.com/b",
		"https://me:SEC@RET@example.com/b":          "https://example.com/b",
		"ssh://git:SECRET@example.com:2222/b":       "ssh://git@example.com:2222/b",
		"git@example.com:a/b.git#v1":                "git@example.com:a/b.git#v1",
		"git@[::1]:b":                               "git@[::1]:b",
		"file:///srv/@team/b":                       "file:///srv/@team/b",
		"C#/kit#main":                               local + "#main",
		"example.com:b#" + strings.Repeat("AB", 20): "example.com:b#" + strings.Repeat("ab", 20),
	} {
		if src, err := parseSpec(spec); err != nil || src.String() != want {
			t.Errorf("%q: got %q, %v; want %q", spec, src, err, want)
		}
	}
}

var refusedSpecs = []string{
	"", "#main", "--upload-pack=SECRET", "-u", "ext::true SECRET", "fd::3", "hg::https://SECRET@example.com/b",
	"ftp://example.com/b", "custom://SECRET@example.com/b", "https:///b", "https:x://example.com",
	"ssh://-oOption/b", "ssh://-oOption@example.com/b", "git@-oOption:b", "example.com:-b", "repo\nSECRET",
	"repo#--force", "repo#+main", "repo#main:other", "repo#*", "repo#main~1", "repo#a..b", "repo#main@{1}", "repo#a b",
	"https://me:SECRET/x@example.com/b", "https://SECRET/x@example.com/b", "https://me:SECRET%@example.com/b",
	"https://SECRET#x@example.com/b", "https://me:1#SECRET@example.com/b#main", "https://example.com/b?token=SECRET",
	"me:SECRET@example.com/b", "me:SECRET#x@example.com/b", "https:/me:SECRET@example.com/b",
}

func TestRefusedSpecsAreNotQuoted(t *testing.T) {
	for _, spec := range refusedSpecs {
		if src, err := parseSpec(spec); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q: got %q, %v", spec, src, err)
		}
	}
}

func TestRedact(t *testing.T) {
	src, err := parseSpec("https://TOKEN:pass%2Fword@example.com/b")
	if err != nil {
		t.Fatal(err)
	}
	got := src.redact("for 'https://TOKEN@example.com':\n\x1bbad pass/word, pass%2Fword or TOKEN")
	if want := "for 'https://example.com': bad ***, *** or ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParseSpec(f *testing.F) {
	for _, spec := range append(refusedSpecs, "https://u:p@example.com/b#main", "git@example.com:a/b", "./a#b") {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		src, err := parseSpec(spec)
		if err != nil {
			return
		}
		isOption := src.url[0] == '-' || src.ref[0] == '-'
		if isOption || helperURL().MatchString(src.url) || strings.Contains(src.ref, ":") {
			t.Errorf("%q gives git %q and %q", spec, src.url, src.ref)
		}
		if strings.HasPrefix(src.public, "http") && userInfo().MatchString(src.public) {
			t.Errorf("%q is shown as %q", spec, src.public)
		}
	})
}

func FuzzParseEntry(f *testing.F) {
	f.Add("100644 blob 0123      12\tskills/a\tb.md")
	f.Add("160000 commit 0123       -\tsub")
	f.Fuzz(func(t *testing.T, record string) {
		if e, err := parseEntry(record); err == nil && (e.size < 0 || !strings.HasSuffix(record, "\t"+e.path)) {
			t.Errorf("%q gives %+v", record, e)
		}
	})
}
