package benchdata

import (
	"slices"
	"testing"
	"time"
)

// Side is one of the two things that [Ratio] compares.
type Side struct {
	// Name labels its metric, "NAME-ns/item", and holds no white space.
	Name string
	// Items is the number of things that one Run handles; 0 means 1.
	Items int
	Run   func()
}

// Ratio runs both sides once to warm up, and then once in each turn of b.Loop,
// alternating which goes first. It reports each side's median time for an item,
// and as "ratio" the median over the turns of top's time divided by bottom's.
func Ratio(b *testing.B, top, bottom Side) {
	b.Helper()
	sides := [2]Side{top, bottom}
	top.Run()
	bottom.Run()
	var times [2][]float64
	var ratios []float64
	for turn := 0; b.Loop(); turn++ {
		for _, i := range []int{turn % 2, 1 - turn%2} {
			start := time.Now()
			sides[i].Run()
			times[i] = append(times[i], float64(time.Since(start))/float64(max(sides[i].Items, 1)))
		}
		ratios = append(ratios, times[0][turn]/times[1][turn])
	}
	b.ReportMetric(0, "ns/op") // the sum of both sides says nothing
	b.ReportMetric(median(ratios), "ratio")
	for i, side := range sides {
		b.ReportMetric(median(times[i]), side.Name+"-ns/item")
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
