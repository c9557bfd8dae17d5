package migrate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/skillcue/skillcue"
	"github.com/skillcue/skillcue/internal/frontmatter"
	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// A conversion is one skill file in the form that OpenHands loads.
type conversion struct {
	rel     string       // the file's new path in a skills folder
	want    *skill.Skill // what it must load as
	before  string       // the original, decoded
	after   string
	changes []string
}

// convert rewrites the file at the path rel of a skills folder. It fails unless
// both profiles load the result as universal loads the original.
func convert(ctx context.Context, rel string, data []byte, limits skill.Limits) (*conversion, error) {
	old, diagnostics, err := loadAlone(ctx, skillcue.Universal(), rel, data, limits)
	if err != nil {
		return nil, err
	}
	for _, d := range diagnostics {
		// What the author meant by these is a guess, which a rewrite would make permanent.
		if d.Code == skill.CodeFrontMatter || d.Severity == skill.Error {
			return nil, fault(d)
		}
	}
	want := *old
	c := &conversion{rel: rel, want: &want}
	want.Paths, err = reading.PlainGlobs(old.Paths, limits.BraceExpansions)
	if err != nil {
		return nil, err
	}
	if old.Format == skill.AgentSkill {
		// OpenHands reads only a direct child folder that is named as its skill.
		if strings.ContainsAny(old.Name, `/\`) || strings.HasPrefix(old.Name, ".") {
			return nil, fmt.Errorf("its name, %q, cannot be that of its folder, as OpenHands needs", old.Name)
		}
		c.rel = path.Join(old.Name, path.Base(rel))
	}
	if err := c.decode(data); err != nil {
		return nil, err
	}
	c.after = c.before
	if len(old.Fields) > 0 {
		c.rewrite(frontmatter.Limits{Bytes: limits.FrontMatterBytes, Nesting: limits.Nesting})
	}
	return c, c.check(ctx, limits)
}

func (c *conversion) decode(data []byte) (err error) {
	c.before, err = text.Decode(data)
	if err != nil {
		return err
	}
	switch {
	case bytes.HasPrefix(data, []byte("\uFEFF")):
		c.changes = append(c.changes, "byte order mark removed")
	case c.before == string(data):
	case strings.ContainsRune(c.before, utf8.RuneError):
		return errors.New("it is UTF-16 with damaged characters, which UTF-8 cannot hold")
	default:
		c.changes = append(c.changes, "UTF-16 saved as UTF-8")
	}
	return nil
}

func (c *conversion) check(ctx context.Context, limits skill.Limits) error {
	got, _, err := loadAlone(ctx, skillcue.OpenHands(), c.rel, []byte(c.after), limits)
	if err != nil {
		return fmt.Errorf("OpenHands would not load it: %w", err)
	}
	if what := difference(c.want, got); what != "" {
		return fmt.Errorf("OpenHands would not read its %s as it is read now", what)
	}
	got, _, err = loadAlone(ctx, skillcue.Universal(), c.rel, []byte(c.after), limits)
	if err != nil {
		return err
	}
	if what := difference(c.want, got); what != "" {
		return fmt.Errorf("rewriting it for OpenHands would change its %s", what)
	}
	return nil
}

var lineEnd = lazy.Regexp(`\r\n?|\n`)

// rewrite replaces the lines of the front matter, and copies all after them.
func (c *conversion) rewrite(limits frontmatter.Limits) {
	src := text.LF(c.before)
	start := frontmatter.Start(src)
	block := frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Dashes)
	if !block.Found {
		block = frontmatter.Split(src, start, frontmatter.Loose, frontmatter.Loose)
	}
	original := block.Text
	if object := frontmatter.Split(src, start, frontmatter.Exactly("{"), frontmatter.Exactly("}")); object.Found {
		block, original = object, object.Text
		block.Text = jsonAsYAML("{"+object.Text+"}", limits)
	}
	if block.Text == "" {
		return
	}
	fields, changes := rewriteFields(block.Text, c.want, limits)
	closing := strings.TrimSuffix(src[:block.BodyAt], "\n")
	if fields == original && frontmatter.Dashes(closing[strings.LastIndex(closing, "\n")+1:]) {
		return
	}
	c.changes = append(c.changes, changes...)

	ends := lineEnd().FindAllStringIndex(c.before, strings.Count(closing, "\n")+1)
	newline, body := c.before[ends[0][0]:ends[0][1]], ""
	if len(closing) < block.BodyAt {
		body = c.before[ends[len(ends)-1][1]:]
	}
	// Empty fences are needed only before a body that would pass for front matter.
	first := text.Trim(body)
	if text.Trim(fields) == "" && !strings.HasPrefix(first, "{") && !strings.Contains(first, "---") {
		c.after = body
		return
	}
	c.after = strings.ReplaceAll("---\n"+fields+"---\n", "\n", newline) + body
}
