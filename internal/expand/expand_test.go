package expand

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/skillcue/skillcue/internal/words"
)

var scanners = []func(string) []Command{OutsideFences, OutsideCode, AfterSpace}

func scripts(t *testing.T, scan func(string) []Command, body string, values Values) (found []Script, out string) {
	t.Helper()
	out, err := Body(body, &values, scan(body), 1<<30, func(s Script) (string, error) {
		found = append(found, s)
		return "", nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return found, out
}

func TestReferencesFitTheirQuoting(t *testing.T) {
	for script, want := range map[string]string{
		"# don't\necho $0":                   "# don't\necho \"${V0}\"",
		"cat <<-E\n'$0\n\tE\necho $0":        "cat <<-E\n'${V0}\n\tE\necho \"${V1}\"",
		"cat <<'E'\nit's\nE\necho $0 a#b $0": "cat <<'E'\nit's\nE\necho \"${V0}\" a#b \"${V1}\"",
		`echo $0`:                            `echo "${V0}"`,
		`echo "a $0"`:                        `echo "a ${V0}"`,
		`echo 'a $0'`:                        `echo 'a '"${V0}"''`,
		`echo "it's $0"`:                     `echo "it's ${V0}"`,
		`echo \' $0`:                         `echo \' "${V0}"`,
		`echo "$(cat '$0')"`:                 `echo "$(cat ''"${V0}"'')"`,
		`echo $((1+(2))) $0`:                 `echo $((1+(2))) "${V0}"`,
		`echo $ARGUMENTS $9 !`:               `echo "${V0}" "${V1}" $9 !`,
	} {
		found, _ := scripts(t, OutsideFences, "!`"+script+"`", Values{Raw: "a b", Digits: true})
		if got := strings.ReplaceAll(found[0].Text, "SKILLCUE_VALUE_", "V"); got != want || found[0].Err != nil {
			t.Errorf("%s: got %s, %v", script, got, found[0].Err)
		}
	}
}

func TestArgumentsThatCannotStayDataAreRefused(t *testing.T) {
	for _, script := range []string{`echo $(($0 + 1))`, `(( $0 ))`, `[[ $0 -eq 1 ]]`, `let n=$0`, "cat <<'E'\n$0\nE"} {
		found, _ := scripts(t, AfterSpace, "!`"+script+"`", Values{Raw: "'a[$(id)]'", Digits: true})
		if found[0].Err == nil {
			t.Errorf("%s would run", script)
		}
	}
}

// FuzzBody holds the safety rule: arguments neither make a command nor enter the text of one.
func FuzzBody(f *testing.F) {
	f.Add("A !`echo $ARGUMENTS` $0 \\$1 ${in} {{ in }} $who", "!`id` 'b c'")
	f.Add("```!\necho \"$1\"\n```\n~~~\n!`x`\n~~~ \\!`y` `z` !$0", "a\\ b \"")
	f.Add("${!`x`} $ARGUMENTS[99999999999999999999] é!`$DIR`", "`")
	f.Fuzz(func(t *testing.T, body, args string) {
		const mark = "\x01mark\x01"
		if !utf8.ValidString(body) || strings.Contains(body, "\x01") || len(body)+len(args) > 4096 {
			t.Skip()
		}
		values := Values{Names: []string{"who"}, Inputs: []string{"in"}, Digits: true}
		values.Variables = map[string]string{"DIR": "d"}
		for _, scan := range scanners {
			values.Raw = ""
			without, _ := scripts(t, scan, body, values)
			values.Raw, values.Defuse = mark+args+mark, !values.Defuse
			with, _ := scripts(t, scan, body, values)
			for _, s := range with {
				inBody := slices.ContainsFunc(scan(body), func(c Command) bool { return c.Start == s.Offset })
				if strings.Contains(s.Text, mark) || !inBody {
					t.Fatalf("the arguments reached the script %q", s.Text)
				}
			}
			if len(with) > len(without) {
				t.Fatalf("the arguments made a command: %v", with)
			}
		}
		if out, err := Body(body, nil, nil, len(body), nil); out != body {
			t.Fatalf("with nothing to fill in: %q, %v", out, err)
		}
		isSpecial := func(r rune) bool { return r > 127 || strings.ContainsRune(`"'\`, r) }
		plain := strings.Fields(args)
		if !strings.ContainsFunc(args, isSpecial) && !slices.Equal(words.Split(args), plain) {
			t.Fatalf("split into %q, want %q", words.Split(args), plain)
		}
	})
}
