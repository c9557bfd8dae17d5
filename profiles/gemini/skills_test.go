package gemini_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/skillcue/skillcue"
)

func TestASkillIsDecodedByItsByteOrderMark(t *testing.T) {
	const file, body = "---\nname: tea\ndescription: Brews tea.\n---\nThé à 80 °C.", "Thé à 80 °C."
	profile, err := skillcue.ProfileNamed("gemini")
	if err != nil {
		t.Fatal(err)
	}
	for name, form := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32LE": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32BE": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
	} {
		t.Run(name, func(t *testing.T) {
			project := t.TempDir()
			folder := filepath.Join(project, ".gemini/skills/tea")
			data, err := form.NewEncoder().Bytes([]byte(file))
			file := filepath.Join(folder, "SKILL.md")
			err = errors.Join(err, os.MkdirAll(folder, 0o755), os.WriteFile(file, data, 0o644))
			if err != nil {
				t.Fatal(err)
			}
			opts := skillcue.Options{Profile: profile, Workdir: project, Home: t.TempDir()}
			skills, err := skillcue.Open(t.Context(), opts)
			if err != nil {
				t.Fatal(err)
			}
			if loaded := skills.Loaded(); len(loaded.Skills) != 1 || loaded.Skills[0].Body != body {
				t.Errorf("got %+v; want one skill with the body %q", loaded, body)
			}
		})
	}
}
