package lint

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/fspath"
	"github.com/skillcue/skillcue/internal/git"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/legacy"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// This file holds the fixes of single keys, of a file's name, and of links.

func (d Draft) fieldAtFinding() (frontmatter.Field, bool) {
	head, _ := frontmatter.Locate(d.Text)
	at := slices.IndexFunc(head.Fields, func(f frontmatter.Field) bool { return f.Line == d.Finding.Line })
	if at < 0 {
		return frontmatter.Field{}, false
	}
	return head.Fields[at], true
}

func respellKey(d Draft) (Fix, bool) {
	f, found := d.fieldAtFinding()
	if f.Key == "metadata" {
		return liftTriggers(d)
	}
	meant := cmp.Or(legacy.KeyMeant(f.Key).Name, reading.MisspeltKey(f.Key))
	if meant == "paths" {
		meant = globsKey(d.Finding.Path)
	}
	head, _ := frontmatter.Locate(d.Text)
	if _, isTaken := head.Field(meant); !found || meant == "" || isTaken {
		return Fix{}, false
	}
	respelt := d.Text[:f.Start] + strings.Replace(d.Text[f.Start:], f.Key, meant, 1)
	fix, ok := d.Rewrite(respelt, fmt.Sprintf("write %s for %q", meant, f.Key))
	// Many authors mean search terms by "keywords", and turn a key off with a mark before or after it.
	isTurnedOff := strings.Trim(f.Key, "_.-") != f.Key || strings.HasPrefix(strings.ToLower(f.Key), "x")
	fix.Unsafe = isTurnedOff || strings.HasPrefix(skill.FoldKey(f.Key), "keyword")
	return fix, ok
}

// liftTriggers is a guess, since authors often put search terms under metadata.
func liftTriggers(d Draft) (Fix, bool) {
	if d.Skill == nil {
		return Fix{}, false
	}
	keywords := strings.FieldsFunc(d.Skill.Metadata["triggers"], func(r rune) bool { return r == ',' })
	for i := range keywords {
		keywords[i] = strings.TrimSpace(keywords[i])
	}
	fix, ok := d.set("triggers", frontmatter.QuoteList(keywords), "copy the triggers to the top level")
	fix.Unsafe = true
	return fix, ok
}

// globsKey returns the key under which a file of this name has its globs.
func globsKey(path string) string {
	for _, place := range legacy.Places() {
		if place.Format == legacy.RuleFormat(path) {
			return place.GlobsKey
		}
	}
	return "paths"
}

func dropDeadFields(d Draft) (Fix, bool) {
	f, found := d.fieldAtFinding()
	if !found {
		return Fix{}, false
	}
	return d.set(f.Key, "", "remove the dead key "+f.Key)
}

func nameAsFolder(d Draft) (Fix, bool) {
	dir := filepath.Dir(fspath.Real(d.Finding.Path))
	folder := filepath.Base(dir)
	if !isSkillFile(d.Finding.Path) || !legacy.IsSpecName(folder) || git.IsRoot(dir) {
		return Fix{}, false
	}
	value := folder
	plain := frontmatter.Value{Node: &yaml.Node{Kind: yaml.ScalarNode, Value: folder}, Schema: frontmatter.YAML11}
	if plain.Type() != frontmatter.Text {
		value = frontmatter.Quote(folder)
	}
	return d.set("name", value, "name it after its folder")
}

// describeByBody takes the first line of prose, or else the title.
func describeByBody(d Draft) (Fix, bool) {
	if d.Skill == nil || described(d.Skill) {
		return Fix{}, false
	}
	description := strings.TrimLeft(reading.FirstLine(d.Skill.Body), "# ")
	for line := range strings.Lines(d.Skill.Body) {
		if first, _ := utf8.DecodeRuneInString(line); unicode.IsLetter(first) {
			description = strings.TrimSpace(line)
			break
		}
	}
	value := frontmatter.Quote(text.HeadRunes(description, legacy.MaxDescription))
	fix, ok := d.set("description", value, "take the description from the body")
	fix.Unsafe = true
	return fix, ok && description != ""
}

// respellGlobs writes globs in the form that their agent is known to read.
func respellGlobs(d Draft) (Fix, bool) {
	f, found := d.fieldAtFinding()
	if !found || d.Skill == nil || f.Line != d.Skill.PathsLine() {
		return Fix{}, false
	}
	globs, err := reading.PlainGlobs(f.List(""), 64)
	if err != nil {
		return Fix{}, false
	}
	value := frontmatter.QuoteList(globs)
	switch legacy.RuleFormat(d.Finding.Path) {
	case skill.CursorRule:
		value = strings.Join(globs, ",")
	case skill.CopilotRule:
		value = frontmatter.Quote(strings.Join(globs, ","))
	}
	return d.set(f.Key, value, "write the globs in their plain form")
}

// renameRule gives a Markdown file in a folder of rules the ending that is read there.
func renameRule(d Draft) (Fix, bool) {
	name := filepath.Base(d.Finding.Path)
	stem, isMarkdown := strings.CutSuffix(name, ".md")
	for _, place := range legacy.Places() {
		isThere := strings.Contains(filepath.ToSlash(d.Finding.Path), "/"+place.Path+"/")
		if isMarkdown && isThere && !strings.HasSuffix(name, place.Suffix) && !strings.EqualFold(stem, "README") {
			return Fix{Message: "rename it to " + stem + place.Suffix, NewName: stem + place.Suffix}, true
		}
	}
	return Fix{}, false
}

// redirectLinks points each broken link at the one bundled file that has its name.
func redirectLinks(d Draft) (Fix, bool) {
	if d.Skill == nil || d.Skill.Files == nil {
		return Fix{}, false
	}
	byName := map[string][]string{}
	// What cannot be read is no target.
	_ = fs.WalkDir(d.Skill.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			key := strings.ToLower(entry.Name())
			byName[key] = append(byName[key], name)
		}
		return nil
	})
	fix, broken := Fix{Message: "link to where the file is"}, strings.Split(d.Finding.Subject, "\n")
	for _, l := range fileLinks(blankFolder.Replace(d.Text)) {
		found := byName[strings.ToLower(path.Base(l.Path))]
		if len(found) == 1 && found[0] != l.Path && slices.Contains(broken, l.Path) {
			fix.Edits = append(fix.Edits, Edit{l.Start, l.End, (&url.URL{Path: found[0]}).EscapedPath()})
		}
	}
	return fix, len(fix.Edits) > 0
}
