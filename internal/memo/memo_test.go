package memo_test

import (
	"testing"

	"github.com/skillcue/skillcue/internal/memo"
)

func TestAResultIsSharedOnlyWithinOneMemoAndOneTypeOfKey(t *testing.T) {
	type otherKey string
	calls := 0
	count := func() (int, error) {
		calls++
		return calls, nil
	}
	shared := new(memo.Memo)
	var got [5]int
	got[0], _ = memo.Do(shared, "a", count)
	got[1], _ = memo.Do(shared, "a", count)
	got[2], _ = memo.Do(shared, otherKey("a"), count)
	got[3], _ = memo.Do(nil, "a", count)
	got[4], _ = memo.Do(nil, "a", count)
	if want := [5]int{1, 1, 2, 3, 4}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
