package activity

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestQuotedOperatorsAreText(t *testing.T) {
	for command, reads := range map[string]bool{
		`grep "a\|b" app.js`:     true,
		`grep -n "=>" app.js`:    true,
		`grep -E 'a;b' app.js`:   true,
		`grep "a << b" app.js`:   true,
		`ls && cat app.js | wc`:  true,
		`echo "x; cat app.js y"`: false,
		`cat other.js > app.js`:  false,
		"cat <<E\ncat app.js\nE": false,
	} {
		if got := posixShell("", command).Paths; slices.Contains(got, "app.js") != reads {
			t.Errorf("%s reads %q", command, got)
		}
	}
}

func TestACommandIsFollowedThroughItsFolders(t *testing.T) {
	for line, want := range map[string][]string{
		"cat a.go && cd w && head -n 5 b.go":                                    {"top/a.go", "top/w/b.go"},
		"cd w && apply_patch <<'E'\n*** Begin Patch\n*** Add File: c.go\n+x\nE": {"top/w/c.go"},
	} {
		if got := posixShell("top", line).Paths; !slices.Equal(got, want) {
			t.Errorf("%q touches %q, want %q", line, got, want)
		}
	}
}

func TestPowerShellReads(t *testing.T) {
	for line, want := range map[string]string{
		`get-content .\db\a.sql | Select-Object -First 5`:        "./db/a.sql",
		`Get-Content -TotalCount 40 -Encoding utf8 -Raw a`:       "a",
		`gc -Lit:'it''s $x' -Tail 3 2>$null`:                     "it's $x",
		`Get-Content a, "b c" > out`:                             "a|b c",
		`$lines = (Get-Content C:\p\a)[0..9]; type b.txt`:        "C:/p/a|b.txt",
		"Set-Location 'db\\'; cat `\r\n a` b -Head 3\r\n":        "db/a b",
		`cd db && type a.sql`:                                    "db/a.sql",
		`Select-String 'x','y' a -Context 2,2; sls b -Pattern z`: "a|b",
		`Select-String -Path a -SimpleMatch x; head -n 3 b`:      "a|b",
		`& "C:\Program Files\7\pwsh.exe" -c "gc 'a b'"`:          "a b",
		`Get-Content $file, *.sql, ''`:                           "",
		`echo "x; Get-Content a" # ; gc b`:                       "",
		"@'\nit's\nGet-Content a\n'@ | Set-Content b":            "",
	} {
		for _, call := range []Call{PowerShell("", line), AnyShell("", line)} {
			if got := strings.Join(call.Paths, "|"); got != want {
				t.Errorf("%s reads %q, want %q", line, got, want)
			}
		}
	}
}

func TestAPOSIXLineIsNotTakenForPowerShell(t *testing.T) {
	for line, want := range map[string][]string{
		`type python; cat a\ b`:                               {"a b"},
		"apply_patch <<'E'\n*** Add File: c.ps1\n+x; gc a\nE": {"c.ps1"},
	} {
		if got := AnyShell("", line).Paths; !slices.Equal(got, want) {
			t.Errorf("%q touches %q, want %q", line, got, want)
		}
	}
}

func TestTheFirstRowThatFitsReadsACall(t *testing.T) {
	tools := Tools{
		{Names: "editor", When: func(input Input) bool { return input("mode") == "view" }, Access: Read, Keys: "path"},
		{Names: "create|editor", Access: Write, Keys: "path|file"},
		{Names: "sh", Access: Shell, Keys: "line", DirKey: "in"},
		{Names: "load", Keys: "name"},
	}
	for _, tc := range []struct {
		tool  string
		input map[string]string
		want  Call
	}{
		{"editor", map[string]string{"mode": "view", "path": "a"}, Call{Access: Read, Paths: []string{"a"}}},
		{"editor", map[string]string{"file": "a"}, Call{Access: Write, Paths: []string{"a"}}},
		{"sh", map[string]string{"line": "cat a", "in": "w"}, Call{Access: Shell, Paths: []string{"w/a"}}},
		{"load", map[string]string{"name": "pdf"}, Call{Skill: "pdf"}},
		{"create", nil, Call{}},
		{"edit", map[string]string{"path": "a"}, Call{}},
	} {
		got := tools.Call(tc.tool, func(key string) string { return tc.input[key] })
		done := Call{Access: got.Access, Paths: got.Paths, Skill: got.Skill}
		if got.Tool != tc.tool || !reflect.DeepEqual(done, tc.want) {
			t.Errorf("%s %v gives %+v, want %+v", tc.tool, tc.input, got, tc.want)
		}
	}
}
