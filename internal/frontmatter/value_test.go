package frontmatter

import "testing"

// The expected values follow the implicit resolvers of YAML 1.1 as PyYAML has
// them, and the core schema of YAML 1.2.
func TestScalarsAsEachAgentPrintsThem(t *testing.T) {
	for _, c := range []struct {
		yaml       string
		type11     Type
		python, js string
	}{
		{"yes", Bool, "True", "yes"},
		{"y", Text, "y", "y"},
		{"FALSE", Bool, "False", "false"},
		{"~", Null, "None", ""},
		{"1_000", Int, "1000", "1_000"},
		{"12:30", Int, "750", "12:30"},
		{"010", Int, "8", "10"},
		{"09", Text, "09", "9"},
		{"-0x1F", Int, "-31", "-0x1F"},
		{"0o7", Text, "0o7", "7"},
		{"1e3", Text, "1e3", "1000"},
		{"1.50", Float, "1.5", "1.5"},
		{"2.", Float, "2.0", "2"},
		{"1.0e+16", Float, "1e+16", "10000000000000000"},
		{"-.inf", Float, "-inf", "-.inf"},
		{"123456789012345678901234567890", Int, "123456789012345678901234567890", "1.2345678901234568e+29"},
		{"2026-01-02", Date, "2026-01-02", "2026-01-02"},
		{"'404'", Text, "404", "404"},
		{"!!str 404", Text, "404", "404"},
		{"[a, 1, {k: ~}]", List, "['a', 1, {'k': None}]", "a,1,[object Object]"},
	} {
		root, err := Parse("key: "+c.yaml, Limits{Bytes: 1000, Nesting: 8})
		if err != nil {
			t.Fatal(err)
		}
		old, core := Value{root, YAML11}.Get("key"), Value{root, YAML12}.Get("key")
		if old.Type() != c.type11 || old.Python() != c.python || core.JavaScript() != c.js {
			t.Errorf("%s: got %v, %q, %q", c.yaml, old.Type(), old.Python(), core.JavaScript())
		}
	}
}
