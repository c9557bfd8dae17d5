package phrase

import "testing"

func TestPhrases(t *testing.T) {
	names := []string{"a", "b", "c", "d"}
	for _, c := range [][2]string{
		{Signed(1234567), "+1,234,567"}, {Signed(-1000), "-1,000"}, {Signed(0), "0"},
		{Count(1, "miss"), "1 miss"}, {Count(2000, "miss"), "2,000 misses"}, {Count(0, "fire"), "0 fires"},
		{Percent(0), "0%"}, {Percent(1e-6), "<0.1%"}, {Percent(0.042), "4.2%"},
		{Percent(0.0999), "10%"}, {Percent(0.999), "99%"}, {Percent(1), "100%"},
		{List(nil, 2), ""}, {List(names[:1], 2), "a"},
		{List(names[:3], 2), "a, b and c"}, {List(names, 2), "a, b and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
