package copilot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
	"github.com/skillcue/skillcue/loader/parse"
	"github.com/skillcue/skillcue/loader/reading"
	"github.com/skillcue/skillcue/skill"
)

// This file holds what Copilot takes out of a text before its model reads it.

var (
	secret = lazy.Regexp(`\bBearer\s+[^\s"';]+|\b(?i:password|pwd)=(?:"[^"]*"|[^\s"';]+)|` +
		`\b[A-Za-z][\w+.-]*://[^\s/:@]+:[^\s/@]+@|` +
		`\b(?:gh[opsur]|npm)_[A-Za-z0-9]{36}\b|\beyJ[\w-]+\.eyJ[\w-]+\.[\w-]+`)
	placeholderPassword = lazy.Regexp(`:(?:\$\{[^}]*\}|<[^>]*>)@$`)
	// blankValue matches a value such as "..." or "***", which says no more than its mask.
	blankValue = lazy.Regexp(`=(?:[.*…]+|x{3,})([\s"';]|$)`)
	// Each secret holds one of these, which are much faster to look for.
	secretSigns = []string{"Bearer", "d=", "D=", "@", "npm_", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "eyJ"}
)

// mask replaces what looks like a secret.
func mask(body string) string {
	if !slices.ContainsFunc(secretSigns, func(sign string) bool { return strings.Contains(body, sign) }) {
		return body
	}
	return secret().ReplaceAllStringFunc(body, func(found string) string {
		if strings.Contains(found, "://") && placeholderPassword().MatchString(found) {
			return found
		}
		return "******"
	})
}

// warnOfMask takes a file that a touch or the model's call delivers. The text may be a real secret, and is not quoted.
func warnOfMask(f *parse.File) {
	hasSecret := func(line string) bool { return mask(line) != line }
	number := max(f.Skill.BodyLine, 1)
	for line := range strings.Lines(f.Skill.Body) {
		if hasSecret(line) && hasSecret(blankValue().ReplaceAllString(line, "= $1")) {
			f.Warn(skill.CodeTextRemoved, number,
				`write it in a form that Copilot keeps: "bearer" in lower case, "password: VALUE" `+
					`or "://user:${PASSWORD}@"`,
				"Copilot takes a part of the text for a secret, and its model reads ****** there")
			return
		}
		number++
	}
}

func isInvisible(r rune) bool {
	return r == 0xAD || r == 0x180E || r == 0xFEFF || r == 0xE0001 || r >= 0x200B && r <= 0x200F && r != 0x200D ||
		r >= 0x202A && r <= 0x202E || r >= 0x2060 && r <= 0x2069 && r != 0x2065 || r >= 0xE0020 && r <= 0xE007F
}

// stripInvisible takes an instruction file or a rule. Skills keep these characters.
func stripInvisible(f *parse.File) {
	body := strings.TrimPrefix(f.Skill.Body, reading.BOM)
	if at := strings.IndexFunc(body, isInvisible); at >= 0 {
		f.Warn(skill.CodeTextRemoved, text.Line(body, at), "delete it, or write what it stands for",
			"Copilot removes invisible characters from the text, such as %s",
			skill.About(fmt.Sprintf("%U", []rune(body[at:])[0])))
		body = strings.Join(strings.FieldsFunc(body, isInvisible), "")
	}
	f.Skill.Body = body
}
